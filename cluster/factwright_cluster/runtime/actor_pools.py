"""Which actors a set of settings needs, and how a message finds one."""

import dataclasses
import itertools
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from factwright_core.messages import wire
from factwright_core.runtime.parts import Part
from factwright_core.runtime.tasks import together
from factwright_core.settings import Settings
from factwright_core.settings.setup import Prepare, Setup


@dataclass(frozen=True)
class Pool:
    role: str
    actor: str
    """`package.module.Class`. Only the actor's own process imports it."""
    size: int | None = 1
    """None grows with the cluster, by one actor for every `cores_each`."""
    cores_each: int = 16
    beside_driver: bool = False
    """It uses the driver's disk."""
    prepares: bool = False
    encodes: bool = False
    """It may run encoders, and so wants threads or a GPU."""
    for_media: bool = False
    """It starts only when the actors are prepared for pictures and video."""
    on_demand: bool = False
    """It starts with the driver's first message to it. Until then, no other actor may call it."""
    stands_for: tuple[str, ...] = ()
    """Other roles whose messages it takes."""
    bundled: tuple[str, ...] = ()
    """Kinds of message that share calls to its `receive_all`. They must be answered promptly, and never taken back."""
    arguments: tuple[str | Part, ...] = ()
    """For the actor's constructor, after the setup and its peers."""


_SERVICES = "factwright_cluster.services"
JOURNAL = Pool(
    "journal",
    f"{_SERVICES}.journal.JournalActor",
    beside_driver=True,
    bundled=("Recall", "Commit", "Append", "PutBlob", "Finish", "AskTotals"),
)
GATE = Pool("gate", f"{_SERVICES}.gate.GateActor")
_LARGEST_POOL = 16
"""Unless `workers` asks for more."""
_AGENT = "factwright_cluster.runtime.actor.AgentActor"
_AGENTS = {
    "media": ["factwright_actors.media.agent.examine"],
    "search": ["factwright_actors.search.agent.research"],
    "judge": ["factwright_actors.judge.agent.judge"],
    "planner": ["factwright_actors.planner.agent.investigate", "factwright_actors.planner.revision.revise"],
    "writer": ["factwright_actors.writer.agent.write"],
    "extractor": ["factwright_actors.extractor.agent.extract"],
}
CHECKING_AGENTS = ("media", "search", "judge", "planner")


class Handle(Protocol):
    async def send(self, data: bytes) -> bytes: ...


class Actors:
    def __init__(self, handles: dict[str, list[Handle]]) -> None:
        self.handles = handles
        self._turns = {role: itertools.count() for role in handles}

    async def send(self, role: str, data: bytes, key: str | None) -> bytes:
        pool = self.handles[role]
        turn = next(self._turns[role]) if key is None else zlib.crc32(key.encode())
        return await pool[turn % len(pool)].send(data)


def services(settings: Settings, *, lazy: bool = False) -> list[Pool]:
    """What any agent may call: the record, the limits and the models. In starting order, as every list of pools
    is: a pool sends only to those before it. Encoders that are `lazy` load only when they are called."""
    replicas = settings.encoders.replicas
    encoders = Pool("encoders", f"{_SERVICES}.encoders.EncoderActor", replicas, prepares=not lazy, encodes=True)
    models = Pool("models", f"{_SERVICES}.models.ModelActor", settings.workers, prepares=True)
    return [JOURNAL, GATE, encoders, *([models] if settings.language_models else [])]


def own(settings: Settings, parts: Iterable[Part]) -> list[Pool]:
    """For the user's search providers and judges."""
    pool = Pool("parts", f"{_SERVICES}.parts.PartsActor", settings.workers, prepares=True, arguments=tuple(parts))
    return [pool] if pool.arguments else []


def readers(settings: Settings, *, searching: bool = False, detectors: Sequence[Part] = ()) -> list[Pool]:
    """Of pages, documents, pictures and recordings. Unless agents are `searching` the web, only inputs are fetched."""
    size, vision = settings.workers, f"{_SERVICES}.vision.VisionActor"
    return [
        Pool("web", f"{_SERVICES}.web.WebActor", size, cores_each=8, on_demand=not searching),
        Pool("vision", vision, size, cores_each=8, encodes=True, for_media=True, arguments=tuple(detectors)),
    ]


def archive(settings: Settings) -> list[Pool]:
    pool = Pool("archive", f"{_SERVICES}.archive.ArchiveActor", beside_driver=True, prepares=True, encodes=True)
    return [pool] if settings.archive else []


def retrieval(settings: Settings, detectors: Sequence[Part] = ()) -> list[Pool]:
    index = Pool("index", f"{_SERVICES}.index.IndexActor", beside_driver=True, prepares=True, encodes=True)
    corpus = [index] if settings.uses_corpus else []
    return [*corpus, *archive(settings), *readers(settings, searching=settings.uses_web, detectors=detectors)]


def agents(settings: Settings, *roles: str, on_demand: bool = False) -> list[Pool]:
    size = settings.workers
    return [
        Pool(role, _AGENT, size, for_media=role == "media", on_demand=on_demand, arguments=(role, *_AGENTS[role]))
        for role in roles
    ]


def checking(settings: Settings, parts: Mapping[str, Part] = {}) -> list[Pool]:
    """`parts` has each of the settings' own parts, by name."""
    detectors = [parts[name] for name in settings.media.detectors]
    others = [parts[name] for name in settings.own_parts if name not in settings.media.detectors]
    checkers, extractor = agents(settings, *CHECKING_AGENTS), agents(settings, "extractor", on_demand=True)
    return [*services(settings), *own(settings, others), *retrieval(settings, detectors), *checkers, *extractor]


def judging(settings: Settings, judges: Iterable[Part]) -> list[Pool]:
    return [*services(settings, lazy=True), *own(settings, judges), *agents(settings, "judge")]


def assemble(
    setup: Setup, pools: Sequence[Pool], spawn: Callable[[Pool, Setup, dict[str, list[Handle]]], Handle], cores: int = 1
) -> Actors:
    handles: dict[str, list[Handle]] = {}
    for pool in pools:
        size = pool.size or min(_LARGEST_POOL, max(1, cores // pool.cores_each))
        spawned = [spawn(dataclasses.replace(pool, size=size), setup, dict(handles)) for _ in range(size)]
        handles |= dict.fromkeys((pool.role, *pool.stands_for), spawned)
    return Actors(handles)


async def prepare(actors: Actors, pools: Sequence[Pool], media: bool = False) -> list[str]:
    """Loads models and builds the index, so that bad settings show before any claim. Returns warnings."""
    request = wire.seal(wire.Header(), Prepare(media=media))

    async def ready(handle: Handle) -> tuple[str, ...]:
        return wire.open_answer(Prepare(), await handle.send(request))

    wanted = [pool for pool in pools if pool.prepares or (media and pool.for_media)]
    handles = [handle for pool in wanted for handle in actors.handles[pool.role]]
    return [warning for warnings in await together(map(ready, handles)) for warning in warnings]
