"""Finding the runs in a folder."""

from pathlib import Path

from factwright_record.quick_reader import QuickReader
from factwright_record.run_folder import RESULTS
from factwright_record.store import FILE

_DEEPEST = 4


def runs_in(path: Path) -> list[Path]:
    """The run itself, or those below a folder such as an experiment's."""
    depths = () if (path / FILE).exists() else range(1, _DEEPEST + 1)
    inner = sorted(file for depth in depths for file in path.glob("*/" * depth + FILE))
    if found := [file.parent for file in inner if file.with_name(RESULTS).exists()]:
        return found
    with QuickReader(path) as record:
        record.scheme()
    return [path]
