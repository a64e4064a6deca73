"""A claim, as agents see it: without its gold label or gold evidence."""

import datetime
import itertools
import re
from collections.abc import Sequence
from pathlib import Path

import msgspec

from factwright_core.errors import InputError
from factwright_core.text import urls

MAX_CLAIM_CHARACTERS = 5_000


class Origin(msgspec.Struct, frozen=True, kw_only=True):
    """The input that a claim was taken from, known only so that it can be kept out of the evidence."""

    urls: tuple[str, ...] = ()
    sample: str = ""
    """How its text begins. With `words`, this tells a copy at another address."""
    words: int = 0


class Claim(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    text: str
    date: datetime.date | None = None
    claimant: str | None = None
    language: str | None = None
    """An ISO 639 code in lower case. Detected from the text when absent."""
    media: tuple[str, ...] = ()
    """Absolute paths or URLs."""
    review_urls: tuple[str, ...] = ()
    """Published fact-checks of this very claim, known only so that they can be kept out."""
    review_date: datetime.date | None = None
    origin: Origin | None = None
    media_names: tuple[str, ...] = ()
    """What people call each of the media, where an upload's path does not say."""


def with_file_names(text: str, sources: Sequence[str], names: Sequence[str] = ()) -> str:
    """`text` with each file called by its name alone, since it may be read on another machine."""
    files = {x: name or Path(x).name for x, name in itertools.zip_longest(sources, names) if not urls.is_web(x)}
    longest_first = "|".join(map(re.escape, sorted(files, key=len, reverse=True)))
    return re.sub(longest_first, lambda found: files[found[0]], text) if files else text


def claim_text(text: str, place: str) -> str:
    """`text` without surrounding space, or an error that starts with `place`."""
    text = text.strip()
    if not text:
        raise InputError(f"{place}: the claim is empty. Give the statement to check.")
    if len(text) > MAX_CLAIM_CHARACTERS:
        raise InputError(
            f"{place}: the claim has {len(text):,} characters and the limit is {MAX_CLAIM_CHARACTERS:,}. "
            "Keep the statement to check, or have `check --from` find the claims in it."
        )
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(f"{place}: the claim holds bytes that are not text. Save it as UTF-8.") from None
    return text
