"""Collections behind qdrant-client: on a server, or in the client's own folders, which are slow when large."""

import contextlib
import itertools
import os
from collections.abc import Iterator, Mapping, Sequence
from http import HTTPStatus
from pathlib import Path
from typing import Any

from qdrant_client import QdrantClient, models
from qdrant_client.http.exceptions import ApiException, UnexpectedResponse

from factwright_core.errors import InputError, SearchError
from factwright_providers.index.qdrant import DAY, KEYWORDS, MEANING, SCROLL, URL, Point, Sparse
from factwright_providers.index.qdrant.retries import with_retries

_TIMEOUT = 30
_FILTERED = {DAY: models.PayloadSchemaType.INTEGER, URL: models.PayloadSchemaType.KEYWORD}


def at_server(url: str) -> QdrantClient:
    key = os.getenv("QDRANT_API_KEY")
    client = QdrantClient(url=url, port=None, api_key=key, timeout=_TIMEOUT, check_compatibility=False)
    client.http.client.add_middleware(with_retries)
    try:
        client.get_collections()
    except SearchError as error:
        raise InputError(f"qdrant_url: {url}: {error} If it is running, check the address.") from None
    except ApiException as error:
        raise InputError(
            f"qdrant_url: {url} does not answer as Qdrant ({str(error).splitlines()[0]}). Check the "
            "address and QDRANT_API_KEY, or leave the setting out to use the embedded index."
        ) from None
    return client


def in_folder(folder: Path) -> QdrantClient:
    """The client's storage admits one process, so a second user gets a second copy, as does one who finds damage."""
    for path in (folder / str(copy) for copy in itertools.count()):
        existed = path.exists()
        try:
            return QdrantClient(path=str(path), force_disable_check_same_thread=True)
        except Exception as error:  # it passes on whatever JSON, SQLite and pickle raise
            if not existed and "already accessed" not in str(error):
                raise
    raise AssertionError("unreachable")


def create_collection(
    client: QdrantClient,
    name: str,
    vectors: Mapping[str, models.VectorParams],
    sparse: Mapping[str, models.SparseVectorParams] | None = None,
) -> None:
    with _allowing(HTTPStatus.CONFLICT):  # another process has made it, or a try whose reply was lost
        client.create_collection(name, vectors, sparse)


def index_fields(client: QdrantClient, name: str, fields: Mapping[str, models.PayloadSchemaType]) -> None:
    """Adds the indexes that a server's collection lacks. Qdrant Cloud will not filter or group by a field without."""
    if not client.init_options["url"] or not client.collection_exists(name):
        return
    for field in sorted(fields.keys() - client.get_collection(name).payload_schema.keys()):
        with _allowing(HTTPStatus.FORBIDDEN):  # a key that only reads, perhaps for a server that is not strict
            client.create_payload_index(name, field, fields[field])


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
        index_fields(client, name, _FILTERED)

    def ids(self) -> Iterator[str]:
        return (str(record.id) for record in scroll(self._client, self._name, with_payload=False))

    def points(self) -> Iterator[Point]:
        for record in scroll(self._client, self._name, with_vectors=True):
            meaning, words, payload = record.vector[MEANING], record.vector[KEYWORDS], record.payload
            yield Point(str(record.id), meaning, Sparse(words.indices, words.values), payload[URL], payload[DAY])

    def add(self, points: Sequence[Point]) -> None:
        if not self._client.collection_exists(self._name):
            create_collection(
                self._client,
                self._name,
                {MEANING: models.VectorParams(size=len(points[0].meaning), distance=models.Distance.DOT)},
                {KEYWORDS: models.SparseVectorParams(modifier=models.Modifier.IDF)},
            )
            index_fields(self._client, self._name, _FILTERED)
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


@contextlib.contextmanager
def _allowing(status: HTTPStatus) -> Iterator[None]:
    try:
        yield
    except UnexpectedResponse as error:
        if error.status_code != status:
            raise


def _sparse(vector: Sparse) -> models.SparseVector:
    return models.SparseVector(indices=vector.indices, values=vector.values)
