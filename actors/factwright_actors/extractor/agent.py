"""The extractor cuts an input into sentences, has its reasoner find the claims in them, and merges repeats."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from factwright_actors.common.prompting import Model
from factwright_actors.extractor import repeats, sentences
from factwright_actors.extractor.llm import LlmExtractor
from factwright_actors.extractor.local import LocalExtractor
from factwright_actors.extractor.reasoner import Candidate, ExtractorReasoner
from factwright_actors.extractor.sentences import Sentence
from factwright_core.domain.claims import MAX_CLAIM_CHARACTERS
from factwright_core.domain.extraction import Extraction, FoundClaim, Kind, Material
from factwright_core.messages.agents import Extract
from factwright_core.runtime.context import Context
from factwright_core.settings.presets import LOCAL
from factwright_core.settings.setup import Setup

_REASONS: dict[Kind, str] = {
    "opinion": "It is an opinion, which no evidence could settle.",
    "prediction": "It is a prediction or a promise, which cannot be checked yet.",
    "joke": "It is a joke, and not meant to be believed.",
}
_UNCHECKABLE = 0.2
"""The share of its worth that is left to what cannot be checked."""


async def extract(ctx: Context, setup: Setup, task: Extract) -> Extraction:
    material = task.material
    reasoner, again = reasoner_for(setup), repeats.word_for_word(sentences.of(material))
    candidates, notices = await reasoner.find(ctx, material, said := list(again))
    found = sorted((_found(x, material, again) for x in candidates), key=lambda x: -x.worth)
    merged = await repeats.merged(ctx, found, reworded=not reasoner.merges(said))
    return Extraction(id="", claims=tuple(merged), notices=tuple(notices))


def reasoner_for(setup: Setup) -> ExtractorReasoner:
    return LocalExtractor() if setup.settings.model == LOCAL else LlmExtractor(Model.of(setup, "extractor"))


def _found(candidate: Candidate, material: Material, again: Mapping[Sentence, Sequence[Sentence]]) -> FoundClaim:
    checkable = candidate.kind == "fact"
    repeated = [*candidate.again, *(x for first in (*candidate.sentences[:1], *candidate.again) for x in again[first])]
    found = FoundClaim(
        claim=candidate.claim[:MAX_CLAIM_CHARACTERS],
        quote="",
        worth=round(min(1, max(0, candidate.worth)) * (1 if checkable else _UNCHECKABLE), 4),
        checkable=checkable,
        kind=candidate.kind,
        reason=None if checkable else candidate.reason or _REASONS[candidate.kind],
        speaker=candidate.speaker or material.claimant,
        repeats=tuple(x.place for x in repeated),
        media=tuple(x.name for x in material.media) if candidate.about_media else (),
    )
    return _quoting(found, candidate.sentences) if candidate.sentences else found


def _quoting(found: FoundClaim, said: Sequence[Sentence]) -> FoundClaim:
    first = said[0]
    quote = first.part.text[first.place.start : max(x.end for x in said if x.part is first.part)]
    is_as_written = first.part.form not in ("speech", "lettering")
    return replace(found, quote=quote if is_as_written else " ".join(quote.split()), place=first.place)
