"""Each given document's few sentences that bear on the claim. Keywords shortlist them, and the reranker chooses."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

from factwright_actors.writer import english, page_text, sentences, terms
from factwright_actors.writer.page_text import Page, Statement
from factwright_core.domain.articles import Document
from factwright_core.domain.claims import Claim
from factwright_core.domain.results import GAP
from factwright_core.messages.encoders import Rerank
from factwright_core.runtime.context import Context
from factwright_core.runtime.tasks import together
from factwright_core.text import languages

_SHORTLIST = 8
"""For each page; twice as many where it is in another language than the claim, since keywords then say little."""
_CERTAIN, _LIKELY, _RELEVANT = 0.5, 0.1, 0.02
_NO_REPORT = 0.3
_NEAR_THE_BEST = 0.05
_FROM_ONE_SOURCE = 6
_ANTECEDENTS = 2
_TIES = 3
_WHOLE = 3_000
"""Characters. A language model reads all of a page that is no longer."""


@dataclass(frozen=True)
class Excerpt:
    document: Document
    page: Page
    language: str
    scores: dict[Statement, float]
    """The shortlist, best first."""
    claim: Claim
    share: int
    """How many sentences each document may give."""

    @property
    def score(self) -> float:
        return max(self.scores.values(), default=0)

    @property
    def is_usable(self) -> bool:
        return bool(self.page.statements) or any(map(str.isdigit, self.for_a_model))

    @functools.cached_property
    def leads(self) -> list[Statement]:
        """The statements that bear on the claim, best first."""
        found = list(filter(self._bears, self.scores))
        if self._is_short:
            found += [
                x for x in self.scores if x not in found and x.whole and x.paragraph in {y.paragraph for y in found}
            ]
        return found[: self.share]

    @property
    def _is_short(self) -> bool:
        return len(self.page.statements) <= _SHORTLIST

    def _bears(self, statement: Statement) -> bool:
        """The reranker gives a sentence that says nothing a middling score, so shared words must confirm one. A short
        page has been cut to what matters already, but a long one is sure to share a word or two by chance."""
        score = self.scores[statement]
        ties = len(terms.of(statement.in_context) & terms.of(f"{self.claim.text} {self.claim.claimant or ''}"))
        if self.language != self.claim.language:
            return score >= max(_LIKELY, _NEAR_THE_BEST * self.score)
        if self._is_short:
            has_content = bool(statement.question) or (statement.whole and len(terms.of(statement.text)) > 1)
            return ties > 0 or (score >= _RELEVANT and has_content)
        needed = 1 if score >= _CERTAIN else _TIES - (score >= _LIKELY)
        return score >= max(_RELEVANT, _NEAR_THE_BEST * self.score) and ties >= needed

    def with_antecedents(self, chosen: Sequence[Statement]) -> list[Statement]:
        """In the page's order, each after what it needs before it."""
        at, kept = {statement.place: statement for statement in self.page.statements}, set(chosen)
        for statement in chosen:
            for _ in range(_ANTECEDENTS):
                before = at.get(statement.place - 1)
                if not (before and (statement.continues or english.leans_back(statement.text))):
                    break
                kept.add(statement := before)
        return sorted(kept, key=lambda statement: statement.place)

    @functools.cached_property
    def for_a_model(self) -> str:
        """Generously, since it can tell what matters. Keywords add the rows of tables, which are no statements."""
        lines = self.page.sentences
        if sum(map(len, lines)) <= _WHOLE:
            return "\n".join(lines)
        best = [statement.place for statement in list(self.scores)[: self.share + 2]]
        best += terms.cover(terms.of(self.claim.text), list(map(terms.of, lines)), _TIES)
        shown = sorted({n for place in best for n in (place - 1, place, place + 1) if 0 <= n < len(lines)})
        return "\n".join(f"{GAP}\n" * (n > 0 and n - 1 not in shown) + lines[n][:_WHOLE] for n in shown)


async def select(ctx: Context, claim: Claim, documents: Sequence[Document], budget: int) -> list[Excerpt]:
    pages = [page_text.read(document.text, claim.text) for document in documents]
    share = min(_FROM_ONE_SOURCE, max(1, round(budget / max(1, sum(bool(page.statements) for page in pages)))))
    return await together(_excerpt(ctx, claim, *pair, share) for pair in zip(documents, pages, strict=True))


async def _excerpt(ctx: Context, claim: Claim, document: Document, page: Page, share: int) -> Excerpt:
    if not page.statements:
        return Excerpt(document, page, claim.language or "", {}, claim, share)
    held = {statement: terms.of(statement.in_context) for statement in page.statements}
    weights = terms.rarity(terms.of(claim.text), list(held.values()))
    likeliest = sorted(held, key=lambda x: -terms.weight(held[x], weights) * _worth(x))
    language = languages.detect(" ".join(statement.text for statement in likeliest[:_SHORTLIST]))
    shortlist = likeliest[: _SHORTLIST if language == claim.language else 2 * _SHORTLIST]
    found = await ctx.call(Rerank(query=claim.text, texts=tuple(x.in_context for x in shortlist)))
    scores = sorted(zip(shortlist, found, strict=True), key=lambda pair: -pair[1] * _worth(pair[0]))
    return Excerpt(document, page, language, dict(scores), claim, share)


def _worth(statement: Statement) -> float:
    """A headline, or a call to the reader, matches a claim better than the sentence that gives the facts."""
    reports = statement.whole and sentences.ended(statement.text) and not english.addresses_the_reader(statement.text)
    return 1 if reports or statement.question else _NO_REPORT
