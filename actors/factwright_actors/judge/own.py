"""The verdict, from the user's own function."""

from dataclasses import dataclass

from factwright_actors.judge.reasoner import Opinion
from factwright_core.domain.dossiers import Dossier
from factwright_core.domain.labels import Scheme
from factwright_core.domain.parts import Case
from factwright_core.errors import PartError
from factwright_core.messages.parts import JudgeOwn
from factwright_core.runtime.context import Context


@dataclass(frozen=True)
class OwnJudge:
    name: str

    async def weigh(self, ctx: Context, dossier: Dossier, scheme: Scheme, may_ask: bool) -> Opinion:
        claim = dossier.claim
        case = Case(
            claim=claim.text,
            labels={label.name: label.value for label in scheme.labels},
            evidence=dossier.evidence,
            checks=dossier.checks,
            date=claim.date,
            claimant=claim.claimant,
            language=claim.language,
        )
        answer = await ctx.call(JudgeOwn(judge=self.name, case=case))
        if answer.problem:
            raise PartError(answer.problem)
        shares = {name: answer.probabilities[name] for name in case.labels}
        return Opinion(probabilities=shares, rationale=answer.rationale, basis="function", seen=dossier.evidence)
