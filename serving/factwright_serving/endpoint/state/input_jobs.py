"""Jobs that begin with an input: they find its claims, and then check the worthiest or those that a person chose."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace
from sqlalchemy import Connection
from starlette.exceptions import HTTPException

from factwright_core.domain.extraction import Extraction
from factwright_serving.endpoint.requests import AcceptedRequest, Choice, Extracting
from factwright_serving.endpoint.state import checks, jobs
from factwright_serving.endpoint.state.checks import Entry
from factwright_serving.endpoint.state.intake import Accepted, Caller, Intake, made_earlier, remember


@dataclass(frozen=True)
class _Extracted:
    id: str
    given: AcceptedRequest
    found: Extraction


@dataclass(frozen=True)
class InputJobs:
    intake: Intake

    def begin(self, db: Connection, caller: Caller, request: AcceptedRequest) -> tuple[str, list[Accepted]]:
        """An extraction is never reused, since a page may have changed. Its checks may be."""
        assert request.extracting
        if earlier := made_earlier(db, caller):
            return earlier, []
        most = self.intake.settings.extract.claims if request.extracting.most is None else request.extracting.most
        self.intake.require_room(db, caller.owner, max(1, most))
        request = replace(request, extracting=replace(request.extracting, most=most, afresh=caller.afresh))
        checks.add(db, [(entry := Entry.new(caller.owner, request, self.intake.setup, time.time()), request)])
        remember(db, caller, job=(job := jobs.add_for_input(db, caller.owner, entry.id)))
        return job, [Accepted(entry, "miss")]

    def end_extraction(self, db: Connection, held: Entry, found: Extraction, saved: str | None) -> bool:
        """In one transaction with the checks that follow from it, so that no crash can come between them."""
        if not checks.end_extraction(db, held, found, saved):
            return False
        given = checks.request(db, held.id)
        asked = given.extracting or Extracting()
        wanted = {number: found.claims[number].claim for number in found.worthiest(asked.most or 0)}
        for job in jobs.awaiting(db, held.id):
            self._check(db, Caller(held.owner, afresh=asked.afresh), job, _Extracted(held.id, given, found), wanted)
        return True

    def choose(
        self, db: Connection, caller: Caller, parent: str, choices: Sequence[Choice]
    ) -> tuple[str, list[Accepted]]:
        """A new job, on the extraction of the job `parent`."""
        if earlier := made_earlier(db, caller):
            return earlier, []
        if (extraction := jobs.extraction_of(db, parent)) is None:
            raise HTTPException(409, "This job has found no claims to choose from, or not yet.")
        source = _Extracted(extraction, checks.request(db, extraction), checks.extraction(db, extraction))
        found = source.found.claims
        if any(choice.number >= len(found) for choice in choices):
            raise HTTPException(409, f"This job has found {len(found)} claims, numbered from 0.")
        wanted = {choice.number: (choice.claim or found[choice.number].claim).strip() for choice in choices}
        if len(wanted) < len(choices):
            raise HTTPException(409, "A claim is chosen twice. Give each number once.")
        self.intake.require_room(db, caller.owner, len(wanted))
        remember(db, caller, job=(job := jobs.add_for_input(db, caller.owner, extraction)))
        return job, self._check(db, caller, job, source, wanted)

    def _check(
        self, db: Connection, caller: Caller, job: str, source: _Extracted, wanted: Mapping[int, str]
    ) -> list[Accepted]:
        """`wanted` has the words of each claim, by its number."""
        given, found = source.given, source.found
        files = dict(zip(given.sources, given.media, strict=True))
        names = dict(zip(given.sources, given.names, strict=False))
        requests = [
            AcceptedRequest(
                claim=words,
                date=found.date,
                claimant=found.claims[number].speaker,
                media=tuple(files.get(name, (name, b"")) for name in found.claims[number].media),
                names=tuple(names.get(name, "") for name in found.claims[number].media),
                effort=given.effort,
                deadline=given.extracting.deadline if given.extracting else None,
                origin=found.origin,
            )
            for number, words in wanted.items()
        ]
        accepted = self.intake.checks_for(db, caller, requests)
        jobs.extend(db, job, [(*pair, x.entry.id) for pair, x in zip(wanted.items(), accepted, strict=True)])
        for check in (source.id, *(x.entry.id for x in accepted if x.entry.ended)):
            jobs.deliver(db, check)
        return accepted
