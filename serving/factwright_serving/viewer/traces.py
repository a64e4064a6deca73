"""How one claim went: its walk through the blueprint, and its spans."""

import shlex
from collections.abc import Iterator, Sequence

import msgspec

from factwright_core.domain.blueprints import Blueprint
from factwright_core.domain.dossiers import State
from factwright_core.domain.guidance import Guidance
from factwright_core.domain.results import Check
from factwright_core.messages import wire
from factwright_record.quick_reader import QuickReader
from factwright_record.reader import Row
from factwright_record.store import INHERITED
from factwright_serving.viewer import calls, deciding_call, tool_uses
from factwright_serving.viewer.errors import MissingError, by_name

_EFFECTS = {
    "Complete": ("model", "Ask the model"),
    "Embed": ("encoder", "Embed"),
    "Rerank": ("encoder", "Rerank"),
    "Entail": ("encoder", "Test entailment"),
    "SearchWeb": ("search", "Search"),
    "SearchOwn": ("search", "Search with your own function"),
    "JudgeOwn": ("step", "Judge with your own function"),
    "SearchCorpus": ("search", "Search the corpus"),
    "SearchStill": ("search", "Search by picture"),
    "SearchCorpusMedia": ("search", "Search the corpus by picture"),
    "FetchPage": ("page", "Fetch a page"),
    "ReadCorpus": ("page", "Read a page"),
    "ReadFile": ("page", "Read a file"),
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
    turns: list[tool_uses.Turn]
    deciding: deciding_call.Deciding | None


def trace(record: QuickReader, claim: str, run: str) -> Trace:
    """`run` is how a command should name the folder."""
    if (checked := record.claim(claim)) is None:
        raise MissingError.claim(claim)
    result, states, attempts = record.result(claim), record.states(claim), dict[str, list[Row]]()
    for row in (ordered := sorted(record.rows(claim), key=lambda row: row.start)):
        attempts.setdefault(row.trace_id, []).append(row._replace(error=row.error and by_name(row.error, checked)))
    return Trace(
        blueprint=_blueprint(record, states[-1]) if states else None,
        iterations=list(_iterations(states, run, claim, record.fingerprint())),
        attempts=[
            Attempt([_span(record, row, rows[0].start) for row in rows], INHERITED in rows[0].attributes)
            for rows in attempts.values()
        ],
        ended=result is not None,
        turns=tool_uses.turns(record, ordered, record.dossier(claim)),
        deciding=deciding_call.find(record, [*attempts.values()], result),
    )


def _blueprint(record: QuickReader, state: State) -> Blueprint | None:
    if state.blueprint or (guidance := record.meta("guidance", Guidance)) is None:
        return state.blueprint
    return next((x for x in (*guidance.blueprints, guidance.fallback) if x.name == state.dossier.blueprint), None)


def _iterations(states: Sequence[State], run: str, claim: str, fingerprint: str) -> Iterator[Iteration]:
    """Each fork has a folder of its own, even from one of an earlier run that had this name."""
    run, own = f"./{run}" if run.startswith("-") else run, wire.digest(wire.encode((fingerprint, claim)))[:6]
    for number, state in enumerate(states):
        before, now = states[max(0, number - 1)].dossier, state.dossier
        yield Iteration(
            node=state.visited[-1] if state.visited else None,
            next=state.node,
            checks=now.checks,
            queries=now.queries[len(before.queries) :],
            found=now.numbered - before.numbered,
            fork=shlex.join(
                ["factwright", "fork", run, f"--at={number}", f"--claim={claim}", f"--out={run}-fork-{own}-at-{number}"]
            ),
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
