"""Writing a file that others may be reading."""

from pathlib import Path


def write_whole(path: Path, data: bytes) -> None:
    """Replaces `path` in one step, so that neither a reader nor a crash finds a part of it."""
    draft = path.with_name(f".{path.name}.tmp")
    draft.write_bytes(data)
    draft.replace(path)
