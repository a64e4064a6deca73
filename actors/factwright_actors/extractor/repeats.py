"""A claim that an input makes several times is one claim."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from factwright_actors.extractor.sentences import Sentence
from factwright_actors.weighing import sameness
from factwright_core import text
from factwright_core.domain.extraction import FoundClaim
from factwright_core.messages import vectors
from factwright_core.messages.encoders import Embed
from factwright_core.runtime.context import Context
from factwright_core.settings.sections import GRANITE

_SHORT = 8
"""Words."""
_ALIKE = 0.88
"""The cosine from which two claims are compared."""
_COMPARED = 60
"""Only among so many of the worthiest is a repeat in other words looked for, since NLI is slow."""


def word_for_word(said: Sequence[Sentence]) -> dict[Sentence, list[Sentence]]:
    """Each sentence where it first comes, with its repeats by the same speaker. After other words, "He resigned" may be
    about another man, so one that is short must also follow the same sentence."""
    first: dict[object, Sentence] = {}
    found: dict[Sentence, list[Sentence]] = {}
    for before, sentence in zip([None, *said], said, strict=False):
        words = text.wording(sentence.words)
        after = before and len(words) < _SHORT and text.wording(before.words)
        if (earlier := first.setdefault((sentence.speaker, after or None, words), sentence)) is sentence:
            found[sentence] = []
        else:
            found[earlier].append(sentence)
    return found


async def merged(ctx: Context, best_first: Sequence[FoundClaim], *, reworded: bool) -> list[FoundClaim]:
    """The worthiest wording stands for the rest. With `reworded`, repeats in other words are looked for too."""
    by_wording: dict[tuple[str, ...], FoundClaim] = {}
    for claim in best_first:
        key = text.wording(claim.claim)
        by_wording[key] = _with(by_wording[key], claim) if key in by_wording else claim
    claims = dict(enumerate(by_wording.values()))
    compared = [n for n, claim in claims.items() if claim.checkable][:_COMPARED]
    if reworded and len(compared) > 1:
        rows = vectors.unpack(await ctx.call(Embed(texts=tuple(claims[n].claim for n in compared), model=GRANITE)))
        cosines = rows.astype(np.float64) @ rows.T
        for place, number in enumerate(compared):
            alike = [x for x in range(place) if compared[x] in claims and cosines[place, x] >= _ALIKE]
            for better in (compared[x] for x in sorted(alike, key=lambda x: -cosines[place, x])[:2]):
                if await sameness.of(ctx, claims[better].claim, claims[number].claim) == "same":
                    claims[better] = _with(claims[better], claims.pop(number))
                    break
    return list(claims.values())


def _with(kept: FoundClaim, repeat: FoundClaim) -> FoundClaim:
    places = dict.fromkeys(x for x in (*kept.repeats, repeat.place, *repeat.repeats) if x and x != kept.place)
    return replace(kept, repeats=tuple(sorted(places, key=lambda x: (x.part, x.start))))
