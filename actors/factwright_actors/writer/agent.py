"""The writer: a claim, its rating and its evidence go in; an article whose citations hold comes out."""

from collections.abc import Sequence
from dataclasses import replace as with_fields

from msgspec.structs import replace

from factwright_actors.common import names
from factwright_actors.common.prompting import Model
from factwright_actors.writer import excerpt_selection, framing, local, phrases, terms
from factwright_actors.writer.editor import Edited, Editor
from factwright_actors.writer.excerpt_selection import Excerpt
from factwright_actors.writer.llm import Drafter
from factwright_actors.writer.local import Paragraph
from factwright_actors.writer.outline import Outline, make_outline
from factwright_actors.writer.phrases import Phrases
from factwright_actors.writer.verifier import CitedSource, Verifier
from factwright_core.domain.articles import Article, Reference, Sentence
from factwright_core.domain.claims import Claim
from factwright_core.domain.results import Notice, Source
from factwright_core.messages.agents import Write
from factwright_core.runtime.context import Context
from factwright_core.settings import Settings
from factwright_core.settings.presets import LOCAL
from factwright_core.settings.setup import Setup
from factwright_core.text import languages

_NOTICES = {
    "no_evidence": "None of the sources was usable, so the article cites nothing.",
    "rating_contradicted": "The evidence points against the rating. The article says so.",
    "rating_unconfirmed": "No single source was found to settle the claim, so the rating rests on whoever gave it.",
    "unrated": "The claim came without a rating, so the article has no conclusion.",
    "draft_rejected": "None of the model's sentences passed the verifier, so the article quotes its sources instead.",
    "mixed_languages": "Some of the article is not in the claim's language.",
}


async def write(ctx: Context, setup: Setup, request: Write) -> Article:
    settings = setup.settings
    language = request.claim.language or languages.detect(request.claim.text)
    request = replace(request, claim=replace(request.claim, language=language))
    claim, rating, wording = request.claim, request.rating, phrases.in_language(language)

    excerpts, unused = await excerpt_selection.select(ctx, claim, request.documents, settings.write.sentences)
    outline = await make_outline(ctx, settings, claim, rating, excerpts)
    observed = [Sentence(text=wording.sentence(finding)) for finding in request.observations]
    body = Edited(local.body(outline.points, wording))
    closing = [framing.conclusion(rating, outline.standing, wording)] if rating else []
    if not excerpts and not observed:
        closing = framing.without_evidence(rating, wording)
    elif excerpts and settings.model != LOCAL:
        body, closing = await _in_prose(ctx, settings, request, outline, wording, closing)

    opening = framing.opening(claim, wording, [sentence for x in excerpts for sentence in x.page.sentences])
    paragraphs, cited = _renumbered([[opening], *body.paragraphs, observed, closing], outline)
    uncited = [Source(x.document.url, "read", "the draft does not draw on it") for x in excerpts if x not in cited]
    return Article(
        id=claim.id,
        language=language,
        writer=settings.model,
        rating=rating.name if rating else None,
        headline=framing.headline(claim, wording),
        paragraphs=paragraphs,
        references=tuple(map(_reference, cited)),
        unused=(*unused, *uncited),
        notices=request.notices + _notices(request, outline, body.paragraphs, wording, settings.model != LOCAL),
        repaired=body.repaired,
        dropped=body.dropped,
    )


async def _in_prose(
    ctx: Context, settings: Settings, request: Write, outline: Outline, wording: Phrases, closing: list[Sentence]
) -> tuple[Edited, list[Sentence]]:
    """A model's body, with a quotation from each source that is missing from it; and its conclusion, if that holds."""
    claim, points = request.claim, dict(enumerate(outline.points, 1))
    cited_sources = {number: _cited_source(point.excerpt, claim, wording) for number, point in points.items()}
    drafter = Drafter(ctx, Model.of(settings, "writer"), claim, points)
    verifier = Verifier(ctx, cited_sources, claim.language == "en", settings.write.support)
    editor = Editor(drafter, verifier, wording, request.rating)

    draft = await drafter.draft(wording.meaning(request.rating) if request.rating else "none yet")
    body = await editor.body(draft)
    cited = {number for paragraph in body.paragraphs for sentence in paragraph for number in sentence.references}
    quoted = local.supplement({n: point for n, point in points.items() if n not in cited}, wording)
    body = with_fields(body, paragraphs=[*body.paragraphs, *quoted])
    if closing and outline.standing != "contradicted":
        closing = await editor.conclusion(draft, body.paragraphs, closing[0])
    return body, closing


def _cited_source(excerpt: Excerpt, claim: Claim, wording: Phrases) -> CitedSource:
    document = excerpt.document
    # A page says "Evers" where an article, having the claim, says "Tony Evers".
    shared = [name for name in names.find(claim.text) if terms.of(name) & terms.of(excerpt.passage)]
    known = [*shared, excerpt.name, document.title, wording.day(document.published) if document.published else ""]
    heading = ", ".join(filter(None, known)) + ":"
    if document.carries_media:
        heading += " the same picture, with this caption:"
    return CitedSource(excerpt.page.sentences, heading, excerpt.passage if excerpt.language != claim.language else "")


def _renumbered(
    paragraphs: Sequence[Paragraph], outline: Outline
) -> tuple[tuple[tuple[Sentence, ...], ...], list[Excerpt]]:
    """From the outline's numbers to those of a list of references, which goes by first citation."""
    order = list(dict.fromkeys(n for paragraph in paragraphs for sentence in paragraph for n in sentence.references))
    renumbered = tuple(
        tuple(replace(x, references=tuple(sorted(order.index(n) + 1 for n in x.references))) for x in paragraph)
        for paragraph in paragraphs
        if paragraph
    )
    return renumbered, [outline.points[number - 1].excerpt for number in order]


def _reference(excerpt: Excerpt) -> Reference:
    source = excerpt.document
    return Reference(
        url=source.url, name=excerpt.name, title=source.title, published=source.published, snippet=source.snippet
    )


def _notices(
    request: Write, outline: Outline, body: Sequence[Paragraph], wording: Phrases, drafted: bool
) -> tuple[Notice, ...]:
    language, written = request.claim.language, [sentence for paragraph in body for sentence in paragraph]
    prose = " ".join(sentence.text for sentence in written if sentence.basis == "verified")
    quoted = {outline.points[n - 1].excerpt.language for x in written if x.basis == "quoted" for n in x.references}
    used = {wording.language, *quoted, *([languages.detect(prose)] if prose else [])}
    raised = {
        "no_evidence": not written and not request.observations,
        "rating_contradicted": outline.standing == "contradicted",
        "rating_unconfirmed": outline.standing == "open" and bool(written),
        "unrated": request.rating is None,
        "draft_rejected": drafted and bool(written) and not prose,
        "mixed_languages": used != {language},
    }
    return tuple(Notice(code, _NOTICES[code]) for code, applies in raised.items() if applies)
