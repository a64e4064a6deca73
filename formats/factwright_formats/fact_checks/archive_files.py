"""A desk's archive, from whatever `learn` reads, from ClaimReview, or from a spreadsheet."""

import datetime
import typing
from collections.abc import Iterator, Sequence
from pathlib import Path

from factwright_core.domain import ratings
from factwright_core.domain.archive import FactCheck
from factwright_core.domain.claims import MAX_CLAIM_CHARACTERS
from factwright_core.domain.ratings import Meaning
from factwright_core.errors import InputError
from factwright_core.text import urls
from factwright_core.text.cells import normalise
from factwright_core.text.file_text import decode
from factwright_core.text.json_items import looks_like_json
from factwright_formats.claims import values
from factwright_formats.claims.detection import read_table
from factwright_formats.claims.json_rows import read_json
from factwright_formats.claims.rows import Record, Row
from factwright_formats.datasets.companions import Companions
from factwright_formats.fact_checks import claim_reviews, records
from factwright_providers.index import corpus_files
from factwright_providers.reading import UnreadableError, markup

_PAGES, _TABLES = (".html", ".htm", ".xhtml"), (".csv", ".tsv", ".xlsx")
_SHAPE = 'Give ClaimReview, or one {"url": ..., "claim": ..., "rating": ..., "published": ...} a line.'
_SUMMARY, _OPENING_HTML = 300, 20_000
_NOTHING: tuple[object, ...] = (None, "", [])
_KEYS = {
    "url": ("url", "link", "review_url", "article_url", "permalink", "id"),
    "claim": ("claim", "claim_reviewed", "statement"),
    "title": ("title", "headline"),
    "summary": ("summary", "subtitle", "description", "text", "review_body"),
    "rating": ("rating", "verdict", "label", "textual_rating", "alternate_name", "alternative_name"),
    "published": ("published", "date_published", "review_date", "date"),
    "media": ("media", "image", "images"),
}
"""The names that each field goes by, best first."""


def files(paths: Sequence[str]) -> list[Path]:
    found = []
    for path in map(Path, paths):
        if not path.exists():
            raise InputError(f"archive: {path} does not exist. Check the path.")
        read = (*records.JSON_SUFFIXES, *_PAGES, *_TABLES)
        found += [x for x in corpus_files.within(path) if x == path or x.suffix.lower() in read]
    return found


def read_archive(paths: Sequence[str]) -> tuple[list[FactCheck], list[str]]:
    """The fact-checks, and warnings. A folder may hold anything, so there a bad file is only left out."""
    found: dict[object, FactCheck] = {}
    notes, others = [], []
    for file in files(paths):
        try:
            checks, remarks = _read(file)
        except InputError as error:
            if str(file) in paths:
                raise
            others.append(error)
            continue
        found |= {(urls.exact(check.url), check.claim, check.published): check for check in checks}
        notes += [f"{file}: {remark}" for remark in remarks]
    if not found:
        raise InputError(f"archive: {', '.join(paths)} holds no fact-checks. {_SHAPE}")
    notes += [f"Files left out of the archive: {len(others):,}, such as {others[0]}"] if others else []
    return list(found.values()), notes


def _read(path: Path) -> tuple[list[FactCheck], list[str]]:
    notes: list[str] = []
    rows = [(place, _named(record)) for place, record in _records(path, notes)]
    written = [values.optional_text(record["published"], place, "date") or "" for place, record in rows]
    dates = records.days(set(written) - {""})
    entries = [_check(record, place, dates.get(x), path) for (place, record), x in zip(rows, written, strict=True)]
    if not (checks := [entry for entry in entries if entry.claim]):
        raise InputError(f"{path}: no entry has a claim or a title. {_SHAPE}")
    counts = {
        "Without a claim or a title, left out": len(entries) - len(checks),
        "With an unreadable or ambiguous date, taken as undated": sum(bool(x) and x not in dates for x in written),
        "With a picture that is not a file here, and so is not matched": sum(
            len(_listed(record["media"])) > len(entry.media) for (_, record), entry in zip(rows, entries, strict=True)
        ),
    }
    return checks, notes + records.counted(counts)


def _records(path: Path, notes: list[str]) -> Iterator[tuple[str, Record]]:
    """Each after its place. What the file's owner should know of its encoding is added to `notes`."""
    if path.suffix.lower() in _TABLES:
        notes += (table := read_table(path)).notes
        yield from ((row.place, row.values) for row in table.rows)
        return
    text, remarks = decode(records.read_bytes(path), path)
    notes += remarks
    if not looks_like_json(text):
        if path.suffix.lower() not in _PAGES:
            raise InputError(f"{path}: the file is not JSON, a spreadsheet or a web page. {_SHAPE}")
        yield from ((str(path), record) for record in _marked_up(text))
        return
    beside = Companions(path.absolute().parent)
    for row in read_json(text, path).rows:
        reviewed = list(claim_reviews.in_json(row.values))
        is_other_markup = "@type" in row.values or "@graph" in row.values
        for record in reviewed if reviewed or is_other_markup else _ours(row, beside):
            given = {name: value for name, value in record.items() if value not in _NOTHING}
            inner = [] if "claim" in given and "rating" in given else _marked_up(values.prose(given.get("html")))
            yield from ((row.place, one | given) for one in inner or [{}])


def _ours(row: Row, beside: Companions) -> list[Record]:
    """A row with an object in it may be a feed, or one fact-check with an author."""
    inner = records.within(row.values, row.place, beside)
    return inner if any(x["claim"] or x["title"] for x in map(_named, inner)) else [row.values]


def _marked_up(page: str) -> list[Record]:
    try:
        return list(claim_reviews.in_html(page)) if "claimReviewed" in page else []
    except UnreadableError:
        return []


def _named(record: Record) -> Record:
    given = {normalise(name): value for name, value in record.items() if value not in _NOTHING}
    known = {
        field: next((given[x] for x in map(normalise, names) if x in given), None) for field, names in _KEYS.items()
    }
    return record | known


def _check(record: Record, place: str, published: datetime.date | None, file: Path) -> FactCheck:
    def line(name: str) -> str:
        return " ".join((values.optional_text(record[name], place, name) or "").split())[:MAX_CLAIM_CHARACTERS]

    rating = _rating(record["rating"], place)
    located = (values.locate(name, file.absolute().parent) for name in _listed(record["media"]))
    return FactCheck(
        url=line("url") or file.absolute().as_uri(),
        claim=line("claim") or line("title"),
        is_headline=not line("claim"),
        title=line("title"),
        summary=" ".join((values.prose(record["summary"]) or _opening(record))[:_SUMMARY].split()),
        rating=rating,
        meaning=ratings.meaning(rating) or _stated_meaning(record),
        published=published,
        media=tuple(str(path) for path in located if path),
    )


def _rating(given: object, place: str) -> str:
    if isinstance(given, list):
        return "; ".join(_rating(x, place) for x in given)
    if isinstance(given, dict):
        return _rating(given.get("alternateName") or given.get("name"), place)
    return " ".join((values.optional_text(given, place, "rating") or "").split())


def _opening(record: Record) -> str:
    """Of an article that is given as HTML. A whole page opens with its menus, and gives nothing."""
    html = values.prose(record.get("html"))[:_OPENING_HTML]
    try:
        return "" if not html or "<head" in html.lower() else " ".join(markup.lines(markup.parse(html)))
    except UnreadableError:
        return ""


def _stated_meaning(record: Record) -> Meaning | None:
    """From ClaimReview's scale, or from VeriTaS's score."""
    if (stated := record.get("meaning")) in typing.get_args(Meaning):
        return typing.cast(Meaning, stated)
    is_veritas = str(record["rating"]).startswith(("Intact", "Compromised")) and isinstance(record.get("score"), float)
    return ratings.on_scale(record["score"], -1, 1) if is_veritas else None


def _listed(media: object) -> list[str]:
    return [x for x in (media if isinstance(media, list) else [media]) if x and isinstance(x, str)]
