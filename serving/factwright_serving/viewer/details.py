"""One claim: its result or what is known so far, its gold data, its article and its stored pages."""

import datetime
import itertools
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from factwright_bench.gold.findings import statement
from factwright_bench.scoring import diagnosis, scored_run
from factwright_bench.scoring.cases import Case, page_key
from factwright_bench.scoring.diagnosis import Stage
from factwright_bench.scoring.marks import Fate, Marks
from factwright_core.domain import articles
from factwright_core.domain.claims import Claim
from factwright_core.domain.dossiers import Dossier
from factwright_core.domain.labels import Scheme
from factwright_core.domain.results import Evidence, Result
from factwright_core.errors import UNDECODABLE, InputError, refuse_newer
from factwright_core.messages import wire
from factwright_core.messages.retrieval import Fetched
from factwright_formats.articles import pages, publishing
from factwright_formats.gold_file import Finding, read_gold
from factwright_formats.json_lines import by_id
from factwright_record.quick_reader import QuickReader
from factwright_serving.viewer import calls, pictures, table
from factwright_serving.viewer.errors import MissingError, by_name


class GoldSource(msgspec.Struct, frozen=True):
    url: str
    fate: Fate | Literal["pending"]
    reason: str


class Gold(msgspec.Struct, frozen=True, kw_only=True):
    label: str | None
    stage: Stage | None
    """The one most likely at fault, if the verdict is wrong."""
    sources: list[GoldSource]
    findings: list[tuple[Finding, bool | None]]
    """Each with whether the judge saw it, once the claim has ended."""
    evidence: list[str]
    """The ids of the evidence that no agent found: findings that an evidence arm has put before the judge."""


class Written(msgspec.Struct, frozen=True):
    article: articles.Article
    markdown: str


class Detail(msgspec.Struct, frozen=True, kw_only=True):
    claim: Claim
    outcome: table.Outcome
    result: Result
    """Without a verdict, it holds what the investigation had found."""
    scheme: Scheme
    upper_bound: str | None
    gold: Gold
    media: list[pictures.MediaHistory]
    written: Written | None


class Part(msgspec.Struct, frozen=True, omit_defaults=True):
    text: str
    evidence: tuple[str, ...] = ()
    """The ids of the quotes that it belongs to."""


class StoredPage(msgspec.Struct, frozen=True, kw_only=True):
    parts: list[Part]
    archived: datetime.date | None


def detail(record: QuickReader, key: str) -> Detail:
    run = scored_run.read(record, [key])
    if not run.cases:
        raise MissingError.claim(key)
    (case,), dossier = run.cases, record.dossier(key)
    result = _so_far(case.claim, case.result, dossier)
    return Detail(
        claim=replace(case.claim, media=tuple(by_name(source, case.claim) for source in case.claim.media)),
        outcome=table.outcome(case),
        result=replace(result, error=result.error and by_name(result.error, case.claim)),
        scheme=run.scheme,
        upper_bound=run.upper_bound,
        gold=_gold(record, case, _put_before_judge(record, case, result.evidence) if run.upper_bound else []),
        media=pictures.histories(record, key, dossier.media if dossier else (), result.evidence),
        written=_written(record.path / publishing.IN_A_RUN / publishing.LINES, key),
    )


def stored_page(record: QuickReader, key: str, url: str) -> StoredPage:
    """Of the copies that the claim read, the one with most of its quotes: a live page may give way to an archive's."""
    if (claim := record.claim(key)) is None:
        raise MissingError.claim(key)
    dossier = record.dossier(key)
    quotes = [x for x in _so_far(claim, record.result(key), dossier).evidence if x.url == url]
    supplied = [wire.decode(record.blob(own.digest), Fetched)] if dossier and (own := dossier.supplied_at(url)) else []
    copies = [
        StoredPage(parts=highlighted(fetched.page.text, quotes), archived=fetched.archived)
        for fetched in (*calls.copies(record, key, url), *supplied)
        if fetched.page
    ]
    if not copies:
        raise MissingError("The record holds no copy of this page. A rescored run leaves its pages with its parent.")
    return max(reversed(copies), key=lambda copy: len({name for part in copy.parts for name in part.evidence}))


def highlighted(text: str, quotes: Sequence[Evidence]) -> list[Part]:
    """`text` in parts, cut wherever a quote starts or ends. Quotes may overlap, and differ in their white space."""
    found = {x.id: re.search(r"\s+".join(map(re.escape, x.quote.split())), text) for x in quotes if x.quote.strip()}
    spans = {name: match.span() for name, match in found.items() if match}
    cuts = sorted({0, len(text), *itertools.chain(*spans.values())})
    return [
        Part(text[start:end], tuple(name for name, span in spans.items() if span[0] <= start < span[1]))
        for start, end in itertools.pairwise(cuts)
    ]


def _so_far(claim: Claim, result: Result | None, dossier: Dossier | None) -> Result:
    result = result or Result(id=claim.id, claim=claim.text, status="partial", reasoner="")
    if result.verdict or dossier is None:
        return result
    return replace(result, **{name: getattr(dossier, name) for name in ("blueprint", "checks", "evidence", "sources")})


def _put_before_judge(record: QuickReader, case: Case, evidence: Sequence[Evidence]) -> list[str]:
    """The ids of the evidence that is a gold finding, and that the investigation did not end with."""
    found = {(x.id, x.quote) for state in record.states(case.claim.id)[-1:] for x in state.dossier.evidence}
    findings = set(map(statement, case.findings.items))
    return [x.id for x in evidence if x.quote in findings and (x.id, x.quote) not in found]


def _gold(record: QuickReader, case: Case, evidence: list[str]) -> Gold:
    stated, marks = read_gold(record.path / scored_run.GOLD, [case.claim.id]), Marks.of(case)
    spellings = {page_key(url, case.result): url for one in stated for url in one.evidence}
    reasons = {page_key(x.url, case.result): x.reason for x in case.result.sources} if case.result else {}
    return Gold(
        label=case.truth.name if case.truth else None,
        stage=diagnosis.stage(marks) if case.result and case.right is False else None,
        sources=[
            GoldSource(spellings.get(page, page), fate if case.result else "pending", reasons.get(page, ""))
            for page, fate in zip(case.sources, marks.fates, strict=True)
        ],
        findings=[(x, held if case.result else None) for x, held in zip(case.findings.items, case.held, strict=True)],
        evidence=evidence,
    )


def _written(path: Path, key: str) -> Written | None:
    def decode(line: bytes, number: int) -> articles.Article:
        try:
            fields = msgspec.json.decode(line, type=dict[str, object])
            refuse_newer(path, fields.get("format"), articles.FORMAT)
            return msgspec.convert(fields, articles.Article)
        except UNDECODABLE as error:
            raise InputError(f"{path}, line {number}: {error}. Delete it, and repeat `factwright write`.") from None

    with by_id(path, decode, [key]) as found:
        return Written(article, pages.markdown(article)) if (article := found.get(key)) else None
