"""How the tools' outputs read to a language model."""

from collections.abc import Sequence

from factwright_actors.common import rendering
from factwright_actors.search import excerpts, links
from factwright_actors.search.layout import runs
from factwright_actors.search.tools.outputs import Excerpt, Found, Output, Remark
from factwright_actors.search.workspace import OpenPage, Workspace
from factwright_core.runtime.context import Context
from factwright_core.text import urls

_PICTURES_COMPARED = 3
_LINKS_OF_A_RESULT, _LINKS_OF_A_READING = 3, 10
_HEADINGS = 60


class Display:
    def __init__(self, work: Workspace) -> None:
        self._work = work
        self._outlined: set[int] = set()
        self.best: dict[OpenPage, range] = {}
        """For each page that has been found, the lines that fitted best."""

    async def blocks(self, ctx: Context, outputs: Sequence[Output]) -> list[str]:
        """One block of text for each output, the most useful first. Their lines count as shown from here on."""
        found = [x for x in outputs if isinstance(x, Found)]
        for result in found[:_PICTURES_COMPARED]:
            await self._work.compare_picture(ctx, result.page)
        fitting = await self._fitting(ctx, found)
        remarks = [x.text for x in outputs if isinstance(x, Remark)]
        blocks = [rendering.bullets(remarks)] if remarks else []
        readings = [x for x in outputs if isinstance(x, Excerpt)]
        for page in dict.fromkeys(x.page for x in readings):
            own = [x for x in readings if x.page is page]
            block = self._page(page, {n for x in own for n in x.lines}, _LINKS_OF_A_READING)
            blocks.append(block + self._outline(page) if any(x.outline for x in own) else block)
        known = [str(page.number) for page, lines in fitting.items() if lines <= page.shown]
        for page, lines in fitting.items():
            if new := {n for run in runs(sorted(lines)) if not page.shown.issuperset(run) for n in run}:
                blocks.append(self._page(page, new, _LINKS_OF_A_RESULT))
        return [*blocks, *([f"Found again, with nothing new to show: page {', '.join(known)}."] if known else [])]

    async def _fitting(self, ctx: Context, found: Sequence[Found]) -> dict[OpenPage, set[int]]:
        """All of a short page, and of a long one the places that best fit the queries that found it."""
        settings, (first, second) = self._work.settings, excerpts.RESULT_ROOMS
        long = [(x.page, x.queries) for x in found if x.page.layout.size(x.page.layout.lines) > settings.search.whole]
        best = await excerpts.best_lines(ctx, long, settings.ranking.scored)
        ranked = {page: lines for (page, _), lines in zip(long, best, strict=True)}
        fitting = {}
        for page in (x.page for x in found if x.page.layout.lines):
            layout = page.layout
            if lines := ranked.get(page):
                fitting[page] = excerpts.surroundings(layout, lines, [max(first, settings.search.whole // 2), second])
                self.best.setdefault(page, range(lines[0], lines[0] + 1))
            else:
                fitting[page] = set(layout.lines)
                self.best.setdefault(page, excerpts.opening(layout, range(1, len(layout.lines) + 1), first))
        return fitting

    def _page(self, page: OpenPage, lines: set[int], most_links: int) -> str:
        source, layout = page.document.page, page.layout
        likeness = page.picture.likeness if page.picture else "not compared"
        page.shown |= lines
        block = rendering.fence(
            "page",
            body := layout.numbered(lines),
            number=page.number,
            address=urls.canonical(source.url)[:80],
            title=source.title[:120],
            published=source.published,
            showing="all that we have" if len(lines) == len(layout.lines) else f"part of {len(layout.lines)} lines",
            caution="a search snippet; the page could not be read" if page.document.kind == "snippet" else None,
            supplied_by=page.document.supplied and rendering.SUPPLIER,
            not_read=source.unread or None,
            its_picture=rendering.LIKENESS[likeness] if self._work.dossier.media else None,
        )
        offered: dict[int, str] = {}
        for link in links.within(source, body):
            if len(offered) < most_links and (number := self._work.offer(link, page)):
                offered[number] = f"link {number}: {link.text[:80]} ({urls.canonical(link.url)[:80]})"
        return f"{block}\n{rendering.fence('links', chr(10).join(offered.values()))}" if offered else block

    def _outline(self, page: OpenPage) -> str:
        """Once a page: the sections and tables that have not been shown whole."""
        if page.number in self._outlined:
            return ""
        layout = page.layout
        spans = [
            (layout.extent(n), layout.lines[n][:70])
            for n in sorted(layout.headings, key=layout.headings.__getitem__)[:_HEADINGS]
        ]
        tables = [(rows, f"table of {layout.lines[rows.start][:70]}") for rows in layout.tables]
        unseen = [(lines, name) for lines, name in (*tables, *spans) if not page.shown.issuperset(lines)][:_HEADINGS]
        if not unseen:
            return ""
        self._outlined.add(page.number)
        entries = (f"L{lines[0]}-L{lines[-1]} {name}" for lines, name in sorted(unseen, key=lambda x: x[0].start))
        return "\n" + rendering.fence("outline", "; ".join(entries), of_page=page.number)
