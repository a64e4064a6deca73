"""Which of an article's sentences carry its main point. It comes early, echoes the headline, and is in the words that
the rest keeps coming back to. A speech has many points, anywhere."""

import collections
import math
from collections.abc import Sequence

from factwright_actors.extractor import labels
from factwright_actors.extractor.cleaning import LONG
from factwright_actors.extractor.sentences import Sentence
from factwright_actors.weighing import stance
from factwright_core import text

_FEWEST, _POST = 6, 600
"""Sentences and, for a text without a headline, characters. A shorter text is all point."""
_SPOKEN = 0.4
"""The share of sentences in the first person from which a text without a headline is a speech."""
_BY_PLACE, _BY_HEADLINE, _BY_RECURRENCE, _TOO_LONG = 0.7, 0.7, 0.5, 0.6
"""The most that each can take off."""
_LEAD, _STEM = 4, 5
_WHOLE = 30
"""Words. The shorter a sentence is than this, the less likely it is to tell who did what."""


def is_article(said: Sequence[Sentence]) -> bool:
    if len(said) < _FEWEST or sum(bool(x.part.form == "speech" or x.speaker) for x in said) > len(said) / 2:
        return False
    first = said[0]
    has_headline = first.part.form == "title" or (
        first.place.line != said[1].place.line and not first.words.endswith(".")
    )
    is_post = sum(len(x.words) for x in said) < _POST
    return has_headline or not (is_post or sum(labels.in_first_person(x.words) for x in said) >= _SPOKEN * len(said))


def weighted(claims: Sequence[str], worths: Sequence[float]) -> list[float]:
    """The first claim is taken for the headline. Here a sentence's subject counts for more than its form."""
    stems = [{word[:_STEM]: stance.rarity(word) for word in sorted(text.vocabulary(x))} for x in claims]
    counts = collections.Counter(stem for own in stems for stem in own)
    recurrence = [math.fsum(x * math.log(counts[stem]) for stem, x in own.items()) for own in stems]
    most = max(recurrence) or 1
    scores = [
        math.sqrt(worth * min(1, len(claim.split()) / _WHOLE))
        * (1 - _BY_PLACE * n / (n + _LEAD))
        * (1 - _BY_HEADLINE * (1 - stance.overlap(claims[0], claim)))
        * (1 - _BY_RECURRENCE * (1 - recurrence[n] / most))
        * (1 - _TOO_LONG * (len(claim.split()) > LONG))
        for n, (claim, worth) in enumerate(zip(claims, worths, strict=True))
    ]
    scale = max(worths) / (max(scores) or 1)  # only their order is changed, and not how much the best is worth
    return [score * scale for score in scores]
