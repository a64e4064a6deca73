"""A corpus's passages in Qdrant, searchable by meaning and by keyword. Calls block."""

import collections
import datetime
import itertools
import uuid
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from factwright_core import text
from factwright_core.domain.pages import Hit, Page
from factwright_core.messages import wire
from factwright_core.messages.retrieval import EmbeddedPassages, SearchCorpus
from factwright_core.messages.vectors import Matrix, pack
from factwright_core.settings import Settings
from factwright_core.text import urls
from factwright_providers.index.qdrant import Point, Points, Sparse

if TYPE_CHECKING:
    from qdrant_client import QdrantClient

FORMAT = 1
"""Of the points, and part of every collection's name. An index is derived from its corpus, so a new format builds
it again."""

_K1, _B, _USUAL_LENGTH = 1.2, 0.75, 40
_KEYWORD_WEIGHT = 0.05
_CANDIDATES_PER_HIT = 5
_RARE = 5
"""Pages that have a query's exact term come first, unless there are more than this: `COVID-19` singles out none."""


@dataclass(frozen=True, slots=True)
class Passage:
    id: str
    page: Page
    text: str

    @property
    def indexed(self) -> str:
        return text.in_context(self.page.url, self.page.title, self.text)


def collection_name(settings: Settings) -> str:
    return f"factwright-{FORMAT}-{wire.digest(wire.encode((settings.corpus, settings.encoders.embedder)))[:16]}"


def connect(settings: Settings) -> Points:
    if settings.qdrant_url:
        from factwright_providers.index.qdrant import client

        return client.Collection(client.at_server(settings.qdrant_url), collection_name(settings))
    from factwright_providers.index.qdrant.embedded import Shard

    return Shard(_folder(settings))


def connect_for_media(settings: Settings) -> "QdrantClient":
    """Call it after `connect`, which has taken over any passages that an older release kept beside the media."""
    from factwright_providers.index.qdrant import client

    if settings.qdrant_url:
        return client.at_server(settings.qdrant_url)
    local = client.in_folder(_folder(settings))
    local.delete_collection(collection_name(settings))  # or they would be loaded at every start
    return local


def _folder(settings: Settings) -> Path:
    return settings.cache / "indexes" / collection_name(settings)


class CorpusIndex:
    def __init__(self, points: Points, pages: Sequence[Page]) -> None:
        self._points = points
        self._passages = {passage.id: passage for page in pages for passage in _passages(page)}
        self._by_page: dict[str, list[str]] = {}
        for passage in self._passages.values():
            self._by_page.setdefault(passage.page.url, []).append(passage.id)

    def prune(self) -> list[Passage]:
        """Removes what the corpus no longer holds, and returns what the index still lacks."""
        stored = self._points.ids()
        if stale := stored - self._passages.keys():
            self._points.delete(sorted(stale))
        return [passage for passage in self._passages.values() if passage.id not in stored]

    def add(self, passages: Sequence[Passage], vectors: Matrix) -> None:
        def point(passage: Passage, vector: Matrix) -> Point:
            day = (passage.page.published or datetime.date.min).toordinal()
            return Point(passage.id, vector.tolist(), _weights(passage.indexed), passage.page.url, day)

        self._points.add([point(*pair) for pair in zip(passages, vectors, strict=True)])

    def search(self, wanted: SearchCorpus, vector: Matrix) -> list[Hit]:
        """The best pages, each with its best passage as the snippet. Undated pages pass the dates."""
        on_site = [url for domain in wanted.domains for url in self._by_page if urls.within(url, domain)]
        if wanted.domains and not on_site:
            return []
        last_day = wanted.until.toordinal() if wanted.until else None

        def nearest(target: list[float] | Sparse) -> dict[str, float]:
            found = self._points.nearest(target, wanted.limit * _CANDIDATES_PER_HIT, last_day, on_site)
            return {key: score for key, score in found.items() if key in self._passages}

        hits: dict[str, Hit] = {}
        for passage in self._ranked(wanted, vector, nearest):
            page = passage.page
            if not (wanted.since and page.published and page.published < wanted.since):
                hit = Hit(url=page.url, title=page.title, snippet=passage.text, published=page.published)
                hits.setdefault(page.url, hit)
        return list(hits.values())[: wanted.limit]

    def _ranked(
        self, wanted: SearchCorpus, vector: Matrix, nearest: Callable[[list[float] | Sparse], dict[str, float]]
    ) -> list[Passage]:
        def by_words(query: str) -> dict[str, float]:
            terms = sorted(set(map(_term, text.keywords(query))))
            return nearest(Sparse(terms, [1] * len(terms))) if terms else {}

        meaning, words = nearest(vector.tolist()), by_words(wanted.query)
        # A passage that only the keywords found is taken to be as close in meaning as the last that meaning found.
        floor, best = min(meaning.values(), default=0), max(words.values(), default=0) or 1
        scores = {
            key: round(meaning.get(key, floor) + _KEYWORD_WEIGHT * words.get(key, 0) / best, 4)
            for key in meaning.keys() | words.keys()
        }
        ranked = self._pages(scores)
        if wanted.literal:
            pairs = itertools.zip_longest(self._pages(words), ranked)
            ranked = [passage for pair in pairs for passage in pair if passage]
        terms = text.exact_terms(wanted.query)
        only_exact = wanted.literal and terms and text.vocabulary(wanted.query) <= text.vocabulary(" ".join(terms))
        ranked = [] if only_exact else ranked
        for term in terms:
            having = [key for key in by_words(term) if text.has_phrase(self._passages[key].indexed, term)]
            exact = self._pages({key: scores.get(key, -1) for key in having})
            if only_exact or len(exact) <= _RARE:
                ranked = [*exact, *ranked]
        return ranked

    def _pages(self, scores: dict[str, float]) -> list[Passage]:
        """The best passage of each page, best first."""
        best: dict[str, Passage] = {}
        for key in sorted(scores, key=lambda key: (-scores[key], key)):
            best.setdefault(self._passages[key].page.url, self._passages[key])
        return list(best.values())

    def embedded(self, page: Page) -> EmbeddedPassages | None:
        """The page's passages with their vectors, if it has any."""
        ids = self._by_page.get(page.url, [])
        if not (found := self._points.meanings(ids) if ids else {}):
            return None
        held = [key for key in ids if key in found]
        rows = np.array([found[key] for key in held], np.float32)
        return EmbeddedPassages(tuple(self._passages[key].text for key in held), pack(rows))


def _passages(page: Page) -> list[Passage]:
    return [
        Passage(str(uuid.UUID(wire.digest(wire.encode((page.url, page.title, page.published, piece))))), page, piece)
        for piece in text.passages(page.text)
    ]


def _term(word: str) -> int:
    return zlib.crc32(word.encode()) >> 1


def _weights(passage: str) -> Sparse:
    """BM25's weights for a passage; Qdrant supplies the inverse document frequencies."""
    counts = collections.Counter(map(_term, text.keywords(passage)))
    damping = _K1 * (1 - _B + _B * counts.total() / _USUAL_LENGTH)
    return Sparse(list(counts), [count * (_K1 + 1) / (count + damping) for count in counts.values()])
