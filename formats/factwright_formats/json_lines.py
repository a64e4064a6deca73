"""The lines of a large JSON Lines file, by their `id`."""

import contextlib
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO, Protocol, TypeVar

import msgspec

from factwright_core.errors import UNDECODABLE, InputError


class _HasId(Protocol):
    @property
    def id(self) -> str: ...


T = TypeVar("T", bound=_HasId)


class _Keyed(msgspec.Struct):
    id: str


class _Lines(Mapping[str, T]):
    """Keeps only where each line begins."""

    def __init__(self, file: BinaryIO, decode: Callable[[bytes, int], T], only: Collection[str] | None) -> None:
        self._file, self._decode = file, decode
        self._places: dict[str, tuple[int, int]] = {}
        wanted, start = None if only is None else set(only), 0
        for number, line in enumerate(file, 1):
            if wanted is not None and not wanted:
                break
            if line.strip() and (wanted is None or _take(line, wanted)):
                self._places[decode(line, number).id] = start, number
            start += len(line)

    def __getitem__(self, key: str) -> T:
        start, number = self._places[key]
        self._file.seek(start)
        return self._decode(self._file.readline(), number)

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


@contextlib.contextmanager
def by_id(path: Path, decode: Callable[[bytes, int], T], only: Collection[str] | None) -> Iterator[Mapping[str, T]]:
    """Empty if there is no such file. Reads no further than the last of `only`.
    `decode` is given a line and its number, and explains a damaged one."""
    with contextlib.ExitStack() as held:
        try:
            lines: Mapping[str, T] = _Lines(held.enter_context(path.open("rb")), decode, only)
        except FileNotFoundError:
            lines = {}
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}. Check the path.") from None
        yield lines


def _take(line: bytes, wanted: set[str]) -> bool:
    try:
        key = msgspec.json.decode(line, type=_Keyed).id
    except UNDECODABLE:
        return True
    found = key in wanted
    wanted.discard(key)
    return found
