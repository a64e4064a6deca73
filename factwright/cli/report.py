"""What a command gives back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import msgspec


@dataclass(frozen=True)
class Report:
    """What is too large to hold is an iterator: of a list's items, or of pieces of text that end in a line's end."""

    value: object
    for_people: str | Iterator[str]
    exit_code: int = 0

    def as_text(self) -> Iterable[str]:
        return [self.for_people, "\n"] if isinstance(self.for_people, str) else self.for_people

    def as_json(self) -> Iterator[str]:
        if isinstance(self.value, Iterator):
            yield "["
            yield from ("," * bool(n) + msgspec.json.encode(item).decode() for n, item in enumerate(self.value))
            yield "]\n"
        else:
            yield msgspec.json.encode(self.value).decode() + "\n"
