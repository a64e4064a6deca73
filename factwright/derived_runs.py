"""Replay, fork and rescore: new runs that start from the record of a parent. Lives on the background loop."""

import contextlib
import functools
import itertools
import logging
from collections.abc import Awaitable, Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from factwright import inputs, own_files, runs
from factwright.engine import Engine, warn_if_unasked
from factwright.parent_run import Parent
from factwright.progress import Watcher
from factwright_bench.experiments import ablations
from factwright_cluster.runtime import actor_pools, driver, ray_connection
from factwright_core.domain.claims import Claim
from factwright_core.domain.guidance import load_guidance
from factwright_core.domain.results import Result
from factwright_core.errors import InputError
from factwright_core.messages.models import Verify
from factwright_core.messages.wire import Header
from factwright_core.runtime.context import Context, Peers
from factwright_core.runtime.parts import Part
from factwright_core.runtime.tasks import together
from factwright_core.settings import Settings, is_language_model
from factwright_core.settings.presets import LOCAL
from factwright_core.settings.setup import CHECKING_PROMPTS, Setup
from factwright_providers.llm import routes
from factwright_record import derivation
from factwright_record.derivation import Inheritance
from factwright_record.recorded_settings import UNKNOWN_CORPUS
from factwright_record.run_folder import Lineage, RunFolder, RunSpec, differing_settings, open_run

log = logging.getLogger("factwright")


@dataclass(frozen=True)
class Child:
    out: Path
    setup: Setup
    spec: RunSpec
    claims: Sequence[Claim]
    inheritance: derivation.Choice
    in_turn: bool = False
    """Each claim takes its inheritance when it begins, and not all of them beforehand."""


async def replay(parent: Parent, out: Path, watcher: Watcher[Result]) -> None:
    """Runs all agent code again, with the parent's record in the place of the world.

    Claims of another pipeline would ask other questions, so their results are restored instead.
    """
    world = actor_pools.Pool(
        "encoders",
        "factwright_cluster.services.replay.ReplayActor",
        beside_driver=True,
        stands_for=("models", "index", "archive", "web", "vision", "gate", "parts"),
        arguments=(str(parent.record.path.absolute()),),
    )

    def child(recorded: Setup, claims: Sequence[Claim]) -> Child:
        setup = _with_given_files(replace(recorded, settings=parent.settings(recorded)), parent.given)
        setup = replace(setup, prompts=parent.prompts(recorded))
        lineage = Lineage(mode="replay", parent=parent.fingerprint)
        spec = parent.spec_for(setup.settings, lineage, parent.spec.upper_bound)
        return Child(out, setup, spec, claims, functools.partial(derivation.for_replay, parent.record))

    if others := parent.of_other_pipelines():
        _restore(parent, child(parent.setup, others))
    with ray_connection.keep_running():
        for group in itertools.starmap(child, parent.by_setup()):
            agents = actor_pools.agents(group.setup.settings, *actor_pools.CHECKING_AGENTS)
            await derive(parent, Engine(group.setup, [actor_pools.JOURNAL, world, *agents]), [group], watcher)


def _restore(parent: Parent, child: Child) -> None:
    if (child.spec.scheme, child.spec.calibration) != (parent.spec.scheme, parent.spec.calibration):
        raise InputError(
            f"{parent.record.path} is of another pipeline, so a replay can only restore its results, and cannot "
            "change their labels or calibration. Use `factwright rescore` for that."
        )
    with _opened(parent, child) as folder:
        derivation.restore(parent.record, folder)


@contextlib.contextmanager
def _opened(parent: Parent, child: Child) -> Iterator[RunFolder]:
    if child.out.resolve() == parent.record.path.resolve():
        raise InputError(f"{parent.record.path} is the parent, which is never changed. Choose another --out.")
    with open_run(child.out, child.setup, child.spec, parent.record.claims(), child.claims) as folder:
        parent.copy_gold(child.out, child.spec.scheme)
        yield folder


def _with_given_files(setup: Setup, given: Container[str]) -> Setup:
    """The record stands in for every file, unless a flag names one."""
    settings = setup.settings
    if "guidance" in given:
        setup = replace(setup, guidance=load_guidance(settings.guidance), learned=inputs.learned(settings))
    if "search.priors" in given:
        setup = replace(setup, priors=inputs.priors(settings.search.priors))
    if "search.fact_checkers" in given:
        setup = replace(setup, fact_checkers=inputs.fact_checkers(settings.search.fact_checkers))
    return setup


async def fork(parent: Parent, at: int, out: Path, watcher: Watcher[Result]) -> None:
    """Keeps each claim's first `at` iterations, and goes on live."""
    if at < 0:
        raise InputError(f"--at cannot be {at}. Give the number of iterations to keep: 0 or more.")
    setup = live_setup(parent, parent.settings(parent.setup), out)
    spec = parent.spec_for(setup.settings, Lineage(mode="fork", parent=parent.fingerprint, at=at), None)
    if changed := differing_settings(parent.record, setup, spec):
        log.info("The fork differs from its parent in: %s.", ", ".join(changed))
    inheritance = functools.partial(derivation.for_fork, parent.record, at, setup.guidance)
    await derive(parent, live_engine(parent, setup), [Child(out, setup, spec, parent.claims, inheritance)], watcher)


def live_setup(parent: Parent, settings: Settings, out: Path) -> Setup:
    """For going on with the parent's investigation."""
    if any(path.endswith(UNKNOWN_CORPUS) for path in settings.corpus):
        raise InputError(f"{parent.record.path} does not say where its corpus is. Give it again with --corpus.")
    own = {*parent.setup.own_files, *own_files.holding(settings, parent.record.claims())}
    setup = inputs.load_setup(settings, tuple(sorted({*own, *own_files.of_run(settings, (), None, out)})))
    setup = replace(setup, prompts=parent.prompts(parent.setup))
    return replace(setup, guidance=parent.setup.guidance) if settings.guidance is None else setup


def live_engine(parent: Parent, setup: Setup) -> Engine:
    return Engine(setup, actor_pools.checking(setup.settings, parent.parts(setup.settings.own_parts)))


def judging_setup(parent: Parent) -> Setup:
    """The parent's, but for the judge's prompt: the others have done their work."""
    before, given = parent.setup.prompts, parent.prompts(parent.setup)
    if idle := [name for name in CHECKING_PROMPTS if name != "judge" and given.get(name) != before.get(name)]:
        log.warning("Ignored, since only the judge is asked again: the prompts %s.", ", ".join(idle))
    prompts = {name: x for name, x in before.items() if name != "judge"}
    return replace(parent.setup, prompts=prompts | {name: x for name, x in given.items() if name == "judge"})


async def rescore(
    parent: Parent,
    wanted: Mapping[Path, tuple[str, str]],
    watcher: Watcher[Result],
    parts: Mapping[str, Part],
    replace_pools: Callable[[Sequence[actor_pools.Pool]], Sequence[actor_pools.Pool]] = list,
) -> None:
    """Has the parent's dossiers judged again: in each folder by one judge, under one evidence arm. All at once.
    `parts` has the judges that are functions. `replace_pools` may put other actors in the place of the usual ones."""
    settings, setup = parent.settings(parent.setup), judging_setup(parent)
    models = sorted({judge for judge, _ in wanted.values() if is_language_model(judge)})
    others = settings.language_models
    if "api_base" in parent.given and set(models) - set(others):  # for the new judges, unless it is still the parent's
        others = [model for model in others if routes.is_listed(settings, model)]
    settings = inputs.with_servers(settings, [*models, *others])
    children = [
        _rescoring(parent, replace(setup, settings=replace(settings, judge=judge)), out, ablations.known(arm))
        for out, (judge, arm) in wanted.items()
    ]
    # The planner's model is not called, so the actors need not be able to.
    judging = replace(settings, model=models[0] if models else LOCAL, search_model=None, judge=None)
    engine = Engine(replace(setup, settings=judging), replace_pools(actor_pools.judging(judging, parts.values())))
    await derive(parent, engine, children, watcher, models)


def _rescoring(parent: Parent, setup: Setup, out: Path, arm: str) -> Child:
    bound = arm if arm in ablations.UPPER_BOUNDS else parent.spec.upper_bound
    spec = parent.spec_for(setup.settings, Lineage(mode="rescore", parent=parent.fingerprint, evidence=arm), bound)
    if arm in ablations.UPPER_BOUNDS and not any(parent.findings(claim).items for claim in parent.claims):
        raise InputError(
            f"The {arm} arm needs gold findings or the fact-check articles, and {parent.record.path / runs.GOLD} has "
            "neither. If the claims file does, repeat the run's command: that only rewrites gold.jsonl."
        )

    def inheritance(claim: Claim, result: Result | None) -> Inheritance:
        ablate = functools.partial(ablations.ablate, arm, findings=parent.findings(claim))
        return derivation.for_rescore(parent.record, ablate, claim, result)

    return Child(out, setup, spec, parent.claims, inheritance, in_turn=True)


async def derive(
    parent: Parent, engine: Engine, children: Sequence[Child], watcher: Watcher[Result], models: Sequence[str] = ()
) -> None:
    def check_all(actors: Peers, child: Child, folder: RunFolder) -> Awaitable[None]:
        inherit = (
            functools.partial(derivation.copy_in_turn, parent.record, child.inheritance) if child.in_turn else None
        )
        return driver.check_all(actors, child.setup.settings, folder, watcher.ended, inherit)

    async with contextlib.AsyncExitStack() as stack:
        stack.push_async_callback(engine.close)
        folders = [stack.enter_context(_opened(parent, child)) for child in children]
        for child, folder in zip(children, folders, strict=True):
            warn_if_unasked(folder)
            if not child.in_turn:
                derivation.copy_from_parent(parent.record, folder, child.inheritance)
        if unfinished := [claim for folder in folders for claim in folder.unfinished]:
            actors = await engine.actors(any(claim.media for claim in unfinished))
            await together(Context(actors, Header()).call(Verify(model=model)) for model in models)
            watcher.started((result for folder in folders for result in folder.finished()), len(unfinished))
            await together(check_all(actors, *pair) for pair in zip(children, folders, strict=True))
