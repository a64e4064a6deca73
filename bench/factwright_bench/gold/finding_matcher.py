"""Gold findings as a model reads them: drawn from the fact-check, and matched with the evidence by meaning."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np

from factwright_actors.common import entailment, rendering
from factwright_actors.common.fitting import fitting, unrefused
from factwright_actors.common.prompting import Model, Question
from factwright_actors.common.schemas import record, schema_of, several, words
from factwright_bench.gold import finding_rules
from factwright_bench.gold.findings import Findings, quote_digest, statement
from factwright_core.domain.claims import Claim
from factwright_core.messages import vectors
from factwright_core.messages.encoders import Embed
from factwright_core.runtime.context import Context
from factwright_core.runtime.tasks import together
from factwright_core.settings.presets import LOCAL
from factwright_core.text import languages
from factwright_formats.gold_file import Finding, Gold

_PROMPTS = Path(__file__).parent / "prompts"
_NEAREST = 2
"""How many quotes the NLI encoder reads for each finding."""
_QUOTES_A_CALL = 16


class _Found(msgspec.Struct):
    findings: list[str]


class _Matches(msgspec.Struct):
    matches: list[dict[str, int]]


async def assess(ctx: Context, model: Model, claim: Claim, gold: Gold, quotes: Sequence[str]) -> Findings:
    """`model` may be `local`."""
    reader, plain = model.name, Findings.of(gold, claim.text)
    items = plain.items
    if reader != LOCAL and gold.article and not gold.findings:
        items = await _extract(ctx, model, claim, gold.article)
    pairs: set[tuple[int, str]] = set()
    if items and quotes and reader == LOCAL:
        pairs = await _entailed(ctx, items, quotes) | {(n, x) for x in quotes for n in plain.stated(claim.text, x)}
    elif items:
        groups = [quotes[start : start + _QUOTES_A_CALL] for start in range(0, len(quotes), _QUOTES_A_CALL)]
        pairs = pairs.union(*await together(_matched(ctx, model, items, group) for group in groups))
    read = {quote_digest(x): tuple(n for n in range(len(items)) if (n, x) in pairs) for x in quotes}
    return Findings(id=claim.id, items=items, read=read, reader=reader)


async def _extract(ctx: Context, model: Model, claim: Claim, article: str) -> tuple[Finding, ...]:
    schema = record(findings=several(words(600), most=finding_rules.MOST))

    async def ask(sentences: Sequence[str]) -> _Found:
        fields = {"claim": rendering.claim(claim), "article": rendering.fence("article", " ".join(sentences))}
        return (
            await model.ask(ctx, Question(_PROMPTS / "findings.md", schema, fields), _Found)
            if sentences
            else _Found([])
        )

    found = (await fitting(finding_rules.without_verdict(article), ask)).reply.findings[: finding_rules.MOST]
    kept = dict.fromkeys(x.strip() for x in found if x.strip() and not finding_rules.gives_verdict(x))
    return tuple(Finding(text=x) for x in kept)


async def _matched(ctx: Context, model: Model, items: Sequence[Finding], quotes: Sequence[str]) -> set[tuple[int, str]]:
    schema = record(matches=several(record(finding=schema_of(int), quote=schema_of(int)), most=3 * _QUOTES_A_CALL))
    findings = "\n".join(rendering.fence("finding", statement(x), number=n) for n, x in enumerate(items, 1))

    async def ask(shown: Sequence[str]) -> _Matches:
        listed = "\n".join(rendering.fence("quote", x, number=n) for n, x in enumerate(shown, 1))
        question = Question(_PROMPTS / "matches.md", schema, {"findings": findings, "quotes": listed})
        return await model.ask(ctx, question, _Matches)

    asked = await unrefused(quotes, ask)
    pairs = ((x["finding"] - 1, x["quote"] - 1) for x in asked.reply.matches)
    return {(n, asked.kept[quote]) for n, quote in pairs if 0 <= n < len(items) and 0 <= quote < len(asked.kept)}


async def _entailed(ctx: Context, items: Sequence[Finding], quotes: Sequence[str]) -> set[tuple[int, str]]:
    statements = tuple(map(statement, items))
    wanted, offered = map(vectors.unpack, await together(ctx.call(Embed(texts=x)) for x in (statements, (*quotes,))))
    pairs = set()
    for n, closeness in enumerate(wanted @ offered.T):
        nearest = [quotes[i] for i in np.argsort(-closeness, kind="stable")[:_NEAREST]]
        readings = await entailment.entail(ctx, statements[n], languages.detect(statements[n]) == "en", nearest)
        pairs |= {(n, x) for x, read in zip(nearest, readings, strict=True) if read.support >= entailment.DECISIVE}
    return pairs
