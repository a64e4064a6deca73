"""How one claim went: its walk through the blueprint, and its spans."""

import shlex
from collections.abc import Iterator, Sequence

import msgspec

from factwright_core.domain.blueprints import Blueprint
from factwright_core.domain.dossiers import State
from factwright_core.domain.guidance import Guidance
from factwright_core.domain.results import Check
from factwright_record.quick_reader import QuickReader
from factwright_record.reader import Row
from factwright_record.store import INHERITED
from factwright_serving.viewer import calls
from factwright_serving.viewer.errors import MissingError, by_name

_EFFECTS = {
    "Complete": ("model", "Ask the model"),
    "Embed": ("encoder", "Embed"),
    "Rerank": ("encoder", "Rerank"),
    "Entail": ("encoder", "Test entailment"),
    "SearchWeb": ("search", "Search"),
    "SearchCorpus": ("search", "Search the corpus"),
    "SearchStill": ("search", "Search by picture"),
    "SearchCorpusMedia": ("search", "Search the corpus by picture"),
    "FetchPage": ("page", "Fetch a page"),
    "ReadCorpus": ("page", "Read a page"),
    "ReadIndexed": ("page", "Read pages"),
    "DownloadMedia": ("media", "Download media"),
    "OpenMedia": ("media", "Open media"),
    "InspectMedia": ("media", "Inspect media"),
    "CompareMedia": ("media", "Compare media"),
    "CompareCorpusMedia": ("media", "Compare a page's pictures"),
    "LocateStill": ("media", "Locate the picture"),
}
"""For each effect, its family and its name in words."""


class Iteration(msgspec.Struct, frozen=True, kw_only=True):
    node: str | None
    """None for the opening, which is iteration 0."""
    next: str | None
    checks: Sequence[Check]
    queries: Sequence[str]
    found: int
    """How many pieces of evidence it added."""
    fork: str
    """The command that goes on from here."""


class Span(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    parent: str | None
    family: str
    title: str
    detail: str
    start: float
    """In seconds since the attempt began."""
    seconds: float
    error: str | None
    reused: bool


class Attempt(msgspec.Struct, frozen=True):
    spans: list[Span]
    inherited: bool


class Trace(msgspec.Struct, frozen=True, kw_only=True):
    blueprint: Blueprint | None
    iterations: list[Iteration]
    attempts: list[Attempt]
    ended: bool
    decisive: str | None
    """The span of the call that the verdict came from, or of the failure that prevented one."""


def trace(record: QuickReader, claim: str, run: str) -> Trace:
    """`run` is how a command should name the folder."""
    if (checked := record.claim(claim)) is None:
        raise MissingError.claim(claim)
    ended = record.result(claim) is not None
    states, attempts = record.states(claim), dict[str, list[Row]]()
    for row in sorted(record.rows(claim), key=lambda row: row.start):
        attempts.setdefault(row.trace_id, []).append(row._replace(error=row.error and by_name(row.error, checked)))
    return Trace(
        blueprint=_blueprint(record, states[-1]) if states else None,
        iterations=list(_iterations(states, run, claim)),
        attempts=[
            Attempt([_span(record, row, rows[0].start) for row in rows], INHERITED in rows[0].attributes)
            for rows in attempts.values()
        ],
        ended=ended,
        decisive=_decisive(record, [*attempts.values()][-1]) if attempts else None,
    )


def _blueprint(record: QuickReader, state: State) -> Blueprint | None:
    if state.blueprint or (guidance := record.meta("guidance", Guidance)) is None:
        return state.blueprint
    return next((x for x in (*guidance.blueprints, guidance.fallback) if x.name == state.dossier.blueprint), None)


def _iterations(states: Sequence[State], run: str, claim: str) -> Iterator[Iteration]:
    for number, state in enumerate(states):
        before, now = states[max(0, number - 1)].dossier, state.dossier
        yield Iteration(
            node=state.visited[-1] if state.visited else None,
            next=state.node,
            checks=now.checks,
            queries=now.queries[len(before.queries) :],
            found=now.numbered - before.numbered,
            fork=shlex.join(["factwright", "fork", run, f"--at={number}", f"--claim={claim}", f"--out={run}-fork"]),
        )


def _span(record: QuickReader, row: Row, origin: int) -> Span:
    source = record.original(row)
    if effect := calls.kind(source):
        family, title = _EFFECTS.get(effect, ("step", effect))
        request = record.plain(source.request) or {}
        detail = next((x for name in ("name", "url", "query", "statement") if type(x := request.get(name)) is str), "")
    else:
        family, title = "step", row.name.removeprefix("invoke_agent ").removeprefix("invoke_workflow ")
        title, detail = title.replace("-", " ").capitalize(), row.attributes.get("factwright.node", "")
    return Span(
        id=row.span_id,
        parent=row.parent_id,
        family=family,
        title=title,
        detail=detail[:200],
        start=(row.start - origin) / 1e9,
        seconds=(row.end - row.start) / 1e9,
        error=row.error,
        reused=source is not row,
    )


def _decisive(record: QuickReader, rows: Sequence[Row]) -> str | None:
    """The local judge may make no call of its own, having the planner's last test of entailment to go by."""
    if any(row.parent_id is None and row.error for row in rows):
        return [row for row in rows if row.error][-1].span_id
    judging = [row for row in rows if row.name == "invoke_agent judge"]
    asking = [row for row in rows if row.attributes.get("gen_ai.prompt.name") == "judge"]
    entailing = [row for row in rows if calls.kind(record.original(row)) == "Entail"]
    return (asking or entailing or judging)[-1].span_id if judging else None
