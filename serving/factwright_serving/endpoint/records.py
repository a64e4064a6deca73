"""What is made from a check's record: its trace, its article, its exports, and its place in the web app."""

import asyncio
import io
import weakref
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import msgspec

from factwright_cluster.runtime import article_driver
from factwright_core.domain.articles import Article
from factwright_core.errors import FactwrightError
from factwright_core.messages.journal import Span
from factwright_formats import exports
from factwright_formats.articles import article_requests, pages, publishing
from factwright_formats.exports import ratings
from factwright_record.quick_reader import QuickReader
from factwright_record.reader import Row
from factwright_record.store import FILE
from factwright_serving.endpoint.claim_runner import in_thread
from factwright_serving.endpoint.replies import Trace, TracedSpan, WrittenArticle
from factwright_serving.endpoint.service import ID, Service
from factwright_serving.endpoint.state import checks
from factwright_serving.endpoint.state.checks import Entry
from factwright_serving.endpoint.state.folders import Folders
from factwright_serving.http.problems import Busy

_AFTER_A_FAILURE = 30


def trace(record: Path, check: str, content: bool) -> Trace:
    if not (record / FILE).exists():
        return Trace(check, ())
    with QuickReader(record) as reader:

        def span(row: Row) -> TracedSpan:
            bodies = {"request": reader.plain(row.request), "response": reader.plain(row.response)} if content else {}
            return TracedSpan(**{name: getattr(row, name) for name in Span.__struct_fields__}, **bodies)

        return Trace(check, tuple(sorted(map(span, reader.rows(check)), key=lambda span: span.start)))


def claim_review(record: Path) -> str:
    """As it can stand in a page's script element."""
    return "".join(exports.export(record, "claimreview").text()).strip()[1:-1]


def rated_claims(folders: Folders, rated: Iterable[Entry]) -> bytes:
    ratings.write_zip(ratings.latest(map(folders.record, rated)), file := io.BytesIO())
    return file.getvalue()


class Articles:
    """Each is written when it is first asked for, and kept beside its check."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._writing: weakref.WeakValueDictionary[str, asyncio.Lock] = weakref.WeakValueDictionary()

    async def get(self, entry: Entry) -> WrittenArticle:
        async with self._writing.setdefault(entry.id, asyncio.Lock()):
            article = await self._stored(entry)
            if article is None:
                written = await self._write_in_slot(entry)
                article = await self._stored(entry) or written  # of two replicas' articles, the first stands
        return WrittenArticle(entry.id, pages.markdown(article), article)

    async def _stored(self, entry: Entry) -> Article | None:
        service = self._service
        record = await service.state.folders.run(
            service.state.folders.record, await service.entry(entry.owner, entry.id)
        )
        lines = record / publishing.IN_A_RUN / publishing.LINES
        return msgspec.json.decode(lines.read_bytes(), type=Article) if lines.exists() else None

    async def _write_in_slot(self, entry: Entry) -> Article:
        slots, state = self._service.lanes.usual, self._service.state
        if refusal := self._service.refusal(entry.owner):
            raise refusal
        place = slots.join(entry.owner)
        try:
            await slots.acquire(place)
            async with in_thread(state.folders.editable(entry)) as folder:
                try:
                    article = await self._write(folder / (entry.record or ""))
                except FactwrightError as error:
                    why = str(error).replace(f"{folder.parent}/", "")
                    raise Busy(503, f"The article could not be written: {why}", _AFTER_A_FAILURE) from None
                if saved := await state.folders.run(state.folders.save, entry.id, folder):
                    await state.database.change(entry.owner, checks.amend, entry, saved)
        finally:
            slots.leave(place)
        return article

    async def _write(self, record: Path) -> Article:
        actors, settings = self._service.runner.actors, self._service.config.setup.settings
        out = record / publishing.IN_A_RUN
        wanted, _ = await asyncio.to_thread(article_requests.from_run, record)
        async with in_thread(article_driver.open_article_folder(out, settings, wanted)) as opened:
            if not opened.written:
                await opened.write(actors, settings, wanted, lambda written: None)
        (written,) = opened.written.values()
        if written.article is None:
            raise FactwrightError(written.error)
        await asyncio.to_thread(publishing.publish, out, {written.id: written.article})
        return written.article


class OwnedRuns(Mapping[str, Path]):
    """The run folders of one owner's checks that have ended, newest first."""

    def __init__(self, service: Service, owner: str) -> None:
        self._service, self._owner = service, owner

    def __getitem__(self, check: str) -> Path:
        with self._service.state.database.transaction() as db:
            entry = checks.entry(db, self._owner, check) if ID.fullmatch(check) else None
        if entry is None or entry.extracts:
            raise KeyError(check)
        return self._service.state.folders.record(entry)

    def __iter__(self) -> Iterator[str]:
        with self._service.state.database.transaction() as db:
            return iter(checks.ended(db, self._owner))

    def __len__(self) -> int:
        return sum(1 for _ in self)
