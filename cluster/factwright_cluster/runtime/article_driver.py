"""Takes claims to the writer, and keeps their articles in a record of their own, so that writing can be resumed."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from factwright_cluster.runtime import driver
from factwright_cluster.runtime.actor import until
from factwright_core.domain.articles import FORMAT, Article
from factwright_core.domain.claims import Claim
from factwright_core.domain.results import Usage
from factwright_core.errors import InputError, refuse_newer
from factwright_core.messages import wire
from factwright_core.messages.agents import Write
from factwright_core.messages.wire import Header
from factwright_core.runtime.context import Context, Peers
from factwright_core.settings import Settings
from factwright_record.run_folder import RESULTS, open_record
from factwright_record.store import Store

_CLAIM_OF_0_3 = ("id", "text", "date", "claimant", "language", "media", "review_urls", "review_date")
_META, _NOTE = "articles", "article"


@dataclass(frozen=True)
class ArticleJob:
    id: int | str
    """In the input's own type."""
    claim: Claim
    request: Callable[[], Write]
    """Called when it is needed, because all claims' pages together may not fit in memory."""


@dataclass(frozen=True)
class Written:
    id: str
    article: Article | None
    error: str | None
    usage: Usage


class _Kept(msgspec.Struct, frozen=True):
    request: str
    """A digest. An article is written again if its rating or its evidence has changed."""
    article: Article
    investigated: bool = False
    """The digest is of a run's evidence. Release 0.3 digested the documents that it made of that."""

    @classmethod
    def of(cls, request: Write, article: Article) -> "_Kept":
        return cls(_digest(request), article, request.investigation is not None)

    def answers(self, request: Write) -> bool:
        if request.investigation is None or self.investigated:
            return self.request == _digest(request)
        found = {item.url for item in request.investigation.evidence}
        same_rating = self.article.rating == (request.rating and request.rating.name)
        return same_rating and all(source.url in found for source in self.article.references)


class _Meta(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    settings: dict[str, Any] = {}
    claims: dict[str, str] = {}
    """The text of each claim that an article was asked for, by id."""


class ArticleFolder:
    def __init__(self, path: Path, store: Store, jobs: Sequence[ArticleJob]) -> None:
        self.path, self._store = path, store
        self.written: dict[str, Written] = {}
        for job in jobs:
            kept = store.note(job.claim.id, _NOTE, _Kept)
            if kept and kept.answers(job.request()):
                self._end(job.claim.id, kept.article)

    async def write(
        self, actors: Peers, settings: Settings, jobs: Sequence[ArticleJob], report: Callable[[Written], object]
    ) -> None:
        run = Context(actors, Header(run=str(self.path)))

        async def one(job: ArticleJob) -> None:
            report(await self._write(run, settings, job))

        await driver.work_through(run, jobs, one, settings.claims_at_once)

    async def _write(self, run: Context, settings: Settings, job: ArticleJob) -> Written:
        key, deadline = job.claim.id, time.time() + settings.timeout
        ctx = Context(run.peers, replace(run.header, claim=key, deadline=deadline))
        try:
            async with ctx.workflow("write") as step:
                request = await asyncio.to_thread(job.request)
                async with until(deadline + driver.GRACE):
                    article = await step.call(request)
                await step.note(_NOTE, _Kept.of(request, article))
        except Exception as error:
            return self._end(key, None, driver.failure(error))
        return self._end(key, article)

    def _end(self, key: str, article: Article | None, error: str | None = None) -> Written:
        self.written[key] = Written(key, article, error, self._store.spend(key).usage)
        return self.written[key]


@contextlib.contextmanager
def open_article_folder(path: Path, settings: Settings, jobs: Sequence[ArticleJob]) -> Iterator[ArticleFolder]:
    """Starts or resumes the writing in the folder `path`."""
    path = path.absolute()
    if (path / RESULTS).exists():
        raise InputError(f"{path} is a run's folder, and articles need one of their own. Choose another --out.")
    with open_record(path) as store:
        with store.transaction():
            _register(path, store, settings, {x.claim.id: x.claim.text for x in jobs})
        yield ArticleFolder(path, store, jobs)


def _register(path: Path, store: Store, settings: Settings, claims: dict[str, str]) -> None:
    stated = store.meta(_META, dict[str, Any])
    if stated is None and (store.claims() or next(store.spans(), None)):
        raise InputError(f"{path} holds the record of another command. Choose another --out.")
    refuse_newer(path, stated and stated["format"], FORMAT)
    before = msgspec.convert(stated or {}, _Meta)
    now: dict[str, Any] = {"model": settings.model, "encoders": list(settings.encoders.names)}
    now |= {"thinking": settings.thinking_for("writer"), "params": settings.table_for(settings.model).plain_params}
    now |= {f"write.{name}": value for name, value in msgspec.structs.asdict(settings.write).items()}
    changed = [name for name, value in before.settings.items() if now.get(name) != value]
    lost = next((key for key, text in before.claims.items() if claims.get(key) != text), None)
    if (changed or lost) and not store.has_answers() and not any(store.note(x, _NOTE, _Kept) for x in before.claims):
        store.start_over()  # nothing is lost, and a mistyped model can be corrected
    elif changed:
        raise InputError(
            f"{path} was started with other settings ({', '.join(changed)}). "
            "Resume it with the same ones, or choose another --out."
        )
    elif lost:
        raise InputError(
            f"{path} holds articles on other claims: its claim {lost} is {before.claims[lost][:60]!r}, which is now "
            "missing or different. Choose another --out."
        )
    store.put_meta(_META, _Meta(settings=now, claims=claims))


def _digest(request: Write) -> str:
    """Of the fields that release 0.3 had. If it changed, finished articles would be written over."""
    pages = [
        {"url": x.url, "text": x.text, "title": x.title, "published": x.published, "snippet": x.snippet}
        | {"carries_media": False, "problem": x.problem}
        for x in request.documents
    ]
    claim = {name: getattr(request.claim, name) for name in _CLAIM_OF_0_3}
    given = {"claim": claim, "rating": request.rating, "documents": pages, "observations": ()}
    quotes = {"quotes": [(x.url, x.quote) for x in request.investigation.evidence]} if request.investigation else {}
    return wire.digest(msgspec.msgpack.encode({**given, "notices": request.notices, **quotes}))
