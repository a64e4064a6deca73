"""The claims in an input, without a language model: its own sentences and clauses, chosen and lightly cleaned."""

import collections
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import regex

from factwright_actors.common import names
from factwright_actors.extractor import cleaning, prominence, relative_dates, worth
from factwright_actors.extractor.reasoner import Candidate
from factwright_actors.extractor.references import References, full_names, with_full_names
from factwright_actors.extractor.sentences import Sentence
from factwright_actors.weighing import statements
from factwright_core import text
from factwright_core.domain.extraction import Kind, Material
from factwright_core.domain.results import Notice
from factwright_core.messages import vectors
from factwright_core.messages.encoders import Embed
from factwright_core.runtime.context import Context
from factwright_core.runtime.tasks import together
from factwright_core.settings.sections import GRANITE
from factwright_core.text import languages

_FEWEST_WORDS = 2
_BATCH = 256
_FACTUAL = 0.3
"""From this probability on, a sentence counts as a fact. To refuse a check costs more than to make one in vain."""
_POST = 1_500
"""Characters."""
_SHOWS = regex.compile(r"\b(?:this|these|the) (?:\w+ )?(?:photo|picture|pic|image|video|footage|clip)", regex.I)
_EXCLAIMS = regex.compile(r"What an? ")
_OTHER_KINDS: tuple[Kind, ...] = ("opinion", "prediction", "joke")


@dataclass(frozen=True)
class _Clause:
    sentence: Sentence
    words: str
    """As it was said, but clean."""
    claim: str


class LocalExtractor:
    def merges(self, said: Sequence[Sentence]) -> bool:
        return False

    async def find(
        self, ctx: Context, material: Material, said: Sequence[Sentence]
    ) -> tuple[list[Candidate], list[Notice]]:
        whole = " ".join(x.words for x in said)
        language = languages.detect(whole[:2000])
        if not (clauses := list(_clauses(material, said, language, whole))):
            return [], []
        texts = [x.words for x in clauses]
        embedded = tuple(map(worth.to_embed, texts))
        batches = (Embed(texts=embedded[n : n + _BATCH], model=GRANITE) for n in range(0, len(texts), _BATCH))
        rows = np.vstack([vectors.unpack(x) for x in await together(map(ctx.call, batches))])
        appraisals = worth.appraise(texts, rows)
        worths = [x.worth for x in appraisals]
        if prominence.is_article(said):
            worths = prominence.weighted([x.claim for x in clauses], worths)
        kept = [
            (x, kind, share)
            for x, one, share in zip(clauses, appraisals, worths, strict=True)
            if (kind := _kind(x, one))
        ]

        topic = _topic(whole) if len(whole) <= _POST and language == "en" else None
        captions = [x for x, kind, _ in kept if kind == "fact" and x.sentence.part.form in ("typed", "page")]
        candidates = [
            Candidate(
                claim=_placed(x.claim, topic) if kind == "fact" else x.claim,
                sentences=[x.sentence],
                kind=kind,
                worth=share,
                speaker=x.sentence.speaker,
                about_media=captions == [x] or bool(_SHOWS.search(x.words)),
            )
            for x, kind, share in kept
        ]
        undated = not material.date and any(relative_dates.has_any(x.claim, language) for x in captions)
        return candidates, [
            Notice("no_date", "The input has no date, so words such as “last year” were left.")
        ] * undated


def _clauses(material: Material, said: Sequence[Sentence], language: str, whole: str) -> Iterator[_Clause]:
    references, surnames = References(material.claimant), full_names(whole)
    for sentence in said:
        if (speaker := sentence.speaker or material.claimant) != references.speaker:
            references = References(speaker)
        clean = cleaning.cleaned(sentence.words, language, whole)
        if (
            len(text.keywords(clean)) < _FEWEST_WORDS
            or _EXCLAIMS.match(clean)
            or not statements.asserts_something(clean)
        ):
            continue
        told = statements.asserted(clean)
        for words in map(statements.as_sentence, statements.clauses(told) if language == "en" else [told]):
            claim = (
                cleaning.shortened(with_full_names(references.resolved(words), surnames)) if language == "en" else words
            )
            yield _Clause(
                sentence, words, relative_dates.resolved(claim, language, material.date) if material.date else claim
            )


def _kind(clause: _Clause, appraisal: worth.Appraisal) -> Kind | None:
    """None for what asserts nothing, such as a greeting."""
    shares = appraisal.kinds
    likeliest = max(shares, key=shares.__getitem__)
    if shares["fact"] >= _FACTUAL or likeliest in ("fact", "detail"):
        return "fact"
    if likeliest == "prediction" and statements.asks_if_true(clause.sentence.words):  # it was heard as news
        return "fact"
    return next((kind for kind in _OTHER_KINDS if kind == likeliest), None)


def _topic(whole: str) -> str | None:
    """The name that a post keeps coming back to, as in "WAKE UP SKARNE ... #Skarne"."""
    tagged = regex.findall(r"#(\p{Lu}\p{Ll}+)\b", whole)
    counts = collections.Counter(text.keywords(whole))
    recurring = {name for name in tagged if counts[name.casefold()] > 1 and name.lower() not in whole}
    return recurring.pop() if len(recurring) == 1 else None


def _placed(claim: str, topic: str | None) -> str:
    return f"{topic}: {claim}" if topic and not names.find(claim[1:]) and not text.has_phrase(claim, topic) else claim
