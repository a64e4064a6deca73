"""What each claim of a replay, a fork, a rescore or a revision takes from its parent. All of it is copied, so that
the new run stands alone."""

import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from factwright_core.domain import pipeline
from factwright_core.domain.blueprints import Blueprint
from factwright_core.domain.claims import Claim
from factwright_core.domain.dossiers import Dossier, StartingPoint, State
from factwright_core.domain.guidance import Guidance
from factwright_core.domain.results import Result
from factwright_core.domain.revisions import Revising
from factwright_core.messages import wire
from factwright_core.messages.journal import Append, Blob
from factwright_core.runtime.context import Context
from factwright_record.reader import Row, RunReader
from factwright_record.run_folder import RunFolder
from factwright_record.store import DOSSIER, INHERITED, PIPELINE, STARTING_POINT


@dataclass(frozen=True)
class Inheritance:
    start: StartingPoint
    states: Sequence[State] = ()
    spans: Sequence[Row] = ()
    source: str | None = None
    """The claim's id in the parent, if that may be another."""


Choice = Callable[[Claim, Result | None], Inheritance]


def copy_from_parent(parent: RunReader, folder: RunFolder, choose: Choice) -> None:
    """For all claims before any begins, since one may reuse what another has fetched."""
    with folder.store.transaction():
        for claim in folder.unfinished:
            inheritance = choose(claim, parent.result(claim.id))
            notes = _notes(parent, claim, inheritance)
            spans = (row._replace(claim=claim.id) for row in inheritance.spans)
            parent.copy_spans(folder.store, spans, notes.values())
            for name, body in notes.items():
                folder.store.put_note(claim.id, name, Blob.of(body))


async def copy_in_turn(parent: RunReader, choose: Choice, ctx: Context, claim: Claim) -> StartingPoint:
    """For a rescore, which inherits no calls: a claim is copied when its turn comes, and the judge need not wait."""
    inheritance = choose(claim, parent.result(claim.id))
    notes = _notes(parent, claim, inheritance)
    packed = {name: Blob.of(body) for name, body in notes.items()}
    await ctx.call(Append(spans=(), notes=packed, files=tuple(parent.blobs(notes.values()))))
    return inheritance.start


def restore(parent: RunReader, folder: RunFolder) -> None:
    """Gives the unfinished claims the parent's results, with all that the parent recorded of them. No agent is run."""
    child = folder.store
    with child.transaction():
        for claim in folder.unfinished:
            notes = parent.notes(claim.id)
            notes[PIPELINE] = wire.encode(parent.pipelines([claim.id])[claim.id])
            parent.copy_spans(child, parent.rows(claim.id), notes.values())
            for name, body in notes.items():
                child.put_note(claim.id, name, Blob.of(body))
            if result := parent.result(claim.id):
                child.finish(result)


def for_replay(parent: RunReader, claim: Claim, result: Result | None) -> Inheritance:
    """The claim starts where it did in the parent. Its files, and what was decided by the clock, are given."""
    dossier = parent.note(claim.id, DOSSIER, Dossier)
    if result is None or result.status == "failed" or dossier is None:
        return _nothing(result)
    start = parent.note(claim.id, STARTING_POINT, StartingPoint) or StartingPoint(media=dossier.media)
    known = None if start.dossier else len(start.state.visited) + 1 if start.state else 0
    spans = [row for row in parent.rows(claim.id) if INHERITED in row.attributes or row.name.startswith("decide ")]
    return Inheritance(start, parent.states(claim.id)[:known], spans)


def for_fork(parent: RunReader, at: int, guidance: Guidance, claim: Claim, result: Result | None) -> Inheritance:
    """A claim that the parent never routed has no iteration to keep, and starts from nothing."""
    if not (states := parent.states(claim.id)[: at + 1]):
        return Inheritance(StartingPoint())
    state, kept = states[-1], len(states) - 1
    state = replace(state, blueprint=_blueprint(parent, guidance, state))
    rows = parent.rows(claim.id)
    by_id = {row.span_id: row for row in rows}

    def early(row: Row) -> bool:
        while row.step is None and row.parent_id in by_id:
            row = by_id[row.parent_id or ""]
        iteration = re.search(r"/iteration-(\d+)", row.step or "")
        return int(iteration[1]) <= kept if iteration else row.step is not None and "/judge" not in row.step

    return Inheritance(StartingPoint(media=state.dossier.media, state=state), states, list(filter(early, rows)))


def for_rescore(
    parent: RunReader, arm: Callable[[Dossier], Dossier], claim: Claim, result: Result | None
) -> Inheritance:
    if (dossier := parent.note(claim.id, DOSSIER, Dossier)) is None:
        return _nothing(result)
    return Inheritance(StartingPoint(dossier=arm(dossier)), parent.states(claim.id))


def for_revision(parent: RunReader, revising: Revising, claim: Claim, result: Result | None) -> Inheritance:
    """Every call comes along, so that no page is fetched twice. At the endpoint, the claim gets another id."""
    source = revising.parent.id
    if (dossier := parent.note(source, DOSSIER, Dossier)) is None:
        return Inheritance(StartingPoint(error="The record of the check is incomplete.", revising=revising))
    start = StartingPoint(dossier=replace(dossier, claim=replace(dossier.claim, id=claim.id)), revising=revising)
    return Inheritance(start, parent.states(source), parent.rows(source), source)


def _nothing(result: Result | None) -> Inheritance:
    why = f"failed in the parent run: {result.error}" if result else "is not finished in the parent run."
    return Inheritance(StartingPoint(error=f"The claim {why}"))


def _blueprint(parent: RunReader, guidance: Guidance, state: State) -> Blueprint:
    """The fork's own blueprint of that name, which may have been edited, if the walk can go on in it."""
    recorded = parent.meta("guidance", Guidance) or guidance
    own, theirs = (
        next((x for x in (*pool.blueprints, pool.fallback) if x.name == state.dossier.blueprint), None)
        for pool in (guidance, recorded)
    )
    if own and own != theirs and (state.node is None or own.verification_graph.node(state.node)):
        return own
    return state.blueprint or theirs or guidance.fallback


def _notes(parent: RunReader, claim: Claim, inheritance: Inheritance) -> dict[str, bytes]:
    notes = {f"iteration-{n}": wire.encode(state) for n, state in enumerate(inheritance.states)}
    notes[STARTING_POINT] = wire.encode(inheritance.start)
    if inheritance.start.state or inheritance.start.dossier:
        (versions,) = parent.pipelines([inheritance.source or claim.id]).values()
        if not (revising := inheritance.start.revising) or revising.changes.need_judging:
            versions += (pipeline.VERSION,)
        notes[PIPELINE] = wire.encode(tuple(version for version, _ in itertools.groupby(versions)))
    return notes
