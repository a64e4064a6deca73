"""The report tool: the answer to a task, which ends it."""

from typing import Literal

import msgspec
from msgspec.structs import replace

from factwright_actors.search.workspace import Workspace
from factwright_core.domain import dossiers
from factwright_core.domain.results import Check


class Answer(msgspec.Struct, frozen=True):
    id: str
    answer: str
    pages: list[int]
    status: Literal["supported", "refuted", "unclear"]


class Report(msgspec.Struct, frozen=True):
    """{"answer": "...", "checks": [{"id": "...", "answer": "...", "pages": [1], "status": "..."}], "not_found": []}
    Ends your work. Give your answer in a few sentences. If you were given checks, add for each open one a short answer,
    the cited pages that it rests on, and a status: "supported" if its question is answered yes or its statement holds,
    "refuted" if not, and "unclear" if you cannot tell or it does not apply. In "not_found", list what you looked for in
    vain."""

    answer: str
    checks: list[Answer] = []
    not_found: list[str] = []

    def findings(self, work: Workspace) -> dossiers.Findings:
        quotes = [(x.id, work.number(x.url)) for x in (*work.dossier.evidence, *work.evidence) if x.url]
        checks = tuple(
            Check(
                id=x.id,
                status=x.status,
                answer=x.answer.strip(),
                evidence=tuple(name for name, page in quotes if page in x.pages),
            )
            for x in self.checks
        )
        report = dossiers.Report(self.answer.strip(), tuple(filter(None, map(str.strip, self.not_found))))
        return replace(work.findings(), checks=checks, report=report)
