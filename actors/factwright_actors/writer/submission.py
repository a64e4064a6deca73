"""An article under CheckThat!'s rules, which want every given source cited. None of this reaches a reader."""

from collections.abc import Sequence

from factwright_actors.writer import framing
from factwright_actors.writer.excerpts import Excerpt
from factwright_actors.writer.page_text import Statement
from factwright_actors.writer.phrases import Phrases
from factwright_core.domain.articles import Cited, Sentence

Paragraph = tuple[Cited, ...]


def paragraphs(
    prose: Sequence[Paragraph], excerpts: Sequence[Excerpt], closing: Sequence[Sentence], phrases: Phrases
) -> tuple[Paragraph, ...]:
    """The prose, then quotations from each source that it does not cite: only one, if it cites any."""
    cited = {url for paragraph in prose for sentence in paragraph for url in sentence.urls}
    quoted = _quotations([x for x in excerpts if x.document.url not in cited], phrases, 1 if cited else None)
    return tuple(filter(None, [*prose, *quoted, tuple(Cited(sentence.text) for sentence in closing)]))


def _quotations(excerpts: Sequence[Excerpt], phrases: Phrases, most: int | None) -> list[Paragraph]:
    def quoted(statement: Statement) -> str:
        question = "" if statement.whole or not statement.question else f"{phrases.quoted(statement.question)}: "
        return phrases.sentence(framing.printable(question + phrases.quoted(statement.text)))

    chosen = ((x.document.url, x.with_antecedents((x.leads or list(x.scores)[:1])[:most])) for x in excerpts)
    return [tuple(Cited(quoted(x), (url,)) for x in found) for url, found in chosen if found]
