"""What the evidence makes of each statement of a claim. The ledger and the verdict both rest on it."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from factwright_actors.common.entailment import DECISIVE
from factwright_actors.weighing import captions, odds, statements, votes
from factwright_actors.weighing.odds import Odds
from factwright_actors.weighing.statements import Statement
from factwright_actors.weighing.votes import Vote
from factwright_core.domain.dossiers import Dossier

Outcome = Literal["true", "false", "mixed", "disputed", "unknown"]

_BEARS, _SAME_SUBJECT = 0.9, 0.6


@dataclass(frozen=True)
class Assessment:
    statement: Statement
    votes: Sequence[Vote]
    odds: Odds

    @classmethod
    def of(cls, statement: Statement, cast: Sequence[Vote]) -> "Assessment":
        return cls(statement, cast, odds.of_statement(cast))

    @property
    def outcome(self) -> Outcome:
        shares = self.odds
        sides: dict[Outcome, float] = {"true": shares.true, "false": shares.false, "mixed": shares.mixed}
        side = max(sides, key=sides.__getitem__)
        if sides[side] > shares.unknown + shares.disputed:
            return side
        return "disputed" if shares.disputed > shares.unknown else "unknown"

    @functools.cached_property
    def sided(self) -> list[Vote]:
        return odds.taking_sides(odds.independent(self.votes))

    @property
    def backing(self) -> list[Vote]:
        return [x for x in self.sided if x.stance == "supports"]

    @property
    def opposing(self) -> list[Vote]:
        return [x for x in self.sided if x.stance == "refutes"]

    @property
    def background(self) -> list[Vote]:
        """Of each page that takes no side, the best quote, if that is about the same thing."""
        taken = {x.item.url for x in self.sided}
        close = [x for x in self.votes if x.item.url not in taken and _is_close(x)]
        return list({x.item.url: x for x in sorted(close, key=lambda x: (x.outdated, x.hearsay, x.bearing))}.values())


def assess(dossier: Dossier) -> list[Assessment]:
    """Its evidence must have been read."""
    found = []
    for number, statement in enumerate(statements.of(dossier.claim)):
        cast = votes.cast(dossier.claim, statement.hypothesis, number, dossier.evidence)
        found.append(Assessment.of(statement, captions.recount(dossier, cast) if dossier.media else cast))
    return found


def _is_close(vote: Vote) -> bool:
    if vote.outdated or vote.hearsay >= DECISIVE:
        return True
    return vote.bearing >= _BEARS and (vote.reading is not None and (vote.reading.overlap or 0) >= _SAME_SUBJECT)
