"""A job's progress, as server-sent events. They are read from what is stored, so any replica can take a stream up."""

import asyncio
import contextlib
import sqlite3
import time
from collections.abc import AsyncIterator

import msgspec

from factwright_core.errors import InputError
from factwright_record.reader import RunReader
from factwright_record.store import STARTING_POINT
from factwright_serving.endpoint.replies import Progress
from factwright_serving.endpoint.service import Service
from factwright_serving.endpoint.state import checks, jobs
from factwright_serving.endpoint.state.checks import Entry
from factwright_serving.endpoint.state.errors import UnavailableError
from factwright_serving.endpoint.state.folders import Folders

MEDIA_TYPE = "text/event-stream"

_POLL_SECONDS, _HEARTBEAT = 0.2, 15


async def stream(service: Service, owner: str, job: str, delivered: int) -> AsyncIterator[bytes]:
    """A result's event id is its place among the job's results, and the first `delivered` are left out.
    The stream outlasts an outage. It breaks off without an `end` when this replica stops."""
    database, folders = service.state.database, service.state.folders
    told: dict[str, int] = {}

    async def news(entry: Entry) -> bytes:
        steps = await folders.run(_progress, folders, entry, told.get(entry.id, 0))
        told[entry.id] = told.get(entry.id, 0) + len(steps)
        return b"".join(_event("progress", step) for step in steps)

    spoke = float("-inf")
    while True:
        last_look = service.drained
        with contextlib.suppress(UnavailableError):
            going_on = await database.run(jobs.is_open, job)
            ended, running = await database.run(checks.of_job, job, delivered)
            for entry in ended:
                if entry.extracts:
                    events = _event("extraction", await database.run(checks.extraction, entry.id), delivered + 1)
                else:
                    events = await news(entry) + _event(
                        "result", await database.run(checks.result, entry.id), delivered + 1
                    )
                delivered += 1
                yield events
            if not going_on:
                if now := await database.run(jobs.read, owner, job):
                    yield _event("end", now)
                return
            for entry in running:
                if events := await news(entry):
                    yield events
        if last_look:
            return
        if time.monotonic() - spoke > _HEARTBEAT:
            spoke = time.monotonic()
            yield b": still here\n\n"
        await asyncio.sleep(_POLL_SECONDS)


def _progress(folders: Folders, entry: Entry, first: int) -> list[Progress]:
    try:
        with RunReader(folders.read(entry)) as record:
            inherited = record.note_digest(entry.id, STARTING_POINT)  # a revision's iterations are its parent's
            dossiers = [] if inherited else [state.dossier for state in record.states(entry.id)]
    except (InputError, sqlite3.DatabaseError, UnavailableError):  # its record is not there yet, or out of reach
        return []
    return [
        Progress(id=entry.id, iteration=n, blueprint=x.blueprint, checks=x.checks, evidence=x.evidence)
        for n, x in enumerate(dossiers)
        if n >= first
    ]


def _event(name: str, value: object, number: int | None = None) -> bytes:
    head = f"event: {name}\n" + ("" if number is None else f"id: {number}\n")
    return head.encode() + b"data: " + msgspec.json.encode(value) + b"\n\n"
