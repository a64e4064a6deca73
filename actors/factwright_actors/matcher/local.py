"""How earlier fact-checks stand to a claim, from NLI and from what it misses."""

from collections.abc import Sequence

from factwright_actors.weighing import sameness
from factwright_core.domain.archive import Relation
from factwright_core.messages.archive import Nearby
from factwright_core.runtime.context import Context

_READ, _BEHIND = 3, 0.06
"""NLI takes most of a match's time, so it reads only so many, and only those nearly as close as the best."""


async def relations(ctx: Context, claim: str, nearest: Sequence[Nearby]) -> list[Relation]:
    found: list[Relation] = []
    for rank, near in enumerate(nearest):
        published = near.check.published
        is_close = rank < _READ and near.closeness >= nearest[0].closeness - _BEHIND
        found.append(await sameness.of(ctx, claim, near.check.claim, published) if is_close else "related")
    return found
