"""The records in a file of fact-checks: our own JSON Lines, feeds that nest such items, WatClaimCheck and VeriTaS."""

import contextlib
import datetime
from collections.abc import Iterator
from pathlib import Path

import msgspec

from factwright_core.errors import InputError
from factwright_core.text.dates import parse_date, read_dates
from factwright_formats.claims.rows import Record
from factwright_formats.datasets import veritas, watclaimcheck
from factwright_formats.datasets.companions import Companions

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
MAX_FILE_BYTES = 1_000_000_000


def within(row: Record, place: str, beside: Companions) -> list[Record]:
    """The row's fact-checks, under our names."""
    return [_converted(record, place, beside) for record in _unnested(row)]


def days(written: set[str]) -> dict[str, datetime.date]:
    """Together they settle which number is the day. One that cannot be read is left out."""
    with contextlib.suppress(InputError):
        return dict(zip(written, read_dates([(text, "") for text in written]), strict=True))
    found = {}
    for text in written:
        with contextlib.suppress(InputError):
            found[text] = parse_date(text, "")
    return found


def counted(counts: dict[str, int]) -> list[str]:
    """A note for each thing that happened at all."""
    return [f"{what}: {count:,}." for what, count in counts.items() if count]


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path}: the file is larger than the limit of {MAX_FILE_BYTES / 1e9:g} GB. Split it.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the path of a file of articles.") from None


def _unnested(record: Record) -> Iterator[Record]:
    """The record itself, or the items of the lists called `articles` inside it."""
    if isinstance(record.get("articles"), list):
        yield from (item if isinstance(item, dict) else {} for item in record["articles"])
    elif {"text", "html", "claim", "metadata"}.isdisjoint(record) and any(isinstance(x, dict) for x in record.values()):
        yield from (item for inner in record.values() if isinstance(inner, dict) for item in _unnested(inner))
    else:
        yield record


def _converted(record: Record, place: str, beside: Companions) -> Record:
    """A data set's record under our names."""
    if watclaimcheck.matches(record):
        name, convert = "WatClaimCheck", watclaimcheck.convert
    elif "article_content" in record or veritas.matches(record):
        name, convert = "VeriTaS", veritas.convert
    else:
        return record
    try:
        found = convert(record, beside)
    except msgspec.ValidationError as error:
        raise InputError(f"{place}: not an entry as {name} files have them ({error}). Correct it.") from None
    reviews = found["review_url"] if isinstance(found["review_url"], list) else [found["review_url"]]
    original = record.get("original_claim")  # the article is about this, and not about a rectified claim
    return {
        "url": record.get("review_url") or next(iter(reviews), None),
        "claim": original if original and isinstance(original, str) else found["claim"],
        "claimant": found.get("claimant"),
        "published": found["review_date"] or record.get("review_date") or record.get("date"),
        "text": found["article"],
        "links": found.get("evidence"),
        "media": found.get("media"),
        "rating": found["label"],
        "score": found.get("score"),
    }
