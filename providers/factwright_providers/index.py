"""A corpus's passages in Qdrant, searchable by meaning and by keyword. Calls block."""

import collections
import datetime
import itertools
import os
import uuid
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from qdrant_client import QdrantClient, models
from qdrant_client.http.exceptions import ApiException

from factwright_core import text, wire
from factwright_core.errors import InputError
from factwright_core.pages import Hit, Page
from factwright_core.settings import Settings
from factwright_core.vectors import Matrix

FORMAT = 1
"""Part of every collection's name. An index is derived from its corpus, so a new format builds it again."""

_K1, _B, _USUAL_LENGTH = 1.2, 0.75, 40
_KEYWORD_WEIGHT = 0.05
_CANDIDATES_PER_HIT = 5


@dataclass(frozen=True)
class Passage:
    id: str
    page: Page
    text: str

    @property
    def indexed(self) -> str:
        return text.in_context(self.page.url, self.page.title, self.text)


def collection_name(settings: Settings) -> str:
    return f"factwright-{FORMAT}-{wire.digest(wire.encode((settings.corpus, settings.encoders.embedder)))[:16]}"


def connect(settings: Settings) -> QdrantClient:
    if url := settings.qdrant_url:
        client = QdrantClient(url, port=None, api_key=os.getenv("QDRANT_API_KEY"), check_compatibility=False)
        try:
            client.get_collections()
        except ApiException as error:
            raise InputError(
                f"qdrant_url: {url} does not answer as Qdrant ({str(error).splitlines()[0]}). Check the "
                "address and QDRANT_API_KEY, or leave the setting out to use the embedded index."
            ) from None
        return client
    return _embedded(settings.cache / "indexes" / collection_name(settings))


def _embedded(folder: Path) -> QdrantClient:
    """An embedded index admits one process, so a second user of one corpus gets a second copy."""
    for copy in itertools.count():
        try:
            return QdrantClient(path=str(folder / str(copy)), force_disable_check_same_thread=True)
        except RuntimeError as error:
            if "already accessed" not in str(error):
                raise
    raise AssertionError("unreachable")


class CorpusIndex:
    def __init__(self, client: QdrantClient, name: str, pages: Sequence[Page]) -> None:
        self._client, self._name = client, name
        self._passages = {}
        for page in pages:
            for piece in text.passages(page.text):
                key = wire.digest(wire.encode((page.url, page.title, page.published, piece)))
                self._passages[str(uuid.UUID(key))] = Passage(str(uuid.UUID(key)), page, piece)

    def prune(self) -> list[Passage]:
        """Removes what the corpus no longer holds, and returns what the index still lacks."""
        stored: set[str] = set()
        offset, more = None, self._client.collection_exists(self._name)
        while more:
            points, offset = self._client.scroll(self._name, limit=50_000, offset=offset, with_payload=False)
            stored.update(str(point.id) for point in points)
            more = offset is not None
        if stale := stored - self._passages.keys():
            self._client.delete(self._name, models.PointIdsList(points=[*sorted(stale)]))
        return [passage for passage in self._passages.values() if passage.id not in stored]

    def add(self, passages: Sequence[Passage], vectors: Matrix) -> None:
        if not self._client.collection_exists(self._name):
            self._client.create_collection(
                self._name,
                {"meaning": models.VectorParams(size=vectors.shape[1], distance=models.Distance.DOT)},
                {"keywords": models.SparseVectorParams(modifier=models.Modifier.IDF)},
            )
        points = [
            models.PointStruct(
                id=passage.id,
                vector={"meaning": vector.tolist(), "keywords": _weights(passage.indexed)},
                payload={
                    "url": passage.page.url,
                    "day": (passage.page.published or datetime.date.min).toordinal(),
                },
            )
            for passage, vector in zip(passages, vectors, strict=True)
        ]
        self._client.upsert(self._name, points)

    def search(self, query: str, vector: Matrix, limit: int, until: datetime.date | None = None) -> list[Hit]:
        """The best pages, each with its best passage as the snippet. Undated pages pass `until`."""
        days = models.FieldCondition(key="day", range=models.Range(lte=(until or datetime.date.max).toordinal()))
        before = models.Filter(must=[days]) if until else None

        def nearest(using: str, target: list[float] | models.SparseVector) -> dict[str, float]:
            reply = self._client.query_points(
                self._name,
                target,
                using,
                query_filter=before,
                limit=limit * _CANDIDATES_PER_HIT,
                with_payload=False,
            )
            return {str(point.id): point.score for point in reply.points}

        meaning = nearest("meaning", vector.tolist())
        terms = sorted(set(map(_term, text.keywords(query))))
        words = nearest("keywords", models.SparseVector(indices=terms, values=[1] * len(terms))) if terms else {}
        # A passage that only the keywords found is taken to be as close in meaning as the last that meaning found.
        floor, best = min(meaning.values(), default=0), max(words.values(), default=0) or 1
        scores = {
            key: round(meaning.get(key, floor) + _KEYWORD_WEIGHT * words.get(key, 0) / best, 4)
            for key in (meaning.keys() | words.keys()) & self._passages.keys()
        }
        hits: dict[str, Hit] = {}
        for key in sorted(scores, key=lambda key: (-scores[key], key)):
            page, snippet = self._passages[key].page, self._passages[key].text
            hits.setdefault(page.url, Hit(url=page.url, title=page.title, snippet=snippet, published=page.published))
        return list(hits.values())[:limit]


def _term(word: str) -> int:
    return zlib.crc32(word.encode()) >> 1


def _weights(passage: str) -> models.SparseVector:
    """BM25's weights for a passage; Qdrant supplies the inverse document frequencies."""
    counts = collections.Counter(map(_term, text.keywords(passage)))
    damping = _K1 * (1 - _B + _B * counts.total() / _USUAL_LENGTH)
    return models.SparseVector(
        indices=list(counts), values=[count * (_K1 + 1) / (count + damping) for count in counts.values()]
    )
