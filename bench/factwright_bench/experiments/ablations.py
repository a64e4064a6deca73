"""The evidence arms: what a rescoring judge is shown in place of the dossier's own evidence."""

import random
from collections.abc import Sequence

from msgspec.structs import replace

from factwright_bench.gold.findings import Findings, statement
from factwright_core import text
from factwright_core.domain.dossiers import Dossier
from factwright_core.domain.results import Evidence, Notice
from factwright_core.errors import InputError, suggest

ARMS = {
    "all": "Our evidence, unfiltered",
    "gold-matches": "Filtered to gold matches",
    "on-topic": "Without off-topic quotes and stubs",
    "random": "Filtered at random, to as many as match",
    "plus-held": "Plus the gold findings already held",
    "plus-missed": "Plus the gold findings missed",
    "plus-gold": "Plus all gold findings",
    "gold-only": "Gold findings only",
    "none": "No evidence",
}
UPPER_BOUNDS = frozenset(ARMS) - {"all", "on-topic", "none"}
"""Those that consult gold data. `random` does so for its count."""

_ON_TOPIC, _STUB_WORDS = 0.05, 6


def known(arm: str) -> str:
    if arm not in ARMS:
        raise InputError(f"evidence: there is no arm {arm!r}. {suggest(arm, ARMS)}")
    return arm


def ablate(arm: str, dossier: Dossier, findings: Findings) -> Dossier:
    if arm == "all":
        return dossier
    claim, own = dossier.claim, list(dossier.evidence)
    matching = [item for item in own if findings.stated(claim.text, item.quote)]
    drawn = random.Random(claim.id + claim.text).sample(own, len(matching))
    gold = list(zip(_as_evidence(findings, dossier), findings.held(claim.text, own), strict=True))
    evidence = {
        "gold-matches": matching,
        "on-topic": [item for item in own if _on_topic(item)],
        "random": [item for item in own if item in drawn],
        "plus-held": [item for item, held in gold if held] + own,
        "plus-missed": [item for item, held in gold if not held] + own,
        "plus-gold": [item for item, _ in gold] + own,
        "gold-only": [item for item, _ in gold],
        "none": [],
    }[arm]
    notices = []
    if arm in UPPER_BOUNDS:
        notices.append(Notice("upper_bound", f"An upper bound: the {arm} arm chose this evidence with gold data."))
    if arm in UPPER_BOUNDS and not findings.items:
        notices.append(Notice("no_gold_findings", "The claim has no gold findings for the arm to use."))
    return _with_evidence(replace(dossier, numbered=dossier.numbered + len(gold)), evidence, notices)


def _on_topic(item: Evidence) -> bool:
    if item.media:
        return item.match != "unconfirmed"
    return (item.bearing is None or item.bearing >= _ON_TOPIC) and len(text.keywords(item.quote)) >= _STUB_WORDS


def _as_evidence(findings: Findings, dossier: Dossier) -> list[Evidence]:
    """Nothing tells the judge that these are gold. They rank with the best that was found."""
    best = max((item.relevance for item in dossier.evidence), default=1)
    return [
        Evidence(id=f"E{n}", kind="page", url=x.url or f"urn:source:{n}", quote=statement(x), relevance=best)
        for n, x in enumerate(findings.items, dossier.numbered + 1)
    ]


def _with_evidence(dossier: Dossier, evidence: Sequence[Evidence], notices: Sequence[Notice]) -> Dossier:
    """A check that has lost the evidence that settled it is open again. What the researcher wrote and searched for
    goes too, since it would tell the judge what has been taken away."""
    ids = {item.id for item in evidence}
    checks = [
        replace(check, answer="", evidence=left, status=check.status if left or not check.evidence else "unclear")
        for check in dossier.checks
        for left in [tuple(name for name in check.evidence if name in ids)]
    ]
    untold = replace(dossier, reports=(), queries=(), notices=(*dossier.notices, *notices))
    return replace(untold, evidence=tuple(evidence), checks=tuple(checks))
