"""Which actors a set of settings needs, and how a message finds one."""

import itertools
import os
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from factwright_core import wire
from factwright_core.settings import Settings
from factwright_core.setup import Prepare, Setup
from factwright_core.tasks import together


@dataclass(frozen=True)
class Pool:
    role: str
    actor: str
    """`module.Class` in this package. Only the actor's own process imports it."""
    size: int = 1
    beside_driver: bool = False
    """It uses the driver's disk."""
    prepares: bool = False
    encodes: bool = False
    """It may run encoders, and so wants threads or a GPU."""


class Member(Protocol):
    async def send(self, data: bytes) -> bytes: ...


class Team:
    def __init__(self, members: dict[str, list[Member]]) -> None:
        self.members = members
        self._turns = {role: itertools.count() for role in members}

    async def send(self, role: str, data: bytes, key: str | None) -> bytes:
        pool = self.members[role]
        turn = next(self._turns[role]) if key is None else zlib.crc32(key.encode())
        return await pool[turn % len(pool)].send(data)


def pools(settings: Settings) -> list[Pool]:
    """In starting order: a pool sends only to those before it."""
    size = settings.workers or min(4, max(1, (os.cpu_count() or 1) // 8))
    needed = [
        Pool("journal", "journal.Journal", beside_driver=True),
        Pool("gate", "gate.Gate"),
        Pool("encoders", "encoding.Encoding", settings.encoders.replicas, prepares=True, encodes=True),
        Pool("index", "indexing.Indexing", beside_driver=True, prepares=True, encodes=True)
        if settings.corpus
        else None,
        Pool("models", "models.Models", size, prepares=True) if settings.language_models else None,
        Pool("web", "browsing.Browsing", size) if settings.uses_web else None,
        Pool("vision", "vision.Vision", size, encodes=True),
        Pool("media", "agents.Examining", size),
        Pool("search", "agents.Searching", size),
        Pool("judge", "agents.Judging", size),
        Pool("planner", "agents.Planning", size),
    ]
    return [pool for pool in needed if pool]


def assemble(setup: Setup, spawn: Callable[[Pool, Setup, dict[str, list[Member]]], Member]) -> Team:
    members: dict[str, list[Member]] = {}
    for pool in pools(setup.settings):
        members[pool.role] = [spawn(pool, setup, dict(members)) for _ in range(pool.size)]
    return Team(members)


async def prepare(team: Team, settings: Settings, media: bool = False) -> list[str]:
    """Loads models and builds the index, so that bad settings show before any claim. Returns warnings."""
    request = wire.seal(wire.Header(), Prepare(media=media))

    async def ready(member: Member) -> tuple[str, ...]:
        return wire.open_answer(Prepare(), await member.send(request))

    members = [member for pool in pools(settings) if pool.prepares for member in team.members[pool.role]]
    return [warning for warnings in await together(map(ready, members)) for warning in warnings]
