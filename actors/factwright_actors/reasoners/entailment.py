"""What the encoders make of a quote: the local reasoner's only way of reading."""

from collections.abc import Sequence

from msgspec.structs import replace

from factwright_actors import languages, standing
from factwright_core import text
from factwright_core.claims import Claim
from factwright_core.context import Context
from factwright_core.inference import Entail
from factwright_core.results import Entailment, Evidence, Stance

WEIGHED = 12
"""How many of the best quotes are put to the NLI encoder, which is by far the slowest step on a processor."""
DECISIVE = 0.5

_ON_TOPIC = 0.05
_ECHO = 0.5


async def entail(ctx: Context, statement: str, english: bool, texts: Sequence[str]) -> list[Entailment]:
    """What each text says to the statement; `english` is whether that is in English."""
    groups: dict[bool, list[str]] = {}
    for one in texts:
        groups.setdefault(english and languages.detect(one) == "en", []).append(one)
    readings: dict[str, Entailment] = {}
    for in_english, group in groups.items():
        found = await ctx.call(Entail(statement=statement, texts=tuple(group), english=in_english))
        readings.update(zip(group, found, strict=True))
    return [readings[one] for one in texts]


async def measured(ctx: Context, claim: Claim, evidence: Sequence[Evidence]) -> list[Evidence]:
    """The evidence, each piece with its entailment and stance. What is known is not asked again."""
    unread = [item for item in evidence if item.entailment is None]
    readings = await entail(ctx, claim.text, claim.language == "en", [item.quote for item in unread])
    read = {item: _with_reading(claim, item, x) for item, x in zip(unread, readings, strict=True)}
    return [read.get(item, item) for item in evidence]


def _with_reading(claim: Claim, item: Evidence, raw: Entailment) -> Evidence:
    """NLI finds contradiction in unrelated text, and support in a fact-check that only quotes the claim."""
    weight = 1 if item.bearing is None else min(1, item.bearing / _ON_TOPIC)
    in_review = item.url is not None and standing.is_fact_check(item.url, item.title)
    quoted = in_review and text.share_in(claim.text, item.quote) >= _ECHO
    found = Entailment(0 if quoted else round(weight * raw.support, 4), round(weight * raw.refute, 4))
    stance: Stance = "supports" if found.support >= DECISIVE else "refutes" if found.refute >= DECISIVE else "context"
    return replace(item, entailment=found, stance=item.stance or stance)


def force(item: Evidence) -> Entailment:
    return item.entailment or Entailment(0, 0)
