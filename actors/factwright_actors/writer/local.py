"""The local reasoner's article: the sources' own words, quoted and attributed, with the deciding ones first."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from factwright_actors.common import entailment
from factwright_actors.weighing import reading, statements
from factwright_actors.weighing.assessment import Assessment, assess
from factwright_actors.weighing.votes import Vote
from factwright_actors.writer import framing, page_text, sentences, sources, terms
from factwright_actors.writer.draft import Copy, Standing
from factwright_actors.writer.excerpts import Excerpt
from factwright_actors.writer.page_text import Statement
from factwright_actors.writer.phrases import Phrases
from factwright_actors.writer.sources import Source
from factwright_core import text
from factwright_core.domain.articles import Investigation, Rating, Sentence
from factwright_core.domain.claims import Claim
from factwright_core.domain.dossiers import Dossier
from factwright_core.domain.results import GAP, Evidence, Stance
from factwright_core.runtime.context import Context
from factwright_core.settings import Settings

_SURE, _FAINT = 0.8, 0.1
_LONGEST_QUOTATION, _FROM_A_LONG_ONE = 600, 3
"""Characters, and sentences."""
_FROM_ONE_PAGE = 3
_SIDES: dict[str | None, Stance] = {
    "true": "supports",
    "mostly true": "supports",
    "mostly false": "refutes",
    "false": "refutes",
}


@dataclass(frozen=True)
class Point:
    """What one source adds."""

    source: Source
    said: list[str]
    stance: Stance | None = None


@dataclass(frozen=True)
class LocalWriter:
    claim: Claim
    rating: Rating | None
    phrases: Phrases

    @property
    def _side(self) -> Stance | None:
        return _SIDES.get(self.rating.meaning if self.rating else None)

    def from_run(self, found: Investigation, budget: int) -> Copy:
        """The judge has weighed the evidence already, so it is taken as it stands."""
        by_id = {item.id: item for item in found.evidence}
        chosen = sorted((by_id[name] for name in found.relevant), key=lambda item: not item.is_copy)[:budget]
        points = []
        for source in sources.of_evidence(chosen):
            said = (self._cited(x, source, n) for n, x in enumerate(source.evidence[:_FROM_ONE_PAGE]))
            points.append(Point(source, list(dict.fromkeys(said)), source.evidence[0].stance))
        sums = [f"{(x.takeaway or '').rstrip('.')}: {x.quote}".lstrip(": ") for x in chosen if x.kind == "calculation"]
        parts = {statement.words for statement in statements.of(self.claim)}
        is_partly_open = len(parts) > 1 and any(x.open and x.description in parts for x in found.checks)
        unknown = (
            [self.phrases.partly_open] if is_partly_open and self.rating and self.rating.meaning != "unproven" else []
        )
        unknown += [self.phrases.not_found.format(what=sentences.unstopped(what)) for what in found.not_found]
        sides = {point.stance for point in points} & {"supports", "refutes"}
        standing: Standing = "borne out" if self._side in sides else "contradicted"
        return self._copy(points, standing if self._side and sides else "not testable", sums, unknown)

    async def from_documents(self, ctx: Context, settings: Settings, excerpts: Sequence[Excerpt]) -> Copy:
        used: list[tuple[Excerpt, list[Statement]]] = []
        quoted: list[str] = []
        for excerpt in excerpts:
            if new := [x for x in excerpt.leads if not any(text.repeats(x.in_context, other) for other in quoted)]:
                quoted += [x.in_context for x in new]
                used.append((excerpt, excerpt.with_antecedents(new)))
        evidence = [
            Evidence(
                id=str(n),
                kind="page",
                url=x.document.url,
                quote=" ".join(y.in_context for y in chosen),
                bearing=x.score,
            )
            for n, (x, chosen) in enumerate(used)
        ]
        read = await reading.read(ctx, settings, self.claim, evidence)
        found = assess(Dossier(claim=self.claim, blueprint="", evidence=tuple(read)))
        points = []
        for n, (excerpt, chosen) in enumerate(used):
            source = sources.of_excerpt(excerpt)
            points.append(Point(source, self._passages(chosen, source), self._stance([x.votes[n] for x in found])))
        return self._copy(points, _standing(self.rating, found), [], [])

    def _stance(self, votes: Sequence[Vote]) -> Stance | None:
        """To pass a false claim on is to take its side."""
        if (vote := max(votes, key=lambda vote: vote.strength, default=None)) is None:
            return None
        repeats = vote.stance != "refutes" and vote.support + vote.hearsay >= entailment.DECISIVE
        return "supports" if repeats and self._side == "refutes" else vote.stance

    def _copy(self, points: list[Point], standing: Standing, sums: list[str], unknown: list[str]) -> Copy:
        """The finding and its reason follow the claim. Those who repeat a false claim come before the rest, which
        answers them."""

        def own(*lines: str) -> list[Sentence]:
            return [Sentence(text=self.phrases.sentence(framing.printable(line))) for line in lines if line]

        def paragraph(point: Point) -> list[Sentence]:
            if not point.source.document.url:
                return own(*point.said)
            number = points.index(point) + 1
            return [Sentence(text=x.text, references=(number,), basis="quoted") for x in own(*point.said)]

        deciding = [point for point in points if standing == "borne out" and point.stance == self._side][:1]
        rumours = [point for point in points if self._side == "refutes" and point.stance == "supports"]
        rest = [point for point in points if point not in (*deciding, *rumours)]
        opening = framing.opening(self.claim, self.phrases, [point.source.text for point in points])
        finding = own(framing.finding(self.rating, standing, self.phrases)) if points else []
        lead = [opening, *finding, *itertools.chain(*map(paragraph, deciding))]
        paragraphs = [lead, *map(paragraph, [*rumours, *rest]), own(*sums), own(*unknown)]
        headline = framing.headline(self.claim, self.rating if points else None, standing, self.phrases)
        return Copy(headline, paragraphs, {n: point.source for n, point in enumerate(points, 1)}, standing)

    def _passages(self, chosen: Sequence[Statement], source: Source) -> list[str]:
        """Sentences that follow on from each other make one quotation."""
        runs = [[chosen[0]]]
        for last, statement in itertools.pairwise(chosen):
            if statement.place == last.place + 1 and last.whole and statement.whole and sentences.ended(last.text):
                runs[-1].append(statement)
            else:
                runs.append([statement])
        passages = []
        for n, run in enumerate(runs):
            words = " ".join(statement.text for statement in run)
            question = "" if run[0].whole else run[0].question
            passages.append(self._quoted(source, words, n, question))
        return passages

    def _cited(self, item: Evidence, source: Source, place: int) -> str:
        """Quotation marks go only around what its page says in those words."""
        phrases, name = self.phrases, source.name
        if item.url is None:
            return item.takeaway or item.quote
        if item.lacks:
            return phrases.lacks.format(source=name, what=item.lacks)
        if review := next((x.review for x in item.readings if x.review), None):
            return phrases.reviewed.format(source=name, claim=phrases.quoted(review.claim), rating=review.rating)
        if item.is_copy and not place:
            return phrases.carries.format(
                source=name, when=phrases.on(item.published), quote=phrases.quoted(item.quote)
            )
        words = self._shortened(item)
        if " | " in words:
            return phrases.row.format(source=name, row=text.with_headers(words, item.headers).replace(" | ", "; "))
        return self._quoted(source, words, place)

    def _shortened(self, item: Evidence) -> str:
        lines = sentences.split(item.quote)
        if len(item.quote) <= _LONGEST_QUOTATION:
            return " ".join(lines)
        wanted = terms.of(f"{self.claim.text} {item.takeaway or ''}")
        kept = sorted(terms.cover(wanted, list(map(terms.of, lines)), _FROM_A_LONG_ONE) or [0])
        return " ".join(f"{GAP} " * (n != kept[0] and n - 1 not in kept) + lines[n] for n in kept)

    def _quoted(self, source: Source, words: str, place: int, question: str = "") -> str:
        phrases = self.phrases
        is_post = phrases.language == "en" and sources.platform(source.document.url)
        name = f"a post on {source.name}" if is_post else source.name
        if source.document.published:  # "is the mayor" may have been true then
            name = f"{name} ({phrases.day(source.document.published)})"
        quote = phrases.quoted(page_text.ADDRESS.sub(GAP, words))
        if question:
            asked = phrases.quoted(question)
            return (
                f"To the question {asked}, {name} answers {quote}"
                if phrases.language == "en"
                else f"{name}: {asked} {quote}"
            )
        return (phrases.adds if place and phrases.adds else phrases.says).format(source=name, quote=quote)


def _standing(rating: Rating | None, found: Sequence[Assessment]) -> Standing:
    """NLI can tell true from false, but not either from "mostly"."""
    if rating is None or rating.meaning not in ("true", "false") or not found:
        return "not testable"
    support = min(max((vote.support for vote in x.votes), default=0) for x in found)
    refute = max((vote.against for x in found for vote in x.votes), default=0)
    backing, against = (support, refute) if rating.meaning == "true" else (refute, support)
    if backing >= entailment.DECISIVE:
        return "borne out"
    return "contradicted" if against >= _SURE and backing < _FAINT else "open"
