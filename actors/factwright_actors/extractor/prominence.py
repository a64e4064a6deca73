"""Which of an article's sentences carry its main point. It comes early, echoes the headline, and is in the words that
the rest keeps coming back to. A speech has many points, anywhere."""

import collections
import math
from collections.abc import Sequence

import regex

from factwright_actors.extractor.cleaning import LONG
from factwright_actors.extractor.sentences import Sentence
from factwright_actors.weighing import stance
from factwright_core import text

_ARTICLE = range(8, 400)
"""Sentences. A shorter text is all point."""
_FIRST_PERSON = regex.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur)\b")
_SPOKEN = 0.4
"""The share of sentences in the first person from which a text is a speech."""
_BY_PLACE, _BY_HEADLINE, _BY_RECURRENCE, _TOO_LONG = 0.7, 0.7, 0.5, 0.6
"""The most that each can take off."""
_LEAD, _STEM = 4, 5


def is_article(said: Sequence[Sentence]) -> bool:
    spoken = sum(bool(x.part.form == "speech" or x.speaker or _FIRST_PERSON.search(x.words)) for x in said)
    return len(said) in _ARTICLE and spoken < _SPOKEN * len(said)


def weighted(claims: Sequence[str], worths: Sequence[float]) -> list[float]:
    """The first claim is taken for the headline. Here a sentence's subject counts for more than its form."""
    stems = [{word[:_STEM]: stance.rarity(word) for word in sorted(text.vocabulary(x))} for x in claims]
    counts = collections.Counter(stem for own in stems for stem in own)
    recurrence = [math.fsum(x * math.log(counts[stem]) for stem, x in own.items()) for own in stems]
    most = max(recurrence) or 1
    return [
        math.sqrt(worth)
        * (1 - _BY_PLACE * n / (n + _LEAD))
        * (1 - _BY_HEADLINE * (1 - stance.overlap(claims[0], claim)))
        * (1 - _BY_RECURRENCE * (1 - recurrence[n] / most))
        * (1 - _TOO_LONG * (len(claim.split()) > LONG))
        for n, (claim, worth) in enumerate(zip(claims, worths, strict=True))
    ]
