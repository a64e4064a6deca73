"""Writing a file that others may be reading."""

from collections.abc import Iterable
from pathlib import Path


def write_whole(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Replaces `path` in one step, so that neither a reader nor a crash finds a part of it."""
    draft = path.with_name(f".{path.name}.tmp")
    try:
        with draft.open("wb") as file:
            file.writelines([data] if isinstance(data, bytes) else data)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    draft.replace(path)
