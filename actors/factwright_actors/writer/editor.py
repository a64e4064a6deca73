"""From a model's draft to an article that holds together. What fails is mended; what cannot be is shown as such."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from dataclasses import replace as with_fields

from msgspec.structs import replace

from factwright_actors.common.fitting import RefusedError, TooLongError
from factwright_actors.writer import draft, exact_checks, framing, page_text, sentences
from factwright_actors.writer.draft import Brief, Copy, Line, Review, Verifier
from factwright_actors.writer.llm import LlmWriter
from factwright_actors.writer.phrases import Phrases
from factwright_core.domain.articles import Sentence
from factwright_core.domain.results import Notice
from factwright_core.errors import ClaimBudgetError

_ROUNDS = 2
_CANNOT_ASK = TooLongError, RefusedError, ClaimBudgetError


@dataclass(frozen=True)
class Edited:
    lines: list[Line]
    """In the order in which they are printed."""
    review: Review
    """Its faults are those that remain."""
    repaired: int
    dropped: int
    by_nli: bool
    """The model could not be asked to verify, so NLI did."""

    @property
    def is_usable(self) -> bool:
        held = [line for line in self.lines if line.number not in self.review.faults]
        return 2 * len(held) > len(self.lines) and any(line.part == "evidence" for line in held)

    @property
    def argument_holds(self) -> bool:
        finding = [line for line in self.lines if line.part in ("finding", "reason")]
        needed = [*finding, *(premise for line in finding for premise in draft.premises(line, self.lines))]
        return bool(finding) and not any(line.number in self.review.faults for line in needed)

    def copy(self, brief: Brief, phrases: Phrases) -> Copy:
        faults, body = self.review.faults, [line for line in self.lines if line.part != "headline"]
        headline = next((x.text for x in self.lines if x.part == "headline" and x.number not in faults), None)
        paragraphs = [
            [sentence for line in lines for sentence in self._printed(line, brief, phrases)]
            for _, lines in itertools.groupby(body, key=lambda line: line.paragraph)
        ]
        if not any(line.part == "claim" for line in body):
            paragraphs.insert(0, [framing.opening(brief.claim, phrases, [])])
        notices = [
            Notice("unverified", _without_addresses(f"Check or rewrite “{x.text}”: {faults[x.number]}"))
            for x in body
            if x.number in faults
        ]
        if not self.argument_holds:
            notices.insert(0, Notice("argument_unverified", "The argument does not hold as it stands."))
        if self.by_nli:
            notices.append(Notice("verified_by_nli", "The model could not be asked to verify, so the NLI encoder did."))
        if headline is None or not self.argument_holds:
            headline = framing.headline(brief.claim, None, "open", phrases)
        standing = self.review.standing if brief.rating else "not testable"
        return Copy(
            headline, paragraphs, brief.sources, standing, self.review.reason, notices, self.repaired, self.dropped
        )

    def _printed(self, line: Line, brief: Brief, phrases: Phrases) -> list[Sentence]:
        """One that has failed cites nothing, and carries its mark in its text, so that no form can lose it."""
        words = framing.printable(_without_addresses(line.text))
        if line.number in self.review.faults:
            return [Sentence(text=phrases.sentence(f"{sentences.unstopped(words)} [{phrases.unverified}]"))]
        needed = [number for number in line.sources if number not in self.review.idle.get(line.number, ())]
        if not needed and line.kind in ("report", "calculation"):  # it has been found to hold, so it rests on them
            needed = list(line.sources)
        cited = tuple(number for number in needed if brief.sources[number].document.url)
        ended = words if sentences.ended(words) else phrases.sentence(words)
        return [Sentence(text=ended, references=cited, basis="verified")]


def _without_addresses(words: str) -> str:
    return page_text.ADDRESS.sub("…", words)


@dataclass
class Editor:
    brief: Brief
    writer: LlmWriter
    verifier: Verifier
    fallback: Verifier
    _caveats: set[int] = field(default_factory=set)
    """Every line that any review has called one."""
    _fell_back: bool = False

    async def edit(self, drafted: list[Line]) -> Edited:
        lines, review = drafted, await self._review(drafted)
        failed = set(review.faults)
        for _ in range(_ROUNDS):
            if not review.faults or (mended := await self._mended(lines, review)) == lines:
                break
            lines, review = mended, await self._review(mended)
            failed |= review.faults.keys()
        for line in sorted(lines, key=lambda line: -line.number):
            if line.number in review.faults and self._can_go(line, lines, review):
                lines = [other for other in lines if other != line]
        faults = {line.number: review.faults[line.number] for line in lines if line.number in review.faults}
        repaired = sum(line.number in failed - faults.keys() for line in lines)
        return Edited(lines, with_fields(review, faults=faults), repaired, len(drafted) - len(lines), self._fell_back)

    async def _review(self, lines: Sequence[Line]) -> Review:
        try:
            review = await self.verifier.review(self.brief, lines)
        except _CANNOT_ASK:
            self.verifier, self._fell_back = self.fallback, True
            review = await self.verifier.review(self.brief, lines)
        self._caveats |= {x.number for x in lines if x.part == "unknown" or review.roles.get(x.number) == "caveat"}
        found = {x.number: (exact_checks.fault(x, self.brief, lines), review.faults.get(x.number)) for x in lines}
        return with_fields(review, faults={n: "; ".join(filter(None, both)) for n, both in found.items() if any(both)})

    async def _mended(self, lines: list[Line], review: Review) -> list[Line]:
        """A sound caveat is never touched, and a sentence goes only if nothing would miss it."""
        try:
            offered = {line.number: line for line in await self.writer.repair(self.brief, lines, review.faults)}
        except _CANNOT_ASK:
            return lines
        mended = []
        for line in lines:
            new, is_caveat = offered.get(line.number), line.number in self._caveats
            if new is None or (line.number not in review.faults and (is_caveat or not new.text)):
                mended.append(line)
            elif new.text:
                mended.append(replace(new, replaces=(line.replaces or line.text) if is_caveat else ""))
            elif not self._can_go(line, lines, review):
                mended.append(line)
        return mended

    def _can_go(self, line: Line, lines: Sequence[Line], review: Review) -> bool:
        is_premise = any(line.number in other.rests_on for other in lines if other.part != "headline")
        return review.roles.get(line.number) == "spare" and line.number not in self._caveats and not is_premise
