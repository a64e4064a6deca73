"""What the extractor asks of its reasoner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from factwright_actors.extractor.sentences import Sentence
from factwright_core.domain.extraction import Kind, Material
from factwright_core.domain.results import Notice
from factwright_core.runtime.context import Context


@dataclass(frozen=True, kw_only=True)
class Candidate:
    claim: str
    sentences: Sequence[Sentence]
    """Those that make it, one after another. Code takes the quote from them."""
    again: Sequence[Sentence] = ()
    kind: Kind
    worth: float
    reason: str = ""
    speaker: str | None = None
    about_media: bool = False


class ExtractorReasoner(Protocol):
    async def find(
        self, ctx: Context, material: Material, said: Sequence[Sentence]
    ) -> tuple[list[Candidate], list[Notice]]: ...

    def merges(self, said: Sequence[Sentence]) -> bool:
        """Whether it gives each claim of these sentences only once, however it is reworded."""
