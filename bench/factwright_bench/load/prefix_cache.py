"""What a server's prefix cache would hold, if it forgot nothing. Lines stand for its blocks of a few tokens."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple


class Message(NamedTuple):
    text: str
    pictures: Sequence[str] = ()
    """Their digests. They come before the text."""


class PrefixCache:
    def __init__(self) -> None:
        self._prefixes: set[int] = set()

    def add(self, messages: Sequence[Message]) -> None:
        """A call that has finished, with its reply."""
        self._prefixes.update(itertools.chain(*_prefixes(messages)))

    def held(self, messages: Sequence[Message]) -> list[Message]:
        """As much of their beginning as is in the cache."""
        counts = (sum(prefix in self._prefixes for prefix in own) for own in _prefixes(messages))
        return [
            Message("\n".join(message.text.split("\n")[:count]), message.pictures)
            for message, count in zip(messages, counts, strict=True)
            if count
        ]


def _prefixes(messages: Sequence[Message]) -> list[list[int]]:
    """For each line of each message, a hash of all up to its end."""
    found, state = [], 0
    for message in messages:
        state = hash((state, *message.pictures))
        found.append([state := hash((state, line)) for line in message.text.split("\n")])
    return found
