"""What a tool gives back."""

from collections.abc import Sequence
from dataclasses import dataclass

from factwright_actors.search.workspace import OpenPage


@dataclass(frozen=True)
class Found:
    """A page that a search or a link has brought up."""

    page: OpenPage
    queries: Sequence[str]
    """The words that led to it."""


@dataclass(frozen=True)
class Excerpt:
    page: OpenPage
    lines: set[int]
    outline: bool = False
    """Whether the headings of the rest are wanted too."""


@dataclass(frozen=True)
class Remark:
    text: str
    mistake: bool = False


Output = Found | Excerpt | Remark
