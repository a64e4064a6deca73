"""The search agent's local reasoner. Its policy: search by rule, cite what the encoders rank first, open links."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from factwright_actors.common import ledger
from factwright_actors.search import links, query_rules, ranking, source_priors
from factwright_actors.search.reasoner import Move
from factwright_actors.search.tools.cite import Cite
from factwright_actors.search.tools.open_link import Open
from factwright_actors.search.tools.outputs import Found, Output
from factwright_actors.search.tools.search import Reach, Search
from factwright_actors.search.workspace import OpenPage, Workspace
from factwright_actors.weighing import reading, voices
from factwright_core import text
from factwright_core.domain.pages import Link
from factwright_core.domain.results import Evidence
from factwright_core.runtime.context import Context

_HOPS = 2
"""How many links deep it goes: from a retelling to the report, and from there to the record."""
_LINKS_OFFERED = 8
_QUOTES_PER_PAGE = 3
_OFF_TOPIC = 0.001
_ON_TOPIC = 0.3
_DENIES = 0.5


class _Scored(Cite, frozen=True, kw_only=True):
    passage: Evidence

    def annotated(self, item: Evidence) -> Evidence:
        return self.passage


class LocalSearcher:
    def __init__(self, work: Workspace) -> None:
        self._work, self._claim, self._hops = work, work.dossier.claim, 0
        self._asked: tuple[str, ...] = ()
        self._statements = ranking.statements_of(self._claim)
        self.reach = Reach(pages_each=work.settings.search.pages, literal=work.task.question is not None)

    async def begin(self, ctx: Context) -> list[Search]:
        work, claim = self._work, self._claim
        if work.task.supplied:
            return []
        if question := work.task.question:  # it may be about "the bridge", which only the claim names
            self._asked = tuple(
                map(query_rules.shortened, (question.description, f"{question.description} {claim.text}"))
            )
            return list(map(Search, dict.fromkeys(self._asked)))
        searches = await self._by_rule(ctx) if work.settings.search.sourcing else [query_rules.verbatim(claim)]
        if len(self._statements) > 1 and not work.dossier.queries:
            searches = list(dict.fromkeys([*searches, *(Search(query_rules.shortened(x)) for x in self._statements)]))
        self._asked = tuple(x.words for x in searches)
        return searches

    async def move(self, ctx: Context, outputs: Sequence[Output], last: bool) -> Move | None:
        work, pages = self._work, [x.page for x in outputs if isinstance(x, Found)]
        documents = [page.document for page in pages]
        limit, by_url = work.settings.ranking.scored, {page.document.page.url: page for page in pages}
        scored = await ranking.for_claim(ctx, documents, self._statements, self._asked, work.quality, limit)
        if not (best := await self._best(ctx, scored)):
            return None
        best += await ranking.with_bearing(ctx, self._last_words(best, by_url), self._statements)
        passages = await self._read(ctx, [by_url[x.url or ""].document.with_context(x) for x in best])
        cites = [_cite(by_url[x.url or ""], x) for x in passages]
        quoted = [(page, own) for page, own in zip(pages, scored, strict=True) if page.shown]
        return Move(cite=cites, open=[] if last or self._hops == _HOPS or work.task.supplied else self._links(quoted))

    def unfinished(self) -> list[Cite]:
        return []

    async def _by_rule(self, ctx: Context) -> list[Search]:
        """The first round has the claim's own words, and an English query."""
        work, claim, most = self._work, self._claim, self._work.settings.search.queries
        if work.dossier.queries:
            searches = query_rules.second_round(work.dossier)[:most]
        else:
            likely = await source_priors.to_search(ctx, work.setup, work.dossier)
            searches = [query_rules.verbatim(claim), *query_rules.first_round(work.dossier, likely.domains)[:most]]
            searches += [query_rules.for_english(claim)] if (claim.language or "en") != "en" else []
        searches += [query_rules.against(claim)] if work.task.counterevidence else []
        # A likely site is a guess, so it is searched as well as everywhere and not in its place.
        return list(dict.fromkeys(x for search in searches for x in (replace(search, site=""), search)))

    async def _best(self, ctx: Context, scored: Sequence[Sequence[Evidence]]) -> list[Evidence]:
        """The passages that would get into the dossier, without those that the reranker finds off the topic."""
        work, limits = self._work, self._work.settings.search
        held = [item for item in (*work.dossier.evidence, *work.evidence) if item.media is None]
        offered = [item for page in scored for item in page[: max(_QUOTES_PER_PAGE, len(self._statements))]]
        passages = [item for item in offered if not work.is_struck(item)]
        if not work.task.supplied:  # what a person gives competes with nothing
            contenders = ledger.best_first([*held, *self._originals(passages, held)])
            winners = contenders[: max(limits.evidence, limits.passages)]
            passages = [item for item in winners if item not in held][: limits.passages]
        passages = await ranking.with_bearing(ctx, passages, self._statements)
        return [item for item in passages if (item.bearing or 0) >= _OFF_TOPIC]

    def _last_words(self, best: Sequence[Evidence], pages: Mapping[str, OpenPage]) -> list[Evidence]:
        """From each page about the claim, the line that rates or retracts it. "Update: this was a hoax" has none of
        the claim's words, so no ranking finds it."""
        found = []
        for url, lead in {x.url or "": x for x in reversed(best) if (x.bearing or 0) >= _ON_TOPIC}.items():
            document = pages[url].document
            lines = list(document.layout.lines.values())
            rated = [x for x in lines if any(text.has_phrase(x, review.rating) for review in document.page.reviews)]
            denials = {line: voices.of(line, self._claim.text).denies for line in lines}
            line = min(rated, key=len) if rated else max(denials, key=denials.__getitem__)
            if (rated or denials[line] >= _DENIES) and not any((x.url, x.quote) == (url, line) for x in best):
                found.append(document.quoted(line, lead.relevance))
        return found

    def _originals(self, candidates: Sequence[Evidence], held: Sequence[Evidence]) -> list[Evidence]:
        """A story that ten sites carry is one piece of evidence."""
        kept: list[Evidence] = []
        for item in sorted(candidates, key=lambda item: -item.relevance):
            original = next((other for other in (*held, *kept) if text.repeats(item.quote, other.quote)), None)
            if original is None:
                kept.append(item)
            elif item.url and item.kind == "page" and item.url not in (original.url, *(x.url for x in kept)):
                self._work.log.mark(item.url, "read", f"repeats {original.url}")
        return kept

    async def _read(self, ctx: Context, passages: Sequence[Evidence]) -> list[Evidence]:
        """What is held already competes for the encoder's time, and is not read again."""
        work = self._work
        held = [item for item in (*work.dossier.evidence, *work.evidence) if item.readings]
        return (await reading.read(ctx, work.settings, self._claim, [*passages, *held]))[: len(passages)]

    def _links(self, quoted: Sequence[tuple[OpenPage, Sequence[Evidence]]]) -> list[Open]:
        """Those that stand in the best passages and lead to the best sites. One is kept for the next hop."""
        work, self._hops = self._work, self._hops + 1
        worth: list[tuple[float, Link, OpenPage]] = []
        for page, passages in quoted if work.links_left else ():
            own = work.quality.of(page.document.page.url, page.document.page.title)
            for link in links.of(page.document.page):
                anchor = link.text.strip()
                around = next((item for item in passages if anchor and anchor in item.quote), passages[-1])
                # The page's own standing is in its passages' relevance; what counts here is that of the target.
                worth.append((round(around.relevance - own + 2 * work.quality.of(link.url), 3), link, page))
        offered: dict[int, None] = {}
        for _, link, page in sorted(worth, key=lambda entry: -entry[0]):
            if len(offered) < _LINKS_OFFERED and (number := work.offer(link, page)):
                offered[number] = None
        return [Open(number) for number in offered][: max(1, work.links_left - (self._hops < _HOPS))]


def _cite(page: OpenPage, passage: Evidence) -> Cite:
    page.shown.add(number := page.layout.numbers[passage.quote])
    return _Scored(page.number, number, number, passage=passage)
