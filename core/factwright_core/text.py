"""Sentences, passages and keywords, in any script."""

import functools
import unicodedata
from collections.abc import Iterator

import regex

from factwright_core import urls

PASSAGE_WIDTH = 500
"""About 120 tokens of English. A character of Chinese or Japanese counts as three."""

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"(?V1)([{_UNSPACED}]+)|\d+(?:[.,]\d+)+|[\w--[{_UNSPACED}]]+")
_WIDE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")
_SENTENCE_END = regex.compile(
    r"""(?<!\b(?:\p{Lu}|Mrs?|Ms|Dr|Prof|St|Sen|Rep|Gov|Gen|No|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|vs))
        [.!?]+["'”’»)]*\s+(?!\p{Ll})
      | [。！？।؟۔]+["”」』]*\s*
      | \n\s*""",
    regex.VERBOSE,
)
_MEASURED = 1_000
_COPIED = 0.7
_NEGATIONS = frozenset("not no never t nicht kein keine pas não non niet nie не नहीं لا لم".split())  # noqa: SIM905


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Start and end of each sentence; together they cover the text."""
    start = 0
    for end in _SENTENCE_END.finditer(text):
        yield start, end.end()
        start = end.end()
    if start < len(text):
        yield start, len(text)


def passages(text: str) -> list[str]:
    """The text in pieces that an encoder can read, each a verbatim part of one line."""
    found = []
    for line in text.splitlines():
        sample = line[:_MEASURED]
        limit = PASSAGE_WIDTH * (len(sample) + 1) // (len(sample) + 1 + 2 * len(_WIDE.findall(sample)))
        start = 0
        for opening, end in sentence_spans(line):
            if end - start > limit and opening > start:
                found.append(line[start:opening])
                start = opening
            while end - start > limit:
                space = line.rfind(" ", start + limit // 2, start + limit)
                cut = space if space > 0 else start + limit
                found.append(line[start:cut])
                start = cut
        found.append(line[start:])
    return [piece.strip() for piece in found if any(letter.isalnum() for letter in piece)]


def keywords(text: str) -> list[str]:
    """Words and numbers in lower case; pairs of characters where the script has no spaces."""
    words = []
    for match in _WORD.finditer(unicodedata.normalize("NFKC", text).casefold()):
        if run := match[1]:
            words += [run[i : i + 2] for i in range(max(1, len(run) - 1))]
        else:
            words.append(match[0].replace(",", ""))
    return words


@functools.lru_cache(maxsize=4096)
def _shingles(text: str) -> frozenset[tuple[str, ...]]:
    words = keywords(text)
    return frozenset(tuple(words[i : i + 3]) for i in range(max(1, len(words) - 2)))


def share_in(text: str, other: str) -> float:
    """The share of `text`'s three-word runs that `other` has too."""
    return len(_shingles(text) & _shingles(other)) / len(_shingles(text))


def repeats(text: str, other: str) -> bool:
    """Whether `text` is a copy of `other`, or of a part of it. A changed figure or a "not" makes it none."""
    if share_in(text, other) < _COPIED:
        return False
    new, lost = vocabulary(text) - vocabulary(other), vocabulary(other) - vocabulary(text)
    return not (any(word[0].isdigit() for word in new) or (new | lost) & _NEGATIONS)


@functools.lru_cache(maxsize=4096)
def vocabulary(text: str) -> frozenset[str]:
    return frozenset(keywords(text))


def in_context(url: str | None, title: str, passage: str) -> str:
    """A passage as encoders read it. A table row or a "she said" means little without its page's title, or
    failing that the words in its address."""
    heading = title or urls.words(url or "")
    return passage if heading in passage or passage in heading else f"{heading[:120]}: {passage}"
