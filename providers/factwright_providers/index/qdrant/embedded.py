"""A corpus's passages in a folder, through Qdrant Edge. Every search is an exact scan."""

import contextlib
import itertools
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import filelock
import qdrant_edge as edge

from factwright_providers.index.qdrant import DAY, KEYWORDS, MEANING, SCROLL, URL, Point, Sparse

FORMAT = 2
"""Each format has a folder of its own, so a release never opens a newer one. Format 1 was qdrant-client's storage."""

_MOVED_AT_ONCE = 4096
_BLOCK = 2**16
_ABSURD = 1e6
"""A score that no embedding gives, but bytes at random do."""


class Shard:
    """A shard admits one process, so each user of a corpus holds a numbered copy, which begins as a copy of the
    first. Nobody writes while that is made."""

    def __init__(self, folder: Path) -> None:
        home = folder / f"format-{FORMAT}"
        home.mkdir(parents=True, exist_ok=True)
        self._write_lock = filelock.FileLock(home / "writing.lock")
        self._path, self._copy_lock = _free_copy(home)
        try:
            with self._write_lock:
                if not self._path.exists():
                    _inherit(self._path, home / "0", folder)
                self._shard = _load_if_sound(self._path) if self._path.exists() else None
                if self._shard is None:  # it is derived from the corpus, so a damaged one is built again
                    shutil.rmtree(self._path, ignore_errors=True)
        except BaseException:
            self._copy_lock.release()
            raise

    def ids(self) -> Iterator[str]:
        offset, more = None, True
        while self._shard and more:
            records, offset = self._shard.scroll(edge.ScrollRequest(offset, SCROLL, with_payload=False))
            yield from (str(record.id) for record in records)
            more = offset is not None

    def add(self, points: Sequence[Point]) -> None:
        with self._write_lock:
            if self._shard is None:
                _build(self._path, iter(points))
                self._shard = edge.EdgeShard.load(str(self._path))
            else:
                self._shard.update(_upsert(points))
                self._shard.flush()

    def delete(self, ids: Sequence[str]) -> None:
        assert self._shard
        with self._write_lock:
            self._shard.update(edge.UpdateOperation.delete_points([*ids]))
            self._shard.flush()

    def nearest(
        self, target: list[float] | Sparse, limit: int, last_day: int | None, pages: Sequence[str] = ()
    ) -> dict[str, float]:
        if self._shard is None:
            return {}
        if isinstance(target, Sparse):
            query = edge.Query.Nearest(edge.SparseVector(*target), KEYWORDS)
        else:
            query = edge.Query.Nearest(target, MEANING)
        must: list[Any] = [
            *([edge.FieldCondition(DAY, range=edge.RangeFloat(lte=last_day))] if last_day else []),
            *([edge.FieldCondition(URL, match=edge.MatchAny([*pages]))] if pages else []),
        ]
        request = edge.QueryRequest(limit, query=query, filter=edge.Filter(must) if must else None)
        return {str(x.id): x.score for x in self._shard.query(request)}

    def meanings(self, ids: Sequence[str]) -> dict[str, list[float]]:
        records: list[Any] = self._shard.retrieve([*ids], False, [MEANING]) if self._shard else []
        return {str(record.id): record.vector[MEANING] for record in records}

    def close(self) -> None:
        with self._write_lock:
            if self._shard:
                self._shard.close()
        self._shard = None
        self._copy_lock.release()


def _free_copy(home: Path) -> tuple[Path, filelock.BaseFileLock]:
    for copy in itertools.count():
        lock = filelock.FileLock(home / f"{copy}.lock", blocking=False, thread_local=False)
        with contextlib.suppress(filelock.Timeout):
            lock.acquire()
            return home / str(copy), lock
    raise AssertionError("unreachable")


def _load_if_sound(path: Path) -> edge.EdgeShard | None:
    with contextlib.ExitStack() as unless_sound:
        try:
            unless_sound.callback((shard := edge.EdgeShard.load(str(path))).close)
            if not _answers_rightly(shard):
                return None
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException:  # the engine raises nothing narrower, and its panics are not even an Exception
            return None
        unless_sound.pop_all()
    return shard


def _answers_rightly(shard: edge.EdgeShard) -> bool:
    """The engine reads its files only as a search needs them, and has no checksums. So each kind of search is tried."""
    records: list[Any] = shard.scroll(edge.ScrollRequest(None, 1, with_payload=True, with_vector=True))[0]
    if not records:
        return False
    first, dated = records[0], edge.Filter([edge.FieldCondition(DAY, range=edge.RangeFloat(gte=1))])
    own_page = edge.Filter([edge.FieldCondition(URL, match=edge.MatchAny([first.payload[URL]]))])
    words = first.vector.get(KEYWORDS, edge.SparseVector([0], [1]))
    shard.query(edge.QueryRequest(1, query=edge.Query.Nearest(words, KEYWORDS)))
    by_meaning = edge.Query.Nearest(first.vector[MEANING], MEANING)
    found = [x for among in (None, own_page) for x in shard.query(edge.QueryRequest(1, query=by_meaning, filter=among))]
    whole = shard.count(edge.CountRequest(filter=dated)) == shard.count(edge.CountRequest())
    return whole and len(found) == 2 and all(0 < x.score < _ABSURD for x in found)


def _inherit(path: Path, first: Path, folder: Path) -> None:
    """Starts `path` with what has been embedded before. An index of format 1 is left as it is."""
    if first.exists():
        with _drafted(path) as draft:
            shutil.copytree(first, draft, copy_function=_copy_sparsely)
    elif stored := [*folder.glob(f"*/collection/{folder.name}/storage.sqlite")]:
        from factwright_providers.index.qdrant import client

        fullest = max(stored, key=lambda file: file.stat().st_size).parents[2]
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:  # an older release may be holding the original
            shutil.copytree(fullest, Path(scratch, "0"))
            with contextlib.closing(client.Collection(client.in_folder(Path(scratch)), folder.name)) as old:
                _build(path, old.points())


def _copy_sparsely(source: str, target: str) -> None:
    """Even an empty shard's files span 170 MB, nearly all of it holes."""
    with Path(source).open("rb") as read, Path(target).open("wb") as written:
        while block := read.read(_BLOCK):
            if block == bytes(len(block)):
                written.seek(read.tell())
            else:
                written.write(block)
        written.truncate()


def _build(path: Path, points: Iterator[Point]) -> None:
    if not (some := [*itertools.islice(points, _MOVED_AT_ONCE)]):
        return
    config = edge.EdgeConfig(
        {MEANING: edge.EdgeVectorParams(len(some[0].meaning), edge.Distance.Dot)},
        {KEYWORDS: edge.EdgeSparseVectorParams(modifier=edge.Modifier.Idf)},
    )
    with _drafted(path) as draft, contextlib.closing(edge.EdgeShard.create(str(draft), config)) as shard:
        shard.update(edge.UpdateOperation.create_field_index(DAY, edge.PayloadSchemaType.Integer))
        while some:
            shard.update(_upsert(some))
            some = [*itertools.islice(points, _MOVED_AT_ONCE)]
        shard.flush()


@contextlib.contextmanager
def _drafted(path: Path) -> Iterator[Path]:
    """A place to make the folder `path`, so that a crash leaves no half of one."""
    draft = path.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    yield draft
    draft.rename(path)


def _upsert(points: Sequence[Point]) -> edge.UpdateOperation:
    return edge.UpdateOperation.upsert_points(
        [edge.Point(x.id, {MEANING: x.meaning, KEYWORDS: edge.SparseVector(*x.keywords)}, x.payload) for x in points]
    )
