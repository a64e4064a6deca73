"""Collections behind qdrant-client: on a server, or in the client's own folders, which are slow when large."""

import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from qdrant_client import QdrantClient, models
from qdrant_client.http.exceptions import ApiException

from factwright_core.errors import InputError
from factwright_providers.index.qdrant import DAY, KEYWORDS, MEANING, SCROLL, URL, Point, Sparse


def at_server(url: str) -> QdrantClient:
    client = QdrantClient(url, port=None, api_key=os.getenv("QDRANT_API_KEY"), check_compatibility=False)
    try:
        client.get_collections()
    except ApiException as error:
        raise InputError(
            f"qdrant_url: {url} does not answer as Qdrant ({str(error).splitlines()[0]}). Check the "
            "address and QDRANT_API_KEY, or leave the setting out to use the embedded index."
        ) from None
    return client


def in_folder(folder: Path) -> QdrantClient:
    """The client's storage admits one process, so a second user gets a second copy."""
    for copy in itertools.count():
        try:
            return QdrantClient(path=str(folder / str(copy)), force_disable_check_same_thread=True)
        except RuntimeError as error:
            if "already accessed" not in str(error):
                raise
    raise AssertionError("unreachable")


def scroll(client: QdrantClient, name: str, limit: int = SCROLL, **options: Any) -> Iterator[Any]:
    """Every record of a collection, fetched `limit` at a time. One that does not exist has none."""
    offset, more = None, client.collection_exists(name)
    while more:
        records, offset = client.scroll(name, limit=limit, offset=offset, **options)
        yield from records
        more = offset is not None


class Collection:
    def __init__(self, client: QdrantClient, name: str) -> None:
        self._client, self._name = client, name

    def ids(self) -> set[str]:
        return {str(record.id) for record in scroll(self._client, self._name, with_payload=False)}

    def points(self) -> Iterator[Point]:
        for record in scroll(self._client, self._name, with_vectors=True):
            meaning, words, payload = record.vector[MEANING], record.vector[KEYWORDS], record.payload
            yield Point(str(record.id), meaning, Sparse(words.indices, words.values), payload[URL], payload[DAY])

    def add(self, points: Sequence[Point]) -> None:
        if not self._client.collection_exists(self._name):
            self._client.create_collection(
                self._name,
                {MEANING: models.VectorParams(size=len(points[0].meaning), distance=models.Distance.DOT)},
                {KEYWORDS: models.SparseVectorParams(modifier=models.Modifier.IDF)},
            )
        structs = [
            models.PointStruct(id=x.id, vector={MEANING: x.meaning, KEYWORDS: _sparse(x.keywords)}, payload=x.payload)
            for x in points
        ]
        self._client.upsert(self._name, structs)

    def delete(self, ids: Sequence[str]) -> None:
        self._client.delete(self._name, models.PointIdsList(points=[*ids]))

    def nearest(
        self, target: list[float] | Sparse, limit: int, last_day: int | None, pages: Sequence[str] = ()
    ) -> dict[str, float]:
        must: list[models.Condition] = [
            *([models.FieldCondition(key=DAY, range=models.Range(lte=last_day))] if last_day else []),
            *([models.FieldCondition(key=URL, match=models.MatchAny(any=[*pages]))] if pages else []),
        ]
        reply = self._client.query_points(
            self._name,
            _sparse(target) if isinstance(target, Sparse) else target,
            KEYWORDS if isinstance(target, Sparse) else MEANING,
            query_filter=models.Filter(must=must) if must else None,
            limit=limit,
            with_payload=False,
        )
        return {str(point.id): point.score for point in reply.points}

    def meanings(self, ids: Sequence[str]) -> dict[str, list[float]]:
        records: list[Any] = self._client.retrieve(self._name, ids, with_payload=False, with_vectors=[MEANING])
        return {str(record.id): record.vector[MEANING] for record in records}

    def close(self) -> None:
        self._client.close()


def _sparse(vector: Sparse) -> models.SparseVector:
    return models.SparseVector(indices=vector.indices, values=vector.values)
