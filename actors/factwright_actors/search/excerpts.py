"""Which lines of a long page answer a query."""

import collections
import math
from collections.abc import Sequence

from factwright_actors.search import ranking
from factwright_actors.search.layout import Layout
from factwright_actors.search.workspace import OpenPage
from factwright_core import text
from factwright_core.runtime.context import Context

RESULT_ROOMS = (900, 250)
"""The characters that a search result shows around its best line, and around its next."""

_KEYWORD_WEIGHT, _EXACT_WEIGHT = 0.2, 0.3
"""Beside closeness in meaning, which seldom varies by more than 0.2 within a page."""


async def best_lines(ctx: Context, asked: Sequence[tuple[OpenPage, Sequence[str]]], limit: int) -> list[list[int]]:
    """For each page, the numbers of its lines: first those that best fit one of the queries that it comes with."""
    queries = tuple(dict.fromkeys(query for _, own in asked for query in own))
    documents = [page.document for page, _ in asked]
    closeness = await ranking.closeness(ctx, documents, queries, limit)
    ranked = []
    for (page, own), near in zip(asked, closeness, strict=True):
        scores: dict[str, float] = collections.defaultdict(float)
        for query in own:
            for line, bonus in _by_words(list(near), query).items():
                scores[line] = max(scores[line], round(near[line][queries.index(query)] + bonus, 4))
        numbers = page.layout.numbers
        ranked.append([numbers[line] for line in sorted(scores, key=lambda line: -scores[line]) if line in numbers])
    return ranked


def _by_words(lines: Sequence[str], query: str) -> dict[str, float]:
    """The share of the query's words that each line has, where those that are rare in this page count for more."""
    wanted, exact = text.vocabulary(query), text.exact_terms(query)
    matches = {line: wanted & text.vocabulary(line) for line in lines}
    spread = collections.Counter(word for found in matches.values() for word in found)
    weights = {word: math.log(1 + len(lines) / count) for word, count in spread.items()}
    whole = max(math.fsum(weights.values()), math.log(1 + len(lines)))
    return {
        line: _KEYWORD_WEIGHT * math.fsum(weights[word] for word in found) / whole
        + _EXACT_WEIGHT * any(text.has_phrase(line, term) for term in exact if found)
        for line, found in matches.items()
    }


def surroundings(layout: Layout, ranked: Sequence[int], rooms: Sequence[int]) -> set[int]:
    """The best lines with what stands around them: one place for each of `rooms`, in characters."""
    chosen: set[int] = set()
    for room in rooms:
        if best := next((n for n in ranked if n not in chosen), None):
            chosen |= layout.around(best, room)
    return chosen


def opening(layout: Layout, lines: range, room: int) -> range:
    """As many of the first lines as fit."""
    for count, number in enumerate(lines):
        if (room := room - len(layout.lines[number])) < 0:
            return lines[: max(1, count)]
    return lines
