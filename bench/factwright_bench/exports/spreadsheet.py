"""Verdicts as CSV. Claims and pages are written by strangers, so no cell may be read as a formula."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Any

from factwright_bench.exports.entries import Entry, Run

_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
_BEFORE_FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@＝＋－＠])""")
"""Where lists are separated by semicolons, a spreadsheet starts a cell at each one, and at each line, quoted or not."""
_LONGEST_CELL = 32_767


def rows(run: Run) -> list[dict[str, Any]]:
    return [_row(run, entry) for entry in run.entries]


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
    }


def as_csv(table: Sequence[dict[str, Any]]) -> str:
    text = io.StringIO()
    lines = [*table[:1], *(row.values() for row in table)]
    csv.writer(text).writerows([inert(x) if isinstance(x, str) else x for x in line] for line in lines)
    return text.getvalue()


def inert(text: str) -> str:
    """`text` with an apostrophe wherever a formula could begin."""
    return _BEFORE_FORMULA.sub("'", _CONTROLS.sub("", text))[:_LONGEST_CELL]
