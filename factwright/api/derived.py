"""New runs from the record of another, which is never changed, and whose settings carry over."""

import contextlib
import logging
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from factwright import config as configuration
from factwright import derived_runs, own_parts, revising, runs
from factwright.api.arguments import StrPath
from factwright.background import Job
from factwright.parent_run import Parent
from factwright.progress import Watcher, watching
from factwright.replayed import Replayed
from factwright.revising import NewSource
from factwright.runs import Results
from factwright_bench.experiments import grid
from factwright_core.domain.parts import Case
from factwright_core.domain.results import Result
from factwright_core.domain.revisions import Changes
from factwright_core.errors import InputError
from factwright_core.runtime.parts import Function
from factwright_record.reader import RunReader

Ids = str | int | Iterable[str | int]
_Verdict = str | Mapping[str, float]
_Answer = _Verdict | tuple[_Verdict, str]
Judge = str | Callable[[Case], _Answer | Awaitable[_Answer]]

_BEFORE_THE_JUDGE = (
    *("corpus", "knowledge_store", "web", "providers", "guidance", "leaks", "max_iterations", "search_model"),
    *("planner", "search", "routing", "media"),
)

log = logging.getLogger("factwright")


def rescore(
    run: StrPath,
    out: StrPath,
    *,
    judge: Judge | None = None,
    evidence: str = "all",
    claims: Ids = (),
    limit: int | None = None,
    progress: bool = False,
    config: StrPath | None = None,
    **settings: object,
) -> Results:
    """Has the evidence in `run` judged again, without searching, into the folder `out`. Called again, it resumes.

    `judge` is a model, `local` or your own function, and by default the run's. `evidence` is an evidence arm.
    `claims` has the ids of those to take, and `progress` shows a line on stderr.
    """
    judges = [] if judge is None else [judge]
    rescore_each(run, out, judges, [evidence], settings, claims=claims, limit=limit, progress=progress, config=config)
    return runs.results(out)


def rescore_each(
    run: StrPath,
    out: StrPath,
    judges: Sequence[Judge],
    arms: Sequence[str],
    settings: Mapping[str, object],
    *,
    claims: Ids,
    limit: int | None,
    progress: bool,
    config: StrPath | None,
) -> list[Path]:
    """Every judge under every arm, all at once. Gives their runs: with more than one, `out` is a folder of them."""
    flags = configuration.resolved(own_parts.in_settings(settings)[0], "settings", Path())
    model = flags.pop("model", None)
    if idle := [name for name in flags if name.partition(".")[0] in _BEFORE_THE_JUDGE]:
        log.warning("Ignored, since a rescore only judges: %s.", ", ".join(idle))
    flags, objects = {name: x for name, x in flags.items() if name not in idle}, dict[str, Function]()
    names = list(dict.fromkeys(x if isinstance(x, str) else own_parts.name(x, objects) for x in judges))
    with _opened(run, flags, config, claims, limit, progress) as (parent, watcher):
        chosen = names or [str(flags.get("judge") or model or parent.setup.settings.model_for("judge"))]
        parts = own_parts.find(own_parts.judges(names), objects) if names else parent.parts(own_parts.judges(chosen))
        wanted = _folders(Path(out), chosen, list(dict.fromkeys(arms)))
        Job(derived_runs.rescore(parent, wanted, watcher, parts)).wait()
    return list(wanted)


def fork(
    run: StrPath,
    out: StrPath,
    *,
    at: int,
    claims: Ids = (),
    limit: int | None = None,
    progress: bool = False,
    config: StrPath | None = None,
    **settings: object,
) -> Results:
    """Keeps each claim's first `at` iterations, and goes on live under any settings that you change, into `out`."""
    fork_into(run, out, at, settings, claims=claims, limit=limit, progress=progress, config=config)
    return runs.results(out)


def fork_into(
    run: StrPath,
    out: StrPath,
    at: int,
    settings: Mapping[str, object],
    *,
    claims: Ids,
    limit: int | None,
    progress: bool,
    config: StrPath | None,
) -> None:
    """Keeps no result in memory."""
    with _opened(run, settings, config, claims, limit, progress) as (parent, watcher):
        Job(derived_runs.fork(parent, at, Path(out), watcher)).wait()


def replay(
    run: StrPath,
    out: StrPath,
    *,
    claims: Ids = (),
    limit: int | None = None,
    progress: bool = False,
    config: StrPath | None = None,
    **settings: object,
) -> Replayed:
    """Runs the agents again into `out`, answering every call from the record, and says which results are the same."""
    with _opened(run, settings, config, claims, limit, progress) as (parent, watcher):
        Job(derived_runs.replay(parent, Path(out), watcher)).wait()
        return Replayed.of(parent, Path(out))


def revise(
    run: StrPath,
    out: StrPath,
    *,
    claim: str | int | None = None,
    strike: str | Iterable[str] = (),
    add: NewSource | Iterable[NewSource] = (),
    ask: str | None = None,
    rating: str | None = None,
    note: str | None = None,
    author: str | None = None,
    config: StrPath | None = None,
    **settings: object,
) -> Result:
    """Makes a new result in the folder `out` from one in `run`, which is not changed, and whose settings carry over.

    `claim` is its id, if the run has several. `strike` has ids of evidence, `add` has sources, `ask` is a follow-up
    question, and `rating` is the label to publish. The `author` is by default the user's login name.
    """
    changes = Changes(
        strike=(strike,) if isinstance(strike, str) else tuple(strike),
        add=revising.additions(add),
        ask=ask or "",
        rating=rating or "",
        note=note or "",
    )
    with revising.open_parent(Path(run), None if claim is None else str(claim), settings, config) as parent:
        return Job(revising.revise(parent, changes, author, Path(out))).wait()


@contextlib.contextmanager
def _opened(
    run: StrPath, settings: Mapping[str, object], config: StrPath | None, ids: Ids, limit: int | None, progress: bool
) -> Iterator[tuple[Parent, Watcher[Result]]]:
    only = list(map(str, [ids] if isinstance(ids, str | int) else ids))
    with (
        RunReader(Path(run)) as record,
        Parent(record, settings, config, only=only, limit=limit) as parent,
        watching(progress) as watcher,
    ):
        yield parent, watcher


def _folders(out: Path, judges: Sequence[str], arms: Sequence[str]) -> dict[Path, tuple[str, str]]:
    if len(judges) == len(arms) == 1:
        return {out: (judges[0], arms[0])}
    if clash := grid.same_slug(judges):
        raise InputError(f"--judge {clash} would share a folder with another judge. Rescore with it separately.")
    return {out / f"{grid.slug(judge)}--{arm}": (judge, arm) for judge in judges for arm in arms}
