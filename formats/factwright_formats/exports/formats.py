"""The formats, and what each does about a claim without a verdict."""

import functools
import json
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from factwright_core.errors import InputError
from factwright_formats.exports import claim_review, spreadsheet, submissions
from factwright_formats.exports.entries import Run
from factwright_record.reader import RunReader

Items = Iterator[dict[str, Any]]

_LEFT_OUT = "left out"
_PLACE_KEPT = f"kept in place, as {submissions.NO_VERDICT!r} with no evidence"


def as_json(items: Items) -> Iterator[str]:
    """In ASCII, for scorers that name no encoding; without `<`, so that it can stand in a page's script element."""
    before = "["
    for item in items:
        yield f"{before}\n" + textwrap.indent(json.dumps(item, indent=2), "  ").replace("<", r"\u003c")
        before = ","
    yield "[]\n" if before == "[" else "\n]\n"


@dataclass(frozen=True)
class _Format:
    build: Callable[[Run], Items]
    unjudged: str
    render: Callable[[Items], Iterator[str]] = as_json
    encoding: str = "utf-8"
    marks_upper_bounds: bool = False


FORMATS = {
    "veritas": _Format(submissions.veritas, _LEFT_OUT),
    "veritas-score": _Format(functools.partial(submissions.veritas, continuous=True), _LEFT_OUT),
    "averitec": _Format(submissions.averitec, _PLACE_KEPT),
    "averitec-eval": _Format(submissions.averitec_eval, _PLACE_KEPT),
    "averimatec": _Format(submissions.averimatec, _PLACE_KEPT),
    "claimreview": _Format(claim_review.reviews, _LEFT_OUT),
    # Excel reads UTF-8 only after a byte-order mark.
    "csv": _Format(spreadsheet.rows, "listed without a label", spreadsheet.as_csv, "utf-8-sig", True),
}


@dataclass(frozen=True, kw_only=True)
class Document:
    """Its items, or its text in pieces, are made as they are read."""

    items: Callable[[], Items]
    text: Callable[[], Iterator[str]]
    claims: int
    """How many items it has."""
    encoding: str
    """For a file."""
    failed: int
    pending: int
    warnings: tuple[str, ...]


def export(folder: Path, name: str) -> Document:
    """The run at `folder` in the format `name`. Starts no Ray and loads no model."""
    chosen = FORMATS[name]
    with RunReader(folder) as record:
        run = Run(record)
        (failed, pending), count, upper_bound = run.unjudged(), len(run.ids), run.upper_bound
    warnings = []
    if upper_bound:
        reason = f"{folder} is an upper bound: its evidence arm, {upper_bound}, consulted gold data."
        if not chosen.marks_upper_bounds:
            raise InputError(f"{reason} It cannot be submitted or published. Export its parent run, or use csv.")
        warnings.append(reason)
    if failed or pending:
        warnings.append(
            f"Of {count:,} claims, {failed:,} failed and {pending:,} are pending. "
            f"They are {chosen.unjudged}. Repeat the run's command to check them."
        )

    def items() -> Items:
        with RunReader(folder) as record:
            yield from chosen.build(Run(record))

    return Document(
        items=items,
        text=lambda: chosen.render(items()),
        claims=count - (failed + pending) * (chosen.unjudged == _LEFT_OUT),
        encoding=chosen.encoding,
        failed=failed,
        pending=pending,
        warnings=tuple(warnings),
    )
