"""A corpus's passages in Qdrant, searchable by meaning and by keyword. Calls block."""

import datetime
import itertools
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from factwright_core import text
from factwright_core.domain.pages import Hit, Page
from factwright_core.messages import wire
from factwright_core.messages.retrieval import EmbeddedPassages, SearchCorpus
from factwright_core.messages.vectors import Matrix, pack
from factwright_core.settings import Settings
from factwright_providers.index import keywords, qdrant
from factwright_providers.index.passage_store import Passage, PassageStore
from factwright_providers.index.qdrant import Point, Points, Sparse

if TYPE_CHECKING:
    from qdrant_client import QdrantClient

FORMAT = 1
"""Of the points, and part of every collection's name. An index is derived from its corpus, so a new format builds
it again."""

_KEYWORD_WEIGHT = 0.05
_CANDIDATES_PER_HIT = 5
_RARE = 5
"""Pages that have a query's exact term come first, unless there are more than this: `COVID-19` singles out none."""

_Scores = dict[Passage, float]


def collection_name(settings: Settings) -> str:
    return f"factwright-{FORMAT}-{wire.digest(wire.encode((settings.corpus, settings.encoders.embedder)))[:16]}"


def connect(settings: Settings) -> Points:
    return qdrant.connect(settings.qdrant_url, _folder(settings))


def connect_for_media(settings: Settings) -> "QdrantClient":
    """Call it after `connect`, which has taken over any passages that an older release kept beside the media."""
    client = qdrant.connect_client(settings.qdrant_url, _folder(settings))
    if not settings.qdrant_url:
        client.delete_collection(collection_name(settings))  # or they would be loaded at every start
    return client


def _folder(settings: Settings) -> Path:
    return settings.cache / "indexes" / collection_name(settings)


class CorpusIndex:
    def __init__(self, points: Points, pages: Iterable[Page]) -> None:
        self._points, self._passages = points, PassageStore(pages)

    def prune(self) -> Sequence[Passage]:
        """Removes what the corpus no longer holds, and returns what the index still lacks."""
        stale, missing = self._passages.compare(self._points.ids())
        if stale:
            self._points.delete(sorted(stale))
        return missing

    def add(self, passages: Sequence[Passage], vectors: Matrix) -> None:
        def point(passage: Passage, vector: Matrix) -> Point:
            day = (passage.published or datetime.date.min).toordinal()
            words = keywords.of_text(text.keywords(passage.indexed))
            return Point(passage.id, vector.tolist(), words, passage.url, day)

        self._points.add([point(*pair) for pair in zip(passages, vectors, strict=True)])

    def search(self, wanted: SearchCorpus, vector: Matrix) -> list[Hit]:
        """The best pages, each with its best passage as the snippet. Undated pages pass the dates."""
        on_site = [url for domain in wanted.domains for url in self._passages.urls_within(domain)]
        if wanted.domains and not on_site:
            return []
        last_day = wanted.until.toordinal() if wanted.until else None

        def nearest(target: list[float] | Sparse) -> _Scores:
            found = self._points.nearest(target, wanted.limit * _CANDIDATES_PER_HIT, last_day, on_site)
            return {passage: score for key, score in found.items() if (passage := self._passages.get(key))}

        best: dict[str, Passage] = {}
        for passage in self._ranked(wanted, vector, nearest):
            if not (wanted.since and passage.published and passage.published < wanted.since):
                best.setdefault(passage.url, passage)
        return [self._passages.hit(passage) for passage in list(best.values())[: wanted.limit]]

    def _ranked(
        self, wanted: SearchCorpus, vector: Matrix, nearest: Callable[[list[float] | Sparse], _Scores]
    ) -> list[Passage]:
        def by_words(query: str) -> _Scores:
            return nearest(keywords.of_query(words)) if (words := text.keywords(query)) else {}

        meaning, words = nearest(vector.tolist()), by_words(wanted.query)
        # A passage that only the keywords found is taken to be as close in meaning as the last that meaning found.
        floor, best = min(meaning.values(), default=0), max(words.values(), default=0) or 1
        scores = {
            x: round(meaning.get(x, floor) + _KEYWORD_WEIGHT * words.get(x, 0) / best, 4)
            for x in meaning.keys() | words.keys()
        }
        ranked = _pages(scores)
        if wanted.literal:
            pairs = itertools.zip_longest(_pages(words), ranked)
            ranked = [passage for pair in pairs for passage in pair if passage]
        terms = text.exact_terms(wanted.query)
        only_exact = wanted.literal and terms and text.vocabulary(wanted.query) <= text.vocabulary(" ".join(terms))
        ranked = [] if only_exact else ranked
        for term in terms:
            having = [x for x in by_words(term) if text.has_phrase(x.indexed, term)]
            exact = _pages({x: scores.get(x, -1) for x in having})
            if only_exact or len(exact) <= _RARE:
                ranked = [*exact, *ranked]
        return ranked

    def embedded(self, page: Page) -> EmbeddedPassages | None:
        """The page's passages with their vectors, if it has any."""
        texts = {passage.id: passage.text for passage in self._passages.of_page(page.url)}
        if not (found := self._points.meanings([*texts]) if texts else {}):
            return None
        held = [key for key in texts if key in found]
        rows = np.array([found[key] for key in held], np.float32)
        return EmbeddedPassages(tuple(texts[key] for key in held), pack(rows))

    def close(self) -> None:
        self._passages.close()


def _pages(scores: _Scores) -> list[Passage]:
    """The best passage of each page, best first."""
    best: dict[str, Passage] = {}
    for passage in sorted(scores, key=lambda passage: (-scores[passage], passage.id)):
        best.setdefault(passage.url, passage)
    return list(best.values())
