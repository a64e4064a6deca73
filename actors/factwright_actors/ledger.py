"""Keeping a dossier: adding what was found, and recording which evidence settled which check."""

import collections
from collections.abc import Iterable

from msgspec.structs import replace

from factwright_core import urls
from factwright_core.dossiers import Dossier, Findings
from factwright_core.results import Check, Evidence

_SAME_PAGE = 0.05
"""Taken off a quote's relevance for each better one from its page: another source is usually worth more."""


def activate(dossier: Dossier, checks: Iterable[Check]) -> Dossier:
    known = {check.id for check in dossier.checks}
    return replace(dossier, checks=dossier.checks + tuple(x for x in checks if x.id not in known))


def add(dossier: Dossier, findings: Findings, limit: int) -> Dossier:
    """Keeps the best `limit` pieces of evidence, and any that a check rests on."""
    found = [replace(item, id=f"E{n}") for n, item in enumerate(findings.evidence, dossier.numbered + 1)]
    cited = {name for check in dossier.checks for name in check.evidence}
    ranked = best_first([*dossier.evidence, *found])
    sources = {urls.canonical(source.url): source for source in (*dossier.sources, *findings.sources)}
    return replace(
        dossier,
        evidence=tuple(item for rank, item in enumerate(ranked) if rank < limit or item.id in cited),
        numbered=dossier.numbered + len(found),
        sources=tuple(sources.values()),
        queries=dossier.queries + findings.queries,
        notices=tuple(dict.fromkeys(dossier.notices + findings.notices)),
        partial=dossier.partial or findings.partial,
    )


def best_first(evidence: Iterable[Evidence]) -> list[Evidence]:
    quoted: collections.Counter[str | None] = collections.Counter()
    worth = []
    for item in sorted(evidence, key=lambda item: -item.relevance):
        worth.append((item.relevance - _SAME_PAGE * quoted[item.url], item))
        quoted[item.url] += item.url is not None
    return [item for _, item in sorted(worth, key=lambda pair: -pair[0])]


def settle(dossier: Dossier, verdicts: Iterable[Check]) -> Dossier:
    """A check is closed only by evidence that the dossier holds."""
    held, said = {item.id for item in dossier.evidence}, {verdict.id: verdict for verdict in verdicts}

    def updated(check: Check) -> Check:
        if (verdict := said.get(check.id)) is None:
            return check
        cited = tuple(name for name in dict.fromkeys(verdict.evidence) if name in held)
        return replace(check, status=verdict.status if cited or verdict.open else "unclear", evidence=cited)

    return replace(dossier, checks=tuple(map(updated, dossier.checks)))
