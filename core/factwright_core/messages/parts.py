"""Calls to a user's own functions."""

import msgspec

from factwright_core.domain.parts import Case
from factwright_core.messages.retrieval import SearchWeb
from factwright_core.messages.wire import Effect


class SearchOwn(SearchWeb, frozen=True, kw_only=True):
    role = "parts"


class Judgement(msgspec.Struct, frozen=True, kw_only=True):
    probabilities: dict[str, float] = {}
    rationale: str = ""
    problem: str | None = None


class JudgeOwn(Effect[Judgement], frozen=True, kw_only=True):
    role = "parts"

    judge: str
    case: Case
