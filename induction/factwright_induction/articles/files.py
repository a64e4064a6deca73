"""The articles in files of fact-checks."""

import datetime
import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from factwright_core.domain.claims import MAX_CLAIM_CHARACTERS
from factwright_core.errors import InputError
from factwright_core.messages import wire
from factwright_core.text import urls
from factwright_core.text.file_text import decode
from factwright_core.text.json_items import looks_like_json
from factwright_formats.claims import values
from factwright_formats.claims.json_rows import read_json
from factwright_formats.claims.rows import Record
from factwright_formats.datasets.companions import Companions
from factwright_formats.fact_checks.records import JSON_SUFFIXES, counted, days, read_bytes, within

Medium = Literal["none", "image", "video"]

_MAX_CHARACTERS = 2_000_000
_SHAPE = 'Write one {"url": ..., "claim": ..., "text": ...} a line, with the article under "text" or "html".'
_VIDEO_SUFFIXES = (".mp4", ".mov", ".webm", ".mkv", ".avi")


class Article(msgspec.Struct, frozen=True, kw_only=True, dict=True):
    url: str = ""
    claim: str = ""
    title: str = ""
    claimant: str = ""
    published: datetime.date | None = None
    text: str = ""
    html: str = ""
    links: tuple[str, ...] = ()
    medium: Medium = "none"
    """What came with the claim, where the file says."""

    @functools.cached_property
    def id(self) -> str:
        return wire.digest(wire.encode(self))

    @property
    def statement(self) -> str:
        """What was checked. A title stands in for a missing claim."""
        return self.claim or self.title


@dataclass(frozen=True)
class Archive:
    articles: list[Article]
    """Oldest first, whatever the order of the files and their lines."""
    notes: list[str]


def read_articles(paths: Sequence[Path]) -> Archive:
    found: list[Article] = []
    notes: list[str] = []
    for file in (file for path in paths for file in _files(path)):
        articles, remarks = _read(file)
        found += articles
        notes += [f"{file.name}: {remark}" for remark in remarks]
    distinct = _distinct(sorted(found, key=lambda article: (article.published or datetime.date.min, article.id)))
    counts = {
        "Duplicates, left out": len(found) - len(distinct),
        "Without a claim, so that the title stands in for it": sum(bool(x.title and not x.claim) for x in distinct),
        "Without a claim or a title, and so of no use to the probe and priors": sum(not x.statement for x in distinct),
    }
    return Archive(distinct, notes + counted(counts))


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if files := sorted(x for x in path.glob("[!.]*") if x.suffix.lower() in JSON_SUFFIXES):
        return files
    raise InputError(f"{path}: the folder has no .json or .jsonl files. Give a file of articles.")


def _read(path: Path) -> tuple[list[Article], list[str]]:
    text, notes = decode(read_bytes(path), path)
    if not text.strip():
        raise InputError(f"{path}: the file is empty. {_SHAPE}")
    if not looks_like_json(text):
        raise InputError(f"{path}: the file is not JSON or JSON Lines. {_SHAPE}")
    beside, rows = Companions(path.absolute().parent), read_json(text, path).rows
    records = [(record, row.place) for row in rows for record in within(row.values, row.place, beside)]
    written = [values.optional_text(record.get("published"), place, "date") for record, place in records]
    dates = days({text for text in written if text})
    entries = [_article(record, place, dates.get(x or "")) for (record, place), x in zip(records, written, strict=True)]
    if not (articles := [entry for entry in entries if entry.text or entry.html]):
        raise InputError(" ".join([f"{path}: no entry has an article's text.", *beside.notes(), _SHAPE]))
    counts = {
        "Without text, left out": len(entries) - len(articles),
        "With an unreadable or ambiguous date, taken as undated": sum(bool(x) and x not in dates for x in written),
    }
    return articles, [*notes, *beside.notes(), *counted(counts)]


def _article(record: Record, place: str, published: datetime.date | None) -> Article:
    def field(name: str) -> str:
        return (values.optional_text(record.get(name), place, name) or "")[:_MAX_CHARACTERS]

    def line(name: str) -> str:
        return " ".join(field(name).split())[:MAX_CLAIM_CHARACTERS]

    return Article(
        url=field("url") or field("link"),
        claim=line("claim"),
        title=line("title"),
        claimant=line("claimant"),
        published=published,
        text=field("text"),
        html=field("html"),
        links=_links(record.get("links") or [], place),
        medium=_medium(record.get("media")),
    )


def _links(given: object, place: str) -> tuple[str, ...]:
    if not isinstance(given, list):
        raise InputError(f'{place}: "links" is not a list. Write it as ["https://...", ...].')
    addresses = (item.get("url") if isinstance(item, dict) else item for item in given)
    return tuple(filter(None, (values.as_url(values.text_of(x, place, "link")) for x in addresses)))


def _medium(files: object) -> Medium:
    if not files or not isinstance(files, list):
        return "none"
    return "video" if any(str(name).lower().endswith(_VIDEO_SUFFIXES) for name in files) else "image"


def _distinct(articles: Sequence[Article]) -> list[Article]:
    """Two are the same if they share two of address, claim and text: one page may check several claims."""
    seen: set[tuple[str, str]] = set()
    kept = []
    for article in articles:
        body = wire.digest(" ".join((article.text or article.html).split()).encode())
        claim, page = article.claim.casefold(), urls.canonical(article.url) if article.url else body
        keys = {(body, claim), (page, claim), *([(page, body)] if article.url else [])}
        if seen.isdisjoint(keys):
            kept.append(article)
        seen |= keys
    return kept
