"""Where an index's points are kept: in Qdrant's embedded engine, or on a Qdrant server. Calls block."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from qdrant_client import QdrantClient

MEANING, KEYWORDS, DAY, URL = "meaning", "keywords", "day", "url"
"""The names of a point's two vectors, and of the fields that hold its date and its page."""
SCROLL = 50_000


class Sparse(NamedTuple):
    indices: list[int]
    values: list[float]


class Point(NamedTuple):
    id: str
    meaning: list[float]
    keywords: Sparse
    url: str
    day: int

    @property
    def payload(self) -> dict[str, object]:
        return {URL: self.url, DAY: self.day}


class Points(Protocol):
    def ids(self) -> Iterator[str]: ...

    def add(self, points: Sequence[Point]) -> None: ...

    def delete(self, ids: Sequence[str]) -> None: ...

    def nearest(
        self, target: list[float] | Sparse, limit: int, last_day: int | None, pages: Sequence[str] = ()
    ) -> dict[str, float]:
        """Scores by id, on the `pages` if any are given. Keywords are weighted by inverse document frequency."""

    def meanings(self, ids: Sequence[str]) -> dict[str, list[float]]: ...

    def close(self) -> None: ...


def connect(url: str | None, folder: Path) -> Points:
    """In the folder or, on the server at `url`, in the collection of that folder's name."""
    if url:
        from factwright_providers.index.qdrant import client

        return client.Collection(client.at_server(url), folder.name)
    from factwright_providers.index.qdrant.embedded import Shard

    return Shard(folder)


def connect_client(url: str | None, folder: Path) -> "QdrantClient":
    from factwright_providers.index.qdrant import client

    return client.at_server(url) if url else client.in_folder(folder)
