"""Whether two texts say the same thing in the same words."""

import functools

import regex

from factwright_core.text.words import fold, keywords

_AGENCY_CREDIT = regex.compile(r"^\s*[\p{Lu} ,.]*\(\p{Lu}[\p{L} ]*\)\s*[–—-]+\s+")
"""As in `SKARNE (Wire) - `."""
_TOKEN = regex.compile(r"\w+(?:[.,]\d+)*|[\p{S}%?]|(?<!\w)-(?=\d)")
"""Words, and the marks that change what a figure or a statement says."""


def repeats(text: str, other: str) -> bool:
    """Whether the two differ only in case, punctuation and an agency's credit.

    Nothing looser will do, because any one word can turn a statement into its opposite.
    """
    return wording(text) == wording(other)


def share_in(text: str, other: str) -> float:
    """The share of `text`'s three-word runs that `other` has too."""
    own = _shingles(text)
    return len(own & _shingles(other)) / len(own)


@functools.lru_cache(maxsize=4096)
def wording(text: str) -> tuple[str, ...]:
    """Equal for texts that repeat one another."""
    return tuple(_TOKEN.findall(fold(_AGENCY_CREDIT.sub("", text))))


def _shingles(text: str) -> frozenset[tuple[str, ...]]:
    words = keywords(text)
    return frozenset(zip(words, words[1:], words[2:], strict=False)) or frozenset([tuple(words)])
