"""Asking the NLI encoder."""

from collections.abc import Sequence

from factwright_core.domain.results import Entailment
from factwright_core.messages.encoders import Entail
from factwright_core.runtime.context import Context
from factwright_core.text import languages

DECISIVE = 0.5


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
