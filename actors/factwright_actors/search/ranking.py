"""How close the passages of pages are in meaning to a claim or a query."""

import collections
import heapq
import math
from collections.abc import Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from factwright_actors.common.source_quality import SourceQuality
from factwright_actors.search.fetching import Document
from factwright_actors.weighing import statements
from factwright_core import text
from factwright_core.domain.claims import Claim
from factwright_core.domain.results import Evidence
from factwright_core.messages import vectors
from factwright_core.messages.encoders import Embed, Rerank
from factwright_core.runtime.context import Context

_QUERY_WEIGHT, _KEYWORD_WEIGHT = 0.3, 0.05
_SHORTEST = 12

_Embedded = dict[str, vectors.Matrix]
"""A page's passages, each with its vector."""


async def closeness(
    ctx: Context, documents: Sequence[Document], asked: tuple[str, ...], limit: int
) -> list[dict[str, list[float]]]:
    """For each page, how close its passages are to each of `asked`. At most `limit` of a page are newly embedded."""
    if not documents:
        return []
    targets = vectors.unpack(await ctx.call(Embed(texts=asked, query=True)))
    return [
        # In float64, the products are alike on any processor.
        {piece: (page[piece].astype(np.float64) @ targets.T).tolist() for piece in _quotable(page)}
        for page in await _embedded(ctx, documents, text.vocabulary(" ".join(asked)), limit)
    ]


async def for_claim(
    ctx: Context,
    documents: Sequence[Document],
    said: tuple[str, ...],
    queries: tuple[str, ...],
    quality: SourceQuality,
    limit: int,
) -> list[list[Evidence]]:
    """Up to `limit` passages of each page, by how close they are to any statement. The queries count a little."""
    asked, scored = (*said, *(x for x in dict.fromkeys(queries) if x not in said)), []
    for document, page in zip(documents, await closeness(ctx, documents, asked, limit), strict=True):
        bonus, found = quality.of(document.page.url, document.page.title), []
        meaning = {
            piece: (1 - _QUERY_WEIGHT) * max(near[: len(said)]) + _QUERY_WEIGHT * max(near)
            for piece, near in page.items()
        }
        for piece in heapq.nlargest(limit, meaning, key=meaning.__getitem__):
            shared = max(len(x & text.vocabulary(piece)) / max(1, len(x)) for x in map(text.vocabulary, said))
            relevance = (1 - _KEYWORD_WEIGHT) * meaning[piece] + _KEYWORD_WEIGHT * shared + bonus
            found.append(document.quoted(piece, round(min(max(relevance, 0.0), 1.0), 3)))
        scored.append(sorted(found, key=lambda item: -item.relevance))
    return scored


def statements_of(claim: Claim) -> tuple[str, ...]:
    return tuple(x.hypothesis for x in statements.of(claim)) or (claim.text,)


async def with_bearing(ctx: Context, passages: Sequence[Evidence], asked: Sequence[str]) -> list[Evidence]:
    """Each with the reranker's score for whichever of `asked` it bears on most."""
    if not (texts := tuple(item.in_context for item in passages)):
        return []
    scores = [await ctx.call(Rerank(query=one, texts=texts)) for one in asked]
    return [replace(item, bearing=max(own)) for item, *own in zip(passages, *scores, strict=True)]


async def closest(ctx: Context, claim: str, document: Document, limit: int) -> str | None:
    (passages,) = await for_claim(ctx, [document], (claim,), (), SourceQuality({}), limit)
    return passages[0].quote if passages else None


async def _embedded(ctx: Context, documents: Sequence[Document], wanted: frozenset[str], limit: int) -> list[_Embedded]:
    """A page from the index brings its vectors. The likeliest passages of all others are embedded in one call."""
    new = [[] if x.fetched.passages else _likeliest(x, wanted, limit) for x in documents]
    texts = [x.in_context(y) for x, own in zip(documents, new, strict=True) for y in own]
    rows = iter(vectors.unpack(await ctx.call(Embed(texts=tuple(texts)))) if texts else ())
    return [
        dict(zip(known.texts, vectors.unpack(known.vectors), strict=True))
        if (known := document.fetched.passages)
        else {piece: next(rows) for piece in own}
        for document, own in zip(documents, new, strict=True)
    ]


def _likeliest(document: Document, wanted: frozenset[str], limit: int) -> list[str]:
    """Of a long page, the passages that have the rarest of the wanted words."""
    pieces = _quotable(document.layout.lines.values())
    if len(pieces) <= limit:
        return pieces
    matches = {piece: wanted & text.vocabulary(piece) for piece in pieces}
    spread = collections.Counter(word for found in matches.values() for word in found)
    return heapq.nlargest(limit, pieces, key=lambda piece: math.fsum(spread[x] ** -0.5 for x in matches[piece]))


def _quotable(passages: Iterable[str]) -> list[str]:
    pieces = list(dict.fromkeys(passages))
    return [piece for piece in pieces if len(piece.encode()) >= _SHORTEST] or pieces
