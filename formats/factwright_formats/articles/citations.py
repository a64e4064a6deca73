"""The task's inline citations: `It opened in 1931 (source: https://a.example; https://b.example).`"""

import itertools
import re
from collections.abc import Collection, Iterator, Sequence

from factwright_actors.writer import sentences
from factwright_core import text
from factwright_core.domain.articles import Article, Cited

_OPENING = " (source: "
_MASK = "\ue000"
# A URL that was not given runs to the last bracket before a space, since it may hold brackets and semicolons.
_ANY_URL = r"\S+?(?=; |\)[^\s\w()]*(?:\s|$))"


def cite(sentence: str, urls: Sequence[str]) -> str:
    return f"{sentences.unstopped(sentence)}{_OPENING}{'; '.join(urls)})." if urls else sentence


def inline(article: Article) -> str:
    paragraphs = article.submission or article.cited_paragraphs
    return "\n\n".join(" ".join(cite(x.text, x.urls) for x in paragraph) for paragraph in paragraphs)


def parse(article: str, given: Collection[str]) -> list[Cited]:
    """The article's sentences. A citation that follows a full stop counts for the sentence before it."""
    url = "|".join([*(rf"{re.escape(x)}(?=; |\))" for x in sorted(given, key=len, reverse=True)), _ANY_URL])
    one = re.compile(f"({url})(?:; |\\)$)")
    groups: list[list[str]] = []

    def masked(found: re.Match[str]) -> str:
        groups.append(one.findall(found["urls"] + ")"))
        return _MASK

    hidden = re.sub(rf" ?\(source: (?P<urls>(?>{url})(?:; (?>{url}))*)\)", masked, article.replace(_MASK, ""))
    left = iter(groups)
    found = [
        Cited(sentence.replace(_MASK, ""), tuple(url for _ in range(sentence.count(_MASK)) for url in next(left)))
        for sentence in _sentences(hidden)
    ]
    return [sentence for sentence in found if sentence.urls or any(map(str.isalnum, sentence.text))]


def _sentences(masked: str) -> Iterator[str]:
    """A citation with a full stop ends a sentence, even inside a quotation. Other ends are found in the words alone,
    since a mask would hide an abbreviation, and a citation stays with the words before it."""
    for part in re.split(rf"(?<={_MASK}\.)\s+", masked):
        places = [n for n, letter in enumerate(part.removesuffix(f"{_MASK}.")) if letter != _MASK]
        spans = text.sentence_spans("".join(part[n] for n in places))
        starts = [places[start] for start, _ in spans if start]
        yield from (part[start:end].strip() for start, end in itertools.pairwise([0, *starts, len(part)]))


def faults(article: str, given: Collection[str]) -> list[str]:
    if not article.strip():
        return ["the article is empty"]
    parsed, found = parse(article, given), []
    cited = dict.fromkeys(url for sentence in parsed for url in sentence.urls)
    found += [f"it cites {url}, which is not one of its sources" for url in cited if url not in given]
    for sentence in parsed:
        if malformed := re.search(r"[(\[]\s*sources?\s*:.{0,60}", sentence.text, re.IGNORECASE):
            found.append(f"{malformed[0]!r} is not of the form (source: URL; URL)")
        elif stray := re.search(r"https?://\S+", sentence.text):
            found.append(f"{stray[0]} stands outside a citation")
    late = (
        url
        for url in cited
        if re.search(rf"[.!?][\"”]? \(source: {re.escape(url)}(?:\)|(?:; \S+)+\))(?:\s|$)", article)
    )
    return found + [f"the citation of {url} follows the full stop" for url in late]
