"""How earlier fact-checks stand to a claim, from NLI and from what it misses."""

from collections.abc import Sequence

from factwright_actors.weighing import sameness, stance, statements, voices
from factwright_core import text
from factwright_core.domain.archive import Relation
from factwright_core.messages.archive import Nearby
from factwright_core.runtime.context import Context
from factwright_core.text import posts

_READ, _BEHIND = 3, 0.06
"""NLI takes most of a match's time, so it reads only so many, and only those nearly as close as the best."""
_ALIKE = 0.78
"""The least cosine. Between two languages, NLI can find that one discovery follows from any other."""
_MOST_WORDS = 0.5


async def relations(ctx: Context, claim: str, nearest: Sequence[Nearby]) -> list[Relation]:
    found: list[Relation] = []
    for rank, near in enumerate(nearest):
        published = near.check.published
        is_close = rank < _READ and near.closeness >= nearest[0].closeness - _BEHIND and near.cosine >= _ALIKE
        found.append(
            await sameness.of(ctx, _part_about(near.check.claim, claim), near.check.claim, published)
            if is_close
            else "related"
        )
    return found


def _part_about(checked: str, post: str) -> str:
    """NLI is lost in a post's chatter, so it gets the one sentence that has the claim's words. It gets all of them if
    none has, or if another may call that one untrue."""
    post = posts.unsigned(post)
    said = [posts.plain(post[start:end]) for start, end in text.sentence_spans(post)]
    best = max(said, key=lambda x: stance.overlap(checked, x), default="")
    is_denied = any(voices.may_deny(x) or statements.is_negative(x) for x in said if x is not best)
    return posts.plain(post) if is_denied or stance.overlap(checked, best) < _MOST_WORDS else best
