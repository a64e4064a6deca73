"""What the evidence makes of each statement of a claim. The planner's ledger and the judge's verdict both rest on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from factwright_actors.weighing import captions, odds, statements, votes
from factwright_actors.weighing.odds import Odds
from factwright_actors.weighing.statements import Statement
from factwright_actors.weighing.votes import Vote
from factwright_core.domain.dossiers import Dossier

Outcome = Literal["true", "false", "mixed", "disputed", "unknown"]

_BEARS, _SAME_SUBJECT = 0.5, 0.5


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

    @property
    def backing(self) -> list[Vote]:
        """Strongest first, as is `opposing`."""
        return sorted((x for x in self.votes if x.stance == "supports"), key=lambda x: -x.strength)

    @property
    def opposing(self) -> list[Vote]:
        return sorted((x for x in self.votes if x.stance == "refutes"), key=lambda x: -x.strength)

    @property
    def bearing(self) -> list[Vote]:
        """Those that take a side, or are at least about the same thing."""
        return [x for x in self.votes if x.stance != "context" or x.outdated or _is_on_subject(x)]


def assess(dossier: Dossier) -> list[Assessment]:
    """Its evidence must have been read."""
    found = []
    for number, statement in enumerate(statements.of(dossier.claim)):
        cast = votes.cast(dossier.claim, statement.hypothesis, number, dossier.evidence)
        found.append(Assessment.of(statement, captions.recount(dossier, cast) if dossier.media else cast))
    return found


def _is_on_subject(vote: Vote) -> bool:
    if (reading := vote.reading) is None:
        return False
    return reading.bearing >= _BEARS and (reading.overlap is None or reading.overlap >= _SAME_SUBJECT)
