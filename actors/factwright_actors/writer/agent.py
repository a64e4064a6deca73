"""The writer: a claim, its rating and its evidence go in; an article whose sentences hold comes out."""

import dataclasses
import itertools
from collections.abc import Sequence

from msgspec.structs import replace

from factwright_actors.common.prompting import Model
from factwright_actors.writer import excerpts, framing, phrases, sources, submission
from factwright_actors.writer.draft import CLAIM, Brief, Copy
from factwright_actors.writer.editor import Editor
from factwright_actors.writer.excerpts import Excerpt
from factwright_actors.writer.llm import LlmWriter
from factwright_actors.writer.local import LocalWriter
from factwright_actors.writer.nli_verifier import NliVerifier
from factwright_actors.writer.phrases import Phrases
from factwright_core.domain import results
from factwright_core.domain.articles import Article, Investigation, Sentence
from factwright_core.domain.results import Notice
from factwright_core.messages.agents import Write
from factwright_core.runtime.context import Context
from factwright_core.settings import Settings
from factwright_core.settings.presets import LOCAL
from factwright_core.settings.setup import Setup
from factwright_core.text import languages

_NOTICES = {
    "no_evidence": "None of the sources was usable, so the article cites nothing.",
    "rating_contradicted": "The evidence points against the rating. The article says so.",
    "rating_unconfirmed": "The sources were not found to settle the claim, so the rating rests on whoever gave it.",
    "unrated": "The claim came without a rating, so the article has no conclusion.",
    "draft_rejected": "Too few of the model's sentences held, so the article quotes its sources instead.",
    "mixed_languages": "Some of the article is not in the claim's language.",
}
_IN_DOUBT = ("contradicted", "thin")
_OVERRULED = "The sources that are cited do not bear out the editor's rating by themselves."


async def write(ctx: Context, setup: Setup, request: Write) -> Article:
    settings = setup.settings
    language = request.claim.language or languages.detect(request.claim.text)
    request = replace(request, claim=replace(request.claim, language=language))
    claim, rating, wording = request.claim, request.rating, phrases.in_language(language)

    read = await excerpts.select(ctx, claim, request.documents, settings.write.sentences)
    brief = None if settings.model == LOCAL else _brief(request, read)
    drafted = await _in_prose(ctx, setup, brief, wording) if brief else None
    copy = drafted or await _in_quotations(ctx, settings, request, read, wording)
    found = request.investigation or Investigation()
    if found.editors_rating:
        copy = _as_rated_by_a_person(copy, request, found.editors_rating.note, wording)

    has_evidence = bool(drafted or copy.sources or found.editors_rating)  # a person may know what we cannot cite
    closing = framing.closing(rating, copy.standing, wording, has_evidence=has_evidence)
    paragraphs = [paragraph for paragraph in (*copy.paragraphs, closing) if paragraph]
    cited = list(dict.fromkeys(n for sentence in itertools.chain(*paragraphs) for n in sentence.references))
    references = tuple(copy.sources[number].reference for number in cited)
    article = Article(
        id=claim.id,
        language=language,
        writer=settings.model,
        rating=rating.name if rating else None,
        rated_by=found.editors_rating.author if found.editors_rating else None,
        machine_rating=found.machine_rating,
        headline=copy.headline,
        paragraphs=tuple(
            tuple(replace(x, references=tuple(sorted(cited.index(n) + 1 for n in x.references))) for x in paragraph)
            for paragraph in paragraphs
        ),
        references=references,
        unused=_unused(request, read, {source.url for source in references}),
        notices=(*request.notices, *_notices(request, copy, wording, bool(brief), bool(drafted)), *copy.notices),
        repaired=copy.repaired,
        dropped=copy.dropped,
    )
    if not any(excerpt.scores for excerpt in read):
        return article
    written = article.cited_paragraphs[: -1 if closing else None]
    prose = written if drafted else [written[0][:1]]  # a compiled article gives only its opening
    closing = framing.closing(rating, copy.standing, wording, has_evidence=True)
    return replace(article, submission=submission.paragraphs(prose, read, closing, wording))


def _as_rated_by_a_person(copy: Copy, request: Write, note: str | None, wording: Phrases) -> Copy:
    """The article gives a person's rating without a hedge, and their note as the reason. Any doubt goes in a notice."""
    doubts = [Notice("rating_overruled", f"{_OVERRULED} {copy.reason}".strip())] if copy.standing in _IN_DOUBT else []
    headline = framing.headline(request.claim, request.rating, "not testable", wording)
    paragraphs = [*copy.paragraphs, [Sentence(text=framing.printable(note))] if note else []]
    return dataclasses.replace(
        copy, headline=headline, paragraphs=paragraphs, standing="not testable", notices=[*doubts, *copy.notices]
    )


def _brief(request: Write, read: Sequence[Excerpt]) -> Brief | None:
    """None if there is no source to write from. A document keeps its place in the order given, which is often a
    fact-checker's line of argument."""
    if found := request.investigation:
        relevant_first = sorted(found.evidence, key=lambda item: item.id not in found.relevant)
        numbered = dict(enumerate(sources.of_evidence(relevant_first), 1))
    else:
        ranked = sorted(enumerate((x for x in read if x.is_usable), 1), key=lambda pair: -pair[1].score)
        numbered = {number: sources.of_excerpt(excerpt) for number, excerpt in ranked}
    if not numbered:
        return None
    rating = (request.rating.meaning or request.rating.name) if request.rating else None
    return Brief(request.claim, rating, {CLAIM: sources.of_claim(request.claim), **numbered}, found)


async def _in_prose(ctx: Context, setup: Setup, brief: Brief, wording: Phrases) -> Copy | None:
    settings = setup.settings
    writer, nli = LlmWriter(ctx, Model.of(setup, "writer")), NliVerifier(ctx, settings.write.support)
    seen, lines = await writer.draft(brief)
    edited = await Editor(seen, writer, nli if settings.write.verifier == "nli" else writer, nli).edit(lines)
    if not edited.is_usable:
        return None
    copy = edited.copy(seen, wording)
    if unseen := [source.name for number, source in brief.sources.items() if number not in seen.sources]:
        notice = Notice("sources_unseen", f"The model had no room for, or refused: {', '.join(unseen)}.")
        return dataclasses.replace(copy, notices=[*copy.notices, notice])
    return copy


async def _in_quotations(
    ctx: Context, settings: Settings, request: Write, read: Sequence[Excerpt], wording: Phrases
) -> Copy:
    writer = LocalWriter(request.claim, request.rating, wording)
    if request.investigation:
        return writer.from_run(request.investigation, settings.write.sentences)
    return await writer.from_documents(ctx, settings, read)


def _unused(request: Write, read: Sequence[Excerpt], cited: set[str]) -> tuple[results.Source, ...]:
    found = dict.fromkeys(x.url for x in request.investigation.evidence if x.url) if request.investigation else ()
    left = [*map(_why_unused, read), *(results.Source(url, "read", "the article does not need it") for url in found)]
    return tuple(source for source in left if source.url not in cited)


def _why_unused(excerpt: Excerpt) -> results.Source:
    url = excerpt.document.url
    if not excerpt.page.sentences:
        return results.Source(url, "failed", excerpt.document.problem or "it is empty")
    if not excerpt.page.statements:
        return results.Source(url, "failed", "it has no statement: only menus, a wall, an error or a bare figure")
    why = "the article does not need it" if excerpt.leads else "nothing in it bears on the claim"
    return results.Source(url, "read", why)


def _notices(request: Write, copy: Copy, wording: Phrases, asked: bool, drafted: bool) -> list[Notice]:
    cited = [sentence.text for sentence in itertools.chain(*copy.paragraphs) if sentence.references]
    used = {wording.language, *map(languages.detect, [" ".join(cited)] if drafted and cited else cited)}
    raised = {
        "no_evidence": not drafted and not copy.sources,
        "rating_contradicted": copy.standing == "contradicted",
        "rating_unconfirmed": copy.standing in ("open", "thin") and bool(copy.sources),
        "unrated": request.rating is None,
        "draft_rejected": asked and not drafted,
        "mixed_languages": used != {request.claim.language},
    }
    reasons = dict.fromkeys(("rating_contradicted", "rating_unconfirmed"), copy.reason)
    return [Notice(x, f"{_NOTICES[x]} {reasons.get(x, '')}".strip()) for x, applies in raised.items() if applies]
