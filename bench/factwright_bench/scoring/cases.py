"""A claim's result beside its gold data: what every measure is taken from."""

import functools
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

from factwright_bench.gold.findings import Findings
from factwright_core.domain.claims import Claim
from factwright_core.domain.features import FEATURES
from factwright_core.domain.labels import Label, Scheme
from factwright_core.domain.results import Outcome, Result
from factwright_core.errors import InputError
from factwright_core.text import archive_links, urls
from factwright_formats.exports.entries import ClaimAndResult
from factwright_formats.gold_file import Gold


@dataclass(frozen=True, kw_only=True)
class Case(ClaimAndResult):
    gold: Gold | None = None
    truth: Label | None = None
    target: float | None = None
    """The gold score, or failing that the gold label's value."""
    given: Label | None = None
    sources: Sequence[str] = ()
    """The gold sources, as `page_key` names them."""
    findings: Findings = field(default_factory=Findings)
    pipeline: str | None = None
    """The version that gave its verdict."""

    @property
    def right(self) -> bool | None:
        return self.truth == self.given if self.truth else None

    @functools.cached_property
    def pages(self) -> list[str]:
        """Those that the judge saw, best first."""
        quoted = dict.fromkeys(item.url for item in self.evidence if item.url)
        return list(dict.fromkeys(page_key(url, self.result) for url in quoted))

    @functools.cached_property
    def outcomes(self) -> dict[str, Outcome]:
        """What became of every page that was considered; of several versions or copies, the one that came furthest."""
        sources = sorted(self.result.sources if self.result else (), key=lambda x: get_args(Outcome).index(x.outcome))
        return {page_key(x.url, self.result): x.outcome for x in sources}

    @functools.cached_property
    def held(self) -> list[bool]:
        """For each gold finding, whether the judge saw it."""
        return self.findings.held(self.claim.text, self.evidence)

    @property
    def groups(self) -> dict[str, str]:
        modality = "video" if FEATURES["has_video"](self.claim) else "picture" if self.claim.media else "text"
        blueprint = self.result and self.result.blueprint
        return {"blueprint": blueprint or "none", "language": self.claim.language or "unknown", "modality": modality}


@dataclass(frozen=True, kw_only=True)
class Run:
    name: str = ""
    scheme: Scheme
    cases: Iterable[Case]
    """Those of a whole run are read from its folder each time that they are gone through."""
    upper_bound: str | None = None
    """The evidence arm that consulted gold data, if one did."""
    identity: dict[str, Any] = field(default_factory=dict)
    prompts: Mapping[str, str] = field(default_factory=dict)
    """Those that the user had edited."""


def cases(
    claims: Sequence[Claim],
    results: Sequence[Result],
    gold: Sequence[Gold],
    scheme: Scheme,
    reachable: Container[str] | None = None,
) -> list[Case]:
    """One for each claim."""
    ended, known = {result.id: result for result in results}, {one.id: one for one in gold}
    return [case(claim, ended.get(claim.id), known.get(claim.id), scheme, reachable=reachable) for claim in claims]


def case(
    claim: Claim,
    result: Result | None,
    gold: Gold | None,
    scheme: Scheme,
    *,
    findings: Findings | None = None,
    pipeline: str | None = None,
    reachable: Container[str] | None = None,
) -> Case:
    """When `reachable` is given, only gold sources whose canonical URL it holds are counted."""
    gold = gold or Gold(id=claim.id)
    truth = _label(gold.label, gold.id, scheme) if gold.label else None
    counted = [url for url in gold.evidence if reachable is None or urls.canonical(url) in reachable]
    return Case(
        claim=claim,
        result=result,
        gold=gold,
        truth=truth,
        target=gold.score if gold.score is not None else truth.value if truth else None,
        given=scheme.find(result.verdict.label) if result and result.verdict else None,
        sources=list(dict.fromkeys(page_key(url, result) for url in counted)),
        findings=findings or Findings.of(gold, claim.text),
        pipeline=pipeline,
    )


def page_key(url: str, result: Result | None) -> str:
    """The canonical URL. For an archive's short link it is the original's, if the claim's check has learned that."""
    if not (link := archive_links.short_link(url)):
        return urls.canonical(url)
    sources = result.sources if result else ()
    originals = (x.original for x in sources if x.original and archive_links.short_link(x.url) == link)
    return urls.canonical(next(originals, archive_links.standard(url)))


def _label(name: str, claim: str, scheme: Scheme) -> Label:
    if label := scheme.find(name):
        return label
    raise InputError(
        f"claim {claim}: the gold label {name!r} is not in the {scheme.name} scheme. "
        "Give the scheme of the gold labels with --labels."
    )
