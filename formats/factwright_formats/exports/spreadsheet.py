"""Verdicts as CSV. Claims and pages are written by strangers, so no cell may be read as a formula."""

from collections.abc import Iterable, Iterator
from typing import Any

from factwright_formats.exports.entries import Entry, Run
from factwright_formats.tables import csv_line


def rows(run: Run) -> Iterator[dict[str, Any]]:
    return (_row(run, entry) for entry in run.entries())


def _row(run: Run, entry: Entry) -> dict[str, Any]:
    claim, result, verdict = entry.claim, entry.result, entry.verdict
    return {
        "id": entry.id,
        "claim": claim.text,
        "date": claim.date and claim.date.isoformat(),
        "claimant": claim.claimant,
        "status": result.status if result else "pending",
        "upper_bound": run.upper_bound,
        "label": verdict and verdict.label,
        "score": verdict and verdict.score,
        **{f"p({label.name})": verdict and verdict.probabilities.get(label.name, 0) for label in run.scheme.labels},
        "rationale": verdict and verdict.rationale,
        "sources": "\n".join(f"[{item.id}] {item.url}" for item in entry.evidence if item.url),
        "notices": " ".join(notice.code for notice in result.notices) if result else "",
        **{name: getattr(result, name, None) for name in ("blueprint", "reasoner", "judge", "error")},
        **{f"editor_{name}": getattr(result and result.rating, name, None) for name in ("label", "note", "author")},
    }


def as_csv(table: Iterable[dict[str, Any]]) -> Iterator[str]:
    for number, row in enumerate(table):
        if not number:
            yield csv_line(row.keys())
        yield csv_line(row.values())
