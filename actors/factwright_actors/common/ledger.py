"""Keeping a dossier: adding what was found, and recording which evidence settled which check."""

import collections
import re
from collections.abc import Iterable

from msgspec.structs import replace

from factwright_core.domain.dossiers import Dossier, Findings
from factwright_core.domain.results import Check, Evidence
from factwright_core.text import urls

ORIGIN = Check(
    id="media_origin",
    description="The picture or video has been traced to its source, and there it shows what the claim says.",
)

_ABOUT_ORIGIN = re.compile(r"(?:^|_)(?:origin|provenance)(?:$|_)")
_SAME_PAGE = 0.05
"""Taken off a quote's relevance for each better one from its page: another source is usually worth more."""


def activate(dossier: Dossier, checks: Iterable[Check]) -> Dossier:
    ledger: dict[str, Check] = {}
    for check in (*dossier.checks, *checks):
        ledger.setdefault(check.id, check)
    return replace(dossier, checks=tuple(ledger.values()))


def add(dossier: Dossier, findings: Findings, limit: int) -> Dossier:
    """Keeps the best `limit` quotes, any that a check rests on, a model chose or a person supplied, and all that the
    media agent found."""
    found = [replace(item, id=f"E{n}") for n, item in enumerate(findings.evidence, dossier.numbered + 1)]
    cited = {name for check in (*dossier.checks, *findings.checks) for name in check.evidence}
    cited |= {item.id for item in (*dossier.evidence, *found) if item.takeaway or item.supplied}
    ranked = best_first([*dossier.evidence, *found])
    surplus = {item.id for item in [x for x in ranked if x.media is None][limit:]} - cited
    sources = {urls.exact(source.url): source for source in (*dossier.sources, *findings.sources)}
    dossier = replace(
        dossier,
        evidence=tuple(item for item in ranked if item.id not in surplus),
        numbered=dossier.numbered + len(found),
        sources=tuple(sources.values()),
        pages=dossier.pages + findings.pages,
        queries=dossier.queries + findings.queries,
        reports=(*dossier.reports, findings.report) if findings.report else dossier.reports,
        notices=tuple(dict.fromkeys(dossier.notices + findings.notices)),
        partial=dossier.partial or findings.partial,
    )
    return settle(dossier, findings.checks)


def best_first(evidence: Iterable[Evidence]) -> list[Evidence]:
    quoted: collections.Counter[str | None] = collections.Counter()
    worth = []
    for item in sorted(evidence, key=lambda item: -item.relevance):
        worth.append((item.relevance - _SAME_PAGE * quoted[item.url], item))
        quoted[item.url] += item.url is not None
    return [item for _, item in sorted(worth, key=lambda pair: -pair[0])]


def settle(dossier: Dossier, verdicts: Iterable[Check]) -> Dossier:
    """A check is closed only by evidence that the dossier holds."""
    held, said = {item.id: item for item in dossier.evidence}, {verdict.id: verdict for verdict in verdicts}

    def updated(check: Check) -> Check:
        if (verdict := said.get(check.id)) is None:
            return check
        cited = [held[name] for name in dict.fromkeys(verdict.evidence) if name in held]
        stands = verdict.open or bool(cited)
        if dossier.media and verdict.status == "supported" and _ABOUT_ORIGIN.search(check.id):
            # That an event happened does not show that this picture is of it.
            stands = any(item.is_copy for item in cited) and not untraced(dossier)
        status = verdict.status if stands else "unclear"
        answer = verdict.answer or (check.answer if status == check.status else "")
        return replace(check, status=status, answer=answer, evidence=tuple(x.id for x in cited))

    return replace(dossier, checks=tuple(map(updated, dossier.checks)))


def untraced(dossier: Dossier) -> list[str]:
    """The names of the claim's files for which no page with a copy is known."""
    traced = {item.media for item in dossier.evidence if item.is_copy}
    return [media.name for media in dossier.media if media.name not in traced]


def is_struck(struck: Iterable[Evidence], url: str | None, line: str) -> bool:
    """Whether this line of the page at `url` is part of what a person has ruled out."""
    return bool(line.strip()) and any(x.url == url and (line in x.quote or x.quote in line) for x in struck)
