"""From a URL to a page: live where possible, and from an archive where not."""

import datetime
from collections.abc import Mapping

import msgspec
from yarl import URL

from factwright_core.messages.gate import Pacer
from factwright_core.messages.retrieval import Fetched, FetchPage
from factwright_core.settings.sections import HttpSettings
from factwright_core.text.urls import unwrap
from factwright_providers.reading import worker
from factwright_providers.reading.errors import NotTextError, ShellError, UnreadableError, WallError
from factwright_providers.web import captures, posts, revisions, walls, wayback
from factwright_providers.web.browser import Browser
from factwright_providers.web.errors import OutageError, UnavailableError, WebError
from factwright_providers.web.service import Service
from factwright_providers.web.sites import Sites, successful, too_many_redirects
from factwright_providers.web.transport import Reply


class Fetcher:
    def __init__(self, http: HttpSettings, sites: Sites, services: Mapping[str, Service]) -> None:
        self._http = http
        self._sites = sites
        self._services = services
        self._archive = services["wayback"]
        self._wikipedia = services["wikipedia"]
        self._browser = Browser(http, sites)

    async def fetch(self, request: FetchPage, pacer: Pacer) -> Fetched:
        trail = [request.url]
        try:
            fetched = await self._route(request.url, request.as_of, pacer, trail)
        except (WebError, UnreadableError) as error:
            fetched = Fetched(problem=str(error), passing=_may_pass(error), not_text=isinstance(error, NotTextError))
        return msgspec.structs.replace(fetched, redirects=tuple(trail)) if len(trail) > 1 else fetched

    async def _route(self, url: str, as_of: datetime.date | None, pacer: Pacer, trail: list[str]) -> Fetched:
        if captures.is_link(url):
            return await self._capture(url, as_of, pacer, trail)
        if as_of:
            return await self._past(url, as_of, pacer, trail)
        if self._http.archive and (stamp := wayback.linked_stamp(url)):
            return await self._snapshot(url, None, pacer, trail, stamp)
        return await self._present(url, pacer, trail)

    def _has_own_route(self, url: str) -> bool:
        return captures.is_link(url) or posts.is_link(url) or bool(self._http.archive and wayback.linked_stamp(url))

    async def _present(self, url: str, pacer: Pacer, trail: list[str]) -> Fetched:
        try:
            live = await self._live(url, pacer, trail)
        except (UnavailableError, WallError) as error:
            live = Fetched(problem=str(error), passing=_may_pass(error))
        if live is None:
            return await self._route(trail[-1], None, pacer, trail)
        if not (live.problem and self._http.archive):
            return live
        try:
            copy = await self._snapshot(url, None, pacer, trail)
        except (WebError, UnreadableError) as error:
            problem = f"{live.problem}; archive: {error}"
            return Fetched(page=live.page, problem=problem, passing=live.passing or _may_pass(error))
        if live.page and copy.page and len(copy.page.text) <= len(live.page.text):
            return Fetched(page=live.page, problem=f"{live.problem}; archive: the snapshot holds no more")
        return msgspec.structs.replace(copy, problem=live.problem)

    async def _live(self, url: str, pacer: Pacer, trail: list[str]) -> Fetched | None:
        """None when it leads on to the last address of `trail`, whose route must be chosen anew."""
        asked = self._sites.guard.check_url(url)
        if post := await posts.read(asked, self._services, self._sites, pacer):
            return Fetched(page=post)
        reply = await self._sites.follow(url, pacer, trail, self._has_own_route)
        if reply.location is None:
            _refuse_front_page(asked, successful(reply).url)
            if fetched := await self._as_shown(reply, str(reply.url) if len(trail) > 1 else url, pacer, trail):
                return fetched
            _refuse_front_page(asked, self._sites.guard.check_url(trail[-1]))
        if len(trail) > self._http.redirects + 1:
            raise too_many_redirects(self._http)
        return None

    async def _as_shown(self, reply: Reply, url: str, pacer: Pacer, trail: list[str]) -> Fetched | None:
        """With its scripts run, if it needs that and the browser is on. None when they redirect."""
        try:
            return await _read(reply, url)
        except ShellError:
            if not self._http.browser:
                raise
        shown = await self._browser.render(reply, pacer)
        if shown.reply is None:
            trail.append(shown.leads_to)
            return None
        return _noting(await _read(shown.reply, url), shown.unread)

    async def _capture(self, link: str, as_of: datetime.date | None, pacer: Pacer, trail: list[str]) -> Fetched:
        """Where the capture's own text cannot be had, the Wayback Machine's from about that day stands in."""
        capture = await captures.find(link, self._services, pacer)
        trail.append(capture.original)
        problem = capture.problem
        if capture.copy and capture.day and not (as_of and capture.day > as_of):
            try:
                return msgspec.structs.replace(await _read(capture.copy, capture.original), archived=capture.day)
            except UnreadableError as error:
                problem = str(error)
        if as_of:
            return await self._past(capture.original, as_of, pacer, trail)
        try:
            copy = await self._snapshot(capture.original, None, pacer, trail, capture.stamp)
        except (WebError, UnreadableError) as error:
            return Fetched(problem=f"{problem}; archive: {error}", passing=capture.passing or _may_pass(error))
        return msgspec.structs.replace(copy, problem=problem)

    async def _past(self, url: str, as_of: datetime.date, pacer: Pacer, trail: list[str]) -> Fetched:
        original, outage = unwrap(url), None
        if article := revisions.article(self._sites.guard.check_url(original), self._wikipedia):
            try:
                return await revisions.read_revision(self._wikipedia, pacer, original, *article, as_of)
            except WebError as error:
                if not self._http.archive:
                    raise
                outage = error if error.passing else None
        try:
            return await self._snapshot(url, as_of, pacer, trail, wayback.linked_stamp(url))
        except (WebError, UnreadableError) as error:
            if outage:
                raise OutageError(f"{outage}; archive: {error}") from None
            raise

    async def _snapshot(
        self, url: str, as_of: datetime.date | None, pacer: Pacer, trail: list[str], stamp: str | None = None
    ) -> Fetched:
        if not self._http.archive:
            raise UnavailableError("only the archive could have it, and `http.archive` is off")
        checked = self._sites.guard.check_url(unwrap(url))
        if await self._sites.is_private(checked) and "wayback" not in self._http.endpoints:
            raise UnavailableError("a private address is not disclosed to the public archive")
        original = posts.archived_address(checked)
        found = await wayback.snapshot(self._archive, pacer, original, trail, as_of, stamp)
        if post := await posts.read_snapshot(found):
            return Fetched(page=post, archived=found.day)
        try:
            copy = await _read(found.reply, unwrap(url) if found.url == original else found.url)
        except WallError as error:
            raise UnavailableError(f"in the snapshot, {error}") from None
        return msgspec.structs.replace(copy, archived=found.day)


async def _read(reply: Reply, url: str) -> Fetched:
    """A paywalled article's opening comes with a problem."""
    page = await worker.read(reply.body, url, reply.content_type)
    return Fetched(page=msgspec.structs.replace(page, url=unwrap(url)), problem=walls.paywall(reply.body, page))


def _refuse_front_page(asked: URL, reached: URL) -> None:
    if walls.redirects_to_front_page(asked, reached):
        raise UnavailableError("it redirects to the front page")


def _noting(fetched: Fetched, unread: str) -> Fetched:
    if fetched.page is None:
        return fetched
    page = msgspec.structs.replace(fetched.page, unread="; ".join(filter(None, (fetched.page.unread, unread))))
    return msgspec.structs.replace(fetched, page=page)


def _may_pass(error: Exception) -> bool:
    return isinstance(error, WebError) and error.passing
