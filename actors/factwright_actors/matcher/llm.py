"""How earlier fact-checks stand to a claim, from a language model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec

from factwright_actors.common import rendering
from factwright_actors.common.fitting import RefusedError, TooLongError
from factwright_actors.common.prompting import Model, Question
from factwright_actors.common.schemas import schema_of
from factwright_core.domain.archive import FactCheck, Relation
from factwright_core.domain.claims import Claim
from factwright_core.runtime.context import Context

_PROMPT = Path(__file__).parent / "prompts" / "relate.md"


class _Comparison(msgspec.Struct):
    number: int
    difference: str
    relation: Literal["same", "opposite", "related", "unrelated"]


class _Reply(msgspec.Struct):
    comparisons: list[_Comparison]


async def relations(
    ctx: Context, model: Model, claim: Claim, checks: Sequence[tuple[FactCheck, bool]]
) -> list[Relation | None]:
    """Each check comes with whether it has the claim's picture. None is for one about something else. One that the
    model passes over is `related`, which carries no rating over."""
    shown = (
        rendering.fence("checked", x.claim, number=n, on=x.published, picture=same and "the same as the new claim's")
        for n, (x, same) in enumerate(checks, 1)
    )
    question = Question(_PROMPT, schema_of(_Reply), {"claim": rendering.claim(claim), "checked": "\n".join(shown)})
    try:
        reply = await model.attempt(ctx, question)
    except (RefusedError, TooLongError):
        reply = None
    said = {x.number: x.relation for x in msgspec.json.decode(reply, type=_Reply).comparisons} if reply else {}
    found = (said.get(number, "related") for number in range(1, len(checks) + 1))
    return [None if relation == "unrelated" else relation for relation in found]
