"""What the search agent holds during one task: the pages and links that it has numbered, and its evidence."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from factwright_actors.common import ledger
from factwright_actors.common.leaks import LeakGuard
from factwright_actors.common.source_log import SourceLog
from factwright_actors.common.source_quality import SourceQuality
from factwright_actors.media import comparison
from factwright_actors.search import fetching, source_priors
from factwright_actors.search.fetching import Document
from factwright_actors.search.layout import Layout
from factwright_core.domain.dossiers import Findings
from factwright_core.domain.pages import Hit, Link
from factwright_core.domain.results import Check, Evidence
from factwright_core.messages.agents import Research
from factwright_core.runtime.context import Context
from factwright_core.settings.setup import Setup
from factwright_core.text import urls


class Mistake(Exception):
    """A tool was used wrongly. The message goes back to the reasoner."""


@dataclass(eq=False)
class OpenPage:
    number: int
    document: Document
    shown: set[int] = field(default_factory=set)
    """The lines that the reasoner has seen, and so may cite."""
    picture: comparison.PagePicture | None = None
    """None until it has been compared with the claim's."""

    @property
    def layout(self) -> Layout:
        return self.document.layout


class Workspace:
    def __init__(self, setup: Setup, task: Research) -> None:
        dossier = task.dossier
        self.setup, self.settings, self.task, self.dossier = setup, setup.settings, task, dossier
        self.guard, self.log = LeakGuard(setup, dossier.claim), SourceLog(dossier)
        self.quality = SourceQuality(source_priors.given(setup, dossier.blueprint), not self.settings.search.sourcing)
        self.evidence: list[Evidence] = []
        self.checks: list[Check] = []
        """Those that are answered without a report."""
        self.queries: list[str] = []
        self.links: list[Link] = []
        """Those that have been offered, in the order of their numbers. Nothing else can be opened."""
        self.links_left = self.settings.search.links
        self._comparisons_left = self.settings.media.candidates
        self._open: dict[int, OpenPage] = {}
        self.pages: list[Hit] = []
        """Every page of this check, in the order of their numbers."""
        quoted = (Hit(url=x.url, title=x.title, published=x.published) for x in dossier.evidence if x.url)
        self._numbers: dict[str, int] = {}
        for hit in (*dossier.pages, *quoted):
            self._list(hit)

    def number(self, url: str) -> int | None:
        return self._numbers.get(urls.exact(url))

    def opened(self, url: str) -> OpenPage | None:
        return self._open.get(self.number(url) or 0)

    @property
    def open_pages(self) -> list[OpenPage]:
        return list(self._open.values())

    def admit(self, document: Document) -> OpenPage:
        page = document.page
        snippet = page.text if document.kind == "snippet" else ""
        hit = Hit(url=page.url, title=page.title, published=page.published, snippet=snippet, stored=document.stored)
        number = self._list(hit)
        return self._open.setdefault(number, OpenPage(number, document))

    async def page(self, ctx: Context, number: int) -> OpenPage:
        """A page of an earlier task is read from the record again."""
        if number not in self._open:
            if not 0 < number <= len(self.pages):
                raise Mistake(f"There is no page {number}. {self._range(len(self.pages))}")
            hit = self.pages[number - 1]
            if not (found := await fetching.gather(ctx, self.settings, [hit], self.guard, self.log, patient=True)):
                raise Mistake(f"Page {number} can no longer be read.")
            self.admit(found[0])
        return self._open[number]

    def link(self, number: int) -> Link:
        if not 0 < number <= len(self.links):
            raise Mistake(f"There is no link {number}. {self._range(len(self.links))}")
        return self.links[number - 1]

    def offer(self, link: Link, page: OpenPage) -> int | None:
        """The link's number, unless it leads to what is known or kept out."""
        link = replace(link, url=self.log.known_as(link.url))
        if not self.links_left or self.log.settled(link.url):
            return None
        if reason := self.guard.address(link.url):
            self.log.mark(link.url, "blocked", reason)
            return None
        self.log.mark(link.url, "skipped", f"linked from {page.document.page.url}, and not followed")
        known = [urls.exact(x.url) for x in self.links]
        if (key := urls.exact(link.url)) in known:
            return known.index(key) + 1
        self.links.append(link)
        return len(self.links)

    async def compare_picture(self, ctx: Context, page: OpenPage) -> None:
        if self.dossier.media and page.picture is None and self._comparisons_left:
            page.picture = await comparison.compare(ctx, self.settings, page.document, self.guard, self.log)
            self._comparisons_left -= page.picture.likeness != "not compared"

    def is_struck(self, item: Evidence) -> bool:
        return any(ledger.is_struck(self.dossier.struck, item.url, line) for line in item.quote.split("\n"))

    def keep(self, item: Evidence) -> str:
        """The id that it will have in the dossier."""
        if self.is_struck(item):
            raise Mistake("Nothing was kept: our editor has struck that. Do not rely on it.")
        for held in (*self.dossier.evidence, *self.evidence):
            if (held.url, held.quote, held.lacks) == (item.url, item.quote, item.lacks):
                return held.id
        self.evidence.append(replace(item, id=f"E{self.dossier.numbered + len(self.evidence) + 1}"))
        return self.evidence[-1].id

    def findings(self) -> Findings:
        pages = tuple(self.pages[len(self.dossier.pages) :])
        found = self.log.findings(self.evidence, self.guard)
        return replace(found, checks=tuple(self.checks), pages=pages, queries=tuple(self.queries))

    def _list(self, hit: Hit) -> int:
        number = self._numbers.setdefault(urls.exact(hit.url), len(self.pages) + 1)
        if number > len(self.pages):
            self.pages.append(hit)
        return number

    @staticmethod
    def _range(count: int) -> str:
        return f"They are numbered 1 to {count}." if count else "None has been offered."
