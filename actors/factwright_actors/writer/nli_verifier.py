"""The verifier that needs no language model. NLI reads each sentence against what its kind makes it depend on."""

import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from factwright_actors.common import entailment
from factwright_actors.writer import draft, exact_checks, sentences, terms
from factwright_actors.writer.draft import CLAIM, Brief, Line, Review, Role
from factwright_actors.writer.sources import Source
from factwright_core import text
from factwright_core.runtime.context import Context
from factwright_core.runtime.tasks import together
from factwright_core.text import languages

_PREMISE_SENTENCES, _PREMISE_CHARACTERS = 5, 1100
_NAME = regex.compile(r"(?<=[\s\"“(])[\p{Lu}\d]\w+")
_STRANGER = 0.15
"""What is left of the score for each name or figure that the sources never mention."""


@dataclass(frozen=True)
class CitedSource:
    """A source, as the verifier reads it."""

    sentences: Sequence[str]
    heading: str = ""
    """What the page's sentences take for granted: its title, its site and its date."""
    translated: str = ""
    """For a source in another language than the article's: the passage that the writer was shown."""

    @functools.cached_property
    def pieces(self) -> list[str]:
        return [piece for sentence in self.sentences for piece in text.passages(sentence)]

    @functools.cached_property
    def held(self) -> list[terms.Terms]:
        return [terms.of(piece) for piece in self.pieces]

    @functools.cached_property
    def vocabulary(self) -> terms.Terms:
        return terms.of(self.heading).union(*self.held)

    def states(self, sentence: str) -> bool:
        """Only a whole sentence counts, because a part can have shed its "not"."""
        return any(text.repeats(one, sentence) for one in self.sentences)

    def premise(self, wanted: terms.Terms, room: int) -> str:
        """The sentences that hold the most of `wanted`, in the page's order."""
        if self.translated:
            return f"{self.heading} {self.translated}".strip()
        places = terms.cover(wanted, self.held, _PREMISE_SENTENCES)
        # The sentence before the best one tends to name whoever it calls "he".
        places = list(dict.fromkeys([*places, *(place - 1 for place in places[:1] if place)]))
        used = itertools.accumulate(len(self.pieces[place]) for place in places)
        kept = [place for place, size in zip(places, used, strict=True) if size <= room or place == places[0]]
        return " ".join([self.heading, *(self.pieces[place] for place in sorted(kept))]).strip()


async def support(ctx: Context, sentence: str, cited_sources: Sequence[CitedSource], english: bool) -> float:
    """In [0, 1]. NLI overlooks a detail that a sentence adds, and counting words overlooks a changed meaning,
    so the score is their product."""
    if any(witness.states(sentence) for witness in cited_sources):
        return 1.0
    wanted = terms.of(sentence)
    premise = " ".join(witness.premise(wanted, _PREMISE_CHARACTERS // len(cited_sources)) for witness in cited_sources)
    if not wanted or not premise.strip():
        return 0.0
    (reading,) = await entailment.entail(ctx, sentence, english, [premise])
    if any(witness.translated for witness in cited_sources):
        return reading.support
    named = terms.of(" ".join(_NAME.findall(sentence))) if english else frozenset()
    strangers = named.difference(*(witness.vocabulary for witness in cited_sources))
    coverage = len(wanted & terms.of(premise)) / len(wanted)
    return math.sqrt(reading.support) * coverage**2 * math.pow(_STRANGER, len(strangers))


@dataclass(frozen=True)
class NliVerifier:
    ctx: Context
    threshold: float

    async def review(self, brief: Brief, lines: Sequence[Line]) -> Review:
        """It cannot tell a caveat from a detail, so it calls no sentence spare."""
        faults = await together(self._fault(line, brief, lines) for line in lines)
        roles: dict[int, Role] = {x.number: "caveat" if x.kind == "absence" else "needed" for x in lines}
        return Review({line.number: fault for line, fault in zip(lines, faults, strict=True) if fault}, roles)

    async def _fault(self, line: Line, brief: Brief, lines: Sequence[Line]) -> str | None:
        language = brief.claim.language or "en"
        if line.kind == "calculation":
            return None if exact_checks.states_a_result(line, language) else "it does not give the result of its sum"
        if line.kind == "inference":
            follows = await self._follows(line, lines, language == "en")
            return None if follows else "it does not follow from the sentences that it rests on"
        if line.kind == "absence":
            entries = (CitedSource([entry]) for entry in _log(brief))
            cited = sorted(entries, key=lambda entry: -len(entry.vocabulary & terms.of(line.text)))[:1]
            fault = "the search log does not show this"
        else:
            cited = [_cited(number, brief) for number in line.sources if number in brief.sources]
            fault = "its sources do not say this"
        holds = cited and await support(self.ctx, line.text, cited, language == "en") >= self.threshold
        return None if holds else fault

    async def _follows(self, line: Line, lines: Sequence[Line], english: bool) -> bool:
        if not (premise := " ".join(one.text for one in draft.premises(line, lines))[-_PREMISE_CHARACTERS:]):
            return False
        (reading,) = await entailment.entail(self.ctx, line.text, english, [premise])
        return reading.support >= self.threshold


def _cited(number: int, brief: Brief) -> CitedSource:
    source, claim = brief.sources[number], brief.claim
    if number == CLAIM:  # it must not bear itself out
        return CitedSource([f"{claim.claimant or 'A post'} claimed or said: {claim.text}"], _heading(source))
    foreign = languages.detect(source.text) != claim.language
    return CitedSource(sentences.split(source.text), _heading(source), source.text * foreign)


def _heading(source: Source) -> str:
    day = source.document.published or source.facts.get("made_on")
    return ", ".join(filter(None, [source.name, source.document.title, f"{day:%d %B %Y}" if day else ""])) + ":"


def _log(brief: Brief) -> list[str]:
    """What is known to be absent, in sentences."""
    searched = brief.investigation.not_found if brief.investigation else ()
    lacking = [(source, item.lacks) for source in brief.sources.values() for item in source.evidence if item.lacks]
    return [
        *(f"We searched for {what}, and found no record or evidence of it." for what in searched),
        *(
            f"{_heading(x)} The complete list has no entry for {what}, who does not appear in it."
            for x, what in lacking
        ),
    ]
