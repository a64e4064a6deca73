"""The words that carry a sentence's content, and which sentences of a page hold them."""

import collections
import math
from collections.abc import Iterable, Sequence

from factwright_actors.writer.english import FUNCTION_WORDS
from factwright_core import text

Terms = frozenset[str]

_STEM = 5
_NUMBERS = {
    word: str(number)
    for number, word in enumerate(
        ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"), 2
    )
}


def of(sentence: str) -> Terms:
    """Figures whole, and words by their first letters: a crude stem, but one for every language."""
    words = (_NUMBERS.get(word, word) for word in text.keywords(sentence) if word not in FUNCTION_WORDS)
    return frozenset(x if x[0].isdigit() else x.removesuffix("s")[:_STEM] or x for x in words if x)


def rarity(wanted: Terms, sentences: Sequence[Terms]) -> dict[str, float]:
    counts = collections.Counter(term for sentence in sentences for term in sentence & wanted)
    return {term: math.log(1 + (len(sentences) + 1) / (counts[term] + 1)) for term in wanted}


def weight(terms: Iterable[str], weights: dict[str, float]) -> float:
    """Summed exactly, because the order of a set differs from one process to the next."""
    return math.fsum(weights.get(term, 0) for term in terms)


def cover(wanted: Terms, sentences: Sequence[Terms], most: int) -> list[int]:
    """The places of up to `most` sentences that together hold the most of `wanted`, the most telling first."""
    weights = rarity(wanted, sentences)
    held = {place: shared for place, sentence in enumerate(sentences) if (shared := sentence & wanted)}
    chosen: list[int] = []
    while held and len(chosen) < most:
        # Of two that add the same, the one that shares more altogether is likelier to be about the same thing.
        best = max(held, key=lambda n: (weight(held[n], weights), len(sentences[n] & wanted), -len(sentences[n])))
        chosen.append(best)
        held = {place: left for place, shared in held.items() if (left := shared - sentences[best])}
    return chosen
