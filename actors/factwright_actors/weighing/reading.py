"""Reads quotes against each statement of a claim. This is all that the local reasoner asks of the encoders."""

import collections
import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from factwright_actors.common import entailment
from factwright_actors.weighing import amounts, figures, reviews, stance, statements
from factwright_core import text
from factwright_core.domain.claims import Claim
from factwright_core.domain.results import QUOTE, Entailment, Evidence, Reading
from factwright_core.messages.encoders import Rerank
from factwright_core.runtime.context import Context
from factwright_core.runtime.tasks import together
from factwright_core.settings import Settings
from factwright_core.text import languages, urls

_NOT_QUOTES = ("observation", "calculation", "absence")
_OFF_TOPIC = 0.01
_SAME_PAGE = 0.15
"""Taken off a quote's bearing for each one from its page that is read before it."""
_FEWEST = 2
"""Quotes for each statement, however many statements share `ranking.weighed`."""
_LONGEST_LEAD = 200
_WORTH_ADDING = 0.1
_SUSPECT = 0.25


async def read(ctx: Context, settings: Settings, claim: Claim, evidence: Sequence[Evidence]) -> list[Evidence]:
    """The evidence, with readings on the quotes that bear most on each statement. What is known is not asked again."""
    said = [x.hypothesis for x in statements.of(claim)]
    quotes = [item for item in evidence if item.kind not in _NOT_QUOTES]
    found = {item: {x.statement: x for x in item.readings} for item in quotes}
    for number, statement in enumerate(said if quotes else ()):
        bearings = await _bearings(ctx, statement, quotes, whole=len(said) == 1)
        chosen = _worth_reading(bearings, max(settings.ranking.weighed // len(said), _FEWEST * (len(said) > 1)))
        unread = {item: bearings[item] for item in chosen if number not in found[item]}
        for item, reading in (await _readings(ctx, settings, statement, claim.language or "en", unread)).items():
            found[item][number] = replace(reading, statement=number)
    return [_with(item, list(found[item].values())) if found.get(item) else item for item in evidence]


async def _bearings(ctx: Context, statement: str, quotes: Sequence[Evidence], whole: bool) -> dict[Evidence, float]:
    if whole:
        return {item: 1 if item.bearing is None else item.bearing for item in quotes}
    scores = await ctx.call(Rerank(query=statement, texts=tuple(item.in_context for item in quotes)))
    return dict(zip(quotes, scores, strict=True))


def _worth_reading(bearings: dict[Evidence, float], most: int) -> list[Evidence]:
    """A picture's own caption, what a person supplied and a fact-checker's ruling come first."""
    taken: collections.Counter[str | None] = collections.Counter()
    worth = {}
    for item in sorted(bearings, key=lambda item: -bearings[item]):
        bearing = bearings[item] - _SAME_PAGE * taken[item.url]
        worth[item] = (item.topic == "origin", item.is_copy, bool(item.supplied), bearing)
        taken[item.url] += 1
    on_topic = [item for item in worth if bearings[item] >= _OFF_TOPIC or item.is_copy]
    best = sorted(on_topic, key=worth.__getitem__, reverse=True)[:most]
    reviewing = {item.url for item in on_topic if item.reviews}
    return [item for item in bearings if item in best or item.url in reviewing]


async def _readings(
    ctx: Context, settings: Settings, statement: str, language: str, bearings: dict[Evidence, float]
) -> dict[Evidence, Reading]:
    async def stances(pairs: Sequence[tuple[str, figures.Passage, float]]) -> list[Reading]:
        return await _stances(ctx, settings, language, pairs)

    rulings = await reviews.rulings(statement, language, list(bearings), stances)
    prose = [item for item in bearings if item not in rulings]
    passages = {item: _passage(item, statement, language) for item in prose}
    found = dict(zip(prose, await stances([(statement, passages[x], bearings[x]) for x in prose]), strict=True))
    # Context says what a quote is about. A contradiction that the quote lacks by itself is NLI's quarrel with a title.
    alone = {x: dataclasses.replace(passages[x], text=_quote(x)) for x in prose if _quote(x) != passages[x].text}
    suspect = [x for x in alone if found[x].refute > _SUSPECT and not found[x].instead]
    for item, bare in zip(suspect, await stances([(statement, alone[x], bearings[x]) for x in suspect]), strict=True):
        if (excess := found[item].refute - bare.refute) > 0:
            found[item] = replace(found[item], support=round(found[item].support / (1 - excess), 4), refute=bare.refute)
    return rulings | found


async def _stances(
    ctx: Context, settings: Settings, language: str, pairs: Sequence[tuple[str, figures.Passage, float]]
) -> list[Reading]:
    """Each pair is a statement, a passage, and how much the one bears on the other."""
    compared = [figures.compare(statement, language, passage) for statement, passage, _ in pairs]
    asked: dict[str, dict[str, None]] = {}
    for one in compared:
        for hypothesis in filter(None, (one.statement, one.rival)):
            asked.setdefault(hypothesis, {})[one.premise] = None
    replies = await together(entailment.entail(ctx, x, language == "en", list(asked[x])) for x in asked)
    nli = {x: dict(zip(asked[x], reply, strict=True)) for x, reply in zip(asked, replies, strict=True)}

    def reading(statement: str, passage: figures.Passage, bearing: float, one: figures.Comparison) -> Reading:
        alike, rival = passage.language == language, nli[one.rival][one.premise] if one.rival else None
        pair = stance.Pair(statement, one, alike, bearing, nli[one.statement][one.premise], rival)
        found = stance.of(pair, settings.encoders, english=alike and language == "en")
        instead = one.instead if rival and rival.support >= entailment.DECISIVE else ""
        return Reading(
            support=found.support,
            refute=found.refute,
            bearing=bearing,
            overlap=round(stance.overlap(statement, passage.text), 3) if alike else None,
            instead=instead if found.refute > found.support else "",
        )

    return [reading(*pair, one) for pair, one in zip(pairs, compared, strict=True)]


def _passage(item: Evidence, statement: str, language: str) -> figures.Passage:
    """The quote, after what of its title, headings and last sentence before has words of the statement that it lacks.
    More would let an idle quote pass for what its neighbour says."""
    quote = _quote(item)
    own, year = languages.detect(quote), item.published.year if item.published else None
    has_figures = bool(amounts.find(statement, language) and amounts.find(quote, own))
    if item.is_copy:  # a page's title need not be about its picture
        return figures.Passage(quote, own, year)
    if languages.detect(f"{item.title} {quote}") != language:
        return figures.Passage(item.in_context if has_figures else quote, own, year)
    *headings, line = (item.context or "").partition(QUOTE)[0].strip().split("\n")
    before = [line[start:end].strip() for start, end in text.sentence_spans(line, own)][-1:]

    def held(*texts: str) -> float:
        return stance.overlap(statement, " ".join(texts))

    leads: list[str] = []
    for lead in (x[:_LONGEST_LEAD] for x in (item.title or urls.words(item.url or ""), *headings, *before)):
        quote_matters = (has_figures and not amounts.find(lead, own)) or held(*leads, lead, quote) > held(*leads, lead)
        if quote_matters and held(*leads, lead, quote) >= held(*leads, quote) + _WORTH_ADDING:
            leads.append(lead)
    return figures.Passage("".join(x + (": " if x[-1].isalnum() else " ") for x in leads) + quote, language, year)


def _quote(item: Evidence) -> str:
    return text.with_headers(item.quote, item.headers)


def _with(item: Evidence, readings: list[Reading]) -> Evidence:
    firmest = max(readings, key=lambda x: max(x.support, x.refute))
    return replace(item, readings=tuple(readings), entailment=Entailment(firmest.support, firmest.refute))
