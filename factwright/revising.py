"""A person's revision of one result of a run. Lives on the background loop."""

import contextlib
import functools
import getpass
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from factwright import derived_runs, inputs, own_parts, runs
from factwright.derived_runs import Child
from factwright.engine import Engine
from factwright.parent_run import Parent
from factwright.progress import Watcher
from factwright_cluster.runtime import actor_pools
from factwright_core.domain.claims import Claim
from factwright_core.domain.dossiers import StartingPoint
from factwright_core.domain.media import read_file
from factwright_core.domain.results import Result
from factwright_core.domain.revisions import Addition, Changes, Revising
from factwright_core.errors import InputError
from factwright_core.settings import Settings
from factwright_core.text import urls
from factwright_record import derivation
from factwright_record.reader import RunReader
from factwright_record.run_folder import Lineage
from factwright_record.store import FILE, STARTING_POINT

NewSource = str | os.PathLike[str] | Mapping[str, str]
"""A URL, a `Path`, or pasted text as `{"text": ..., "title": ...}`."""


def additions(sources: NewSource | Iterable[NewSource]) -> tuple[Addition, ...]:
    return tuple(map(_addition, [sources] if isinstance(sources, str | os.PathLike | Mapping) else sources))


def _addition(source: NewSource) -> Addition:
    if isinstance(source, os.PathLike):
        return Addition(data=read_file(path := Path(source), Settings().media), file_name=path.name)
    if isinstance(source, str) and urls.is_web(source.strip()):
        return Addition(url=source.strip())
    if isinstance(source, Mapping) and "text" in source and source.keys() <= {"text", "title"}:
        return Addition.pasted(str(source["text"]), str(source.get("title") or ""))
    raise InputError(f'add: {str(source)[:60]!r} is not a URL, a pathlib.Path or {{"text": ..., "title": ...}}.')


@contextlib.contextmanager
def open_parent(
    run: Path, claim: str | None, given: Mapping[str, object], config: str | os.PathLike[str] | None
) -> Iterator[Parent]:
    with RunReader(run) as record, Parent(record, given, config, only=() if claim is None else [claim]) as parent:
        if len(parent.claims) != 1:
            raise InputError(f"{run} has {len(parent.claims):,} claims. Say which to revise, by its id.")
        yield parent


async def revise(parent: Parent, changes: Changes, author: str | None, out: Path) -> Result:
    """Into `out`, which may hold revisions of the parent's other claims. A revision that is there is not made again."""
    record, (claim,) = parent.record, parent.claims
    if (result := record.result(claim.id)) is None:
        raise InputError(f"{record.path} has not finished the claim {claim.id!r}. Repeat the command that started it.")
    revising = Revising.of(result, parent.spec.scheme, changes, author or _user(), record.path.resolve().name)
    _refuse_to_replace(out, claim, revising)
    engine = _engine(parent, revising.changes, out)
    lineage = Lineage(mode="revision", parent=parent.fingerprint)
    spec = parent.spec_for(engine.setup.settings, lineage, parent.spec.upper_bound)
    if spec.scheme != parent.spec.scheme:
        raise InputError("A revision keeps its parent's labels. For others, use `factwright rescore` first.")
    child = Child(out, engine.setup, spec, [claim], functools.partial(derivation.for_revision, record, revising))
    await derived_runs.derive(parent, engine, [child], Watcher())
    return next(one for one in runs.results(out) if one.id == claim.id)


def _user() -> str:
    with contextlib.suppress(KeyError, OSError):  # a container's user may have no name
        return getpass.getuser()
    return ""


def _refuse_to_replace(out: Path, claim: Claim, revising: Revising) -> None:
    if not (out / FILE).is_file():
        return
    with RunReader(out) as record:
        made, start = record.result(claim.id), record.note(claim.id, STARTING_POINT, StartingPoint)
    if made and made.verdict and start and start.revising and start.revising.changes != revising.changes:
        raise InputError(
            f"{out} holds another revision of the claim {claim.id!r}, which is never changed. Choose another --out."
        )


def _engine(parent: Parent, changes: Changes, out: Path) -> Engine:
    """Only what the changes need, so that a result can be struck from or rated where its corpus is not."""
    settings = parent.settings(parent.setup)
    if changes.need_research:  # it walks no blueprint, so the pool need not be there either
        live = derived_runs.live_setup(parent, replace(settings, guidance=None, routing=Settings().routing), out)
        settings = replace(live.settings, guidance=settings.guidance, routing=settings.routing)
        return derived_runs.live_engine(parent, replace(live, settings=settings, learned=parent.setup.learned))
    if not changes.need_judging:
        return Engine(replace(parent.setup, settings=settings), [actor_pools.JOURNAL])
    settings = inputs.with_servers(settings)
    judges = parent.parts(own_parts.judges([settings.model_for("judge")]))
    pools = [*actor_pools.judging(settings, judges.values()), *actor_pools.agents(settings, "planner")]
    return Engine(replace(derived_runs.judging_setup(parent), settings=settings), pools)
