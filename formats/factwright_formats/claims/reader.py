"""From the rows of any format to claims and gold data."""

import contextlib
from pathlib import Path

from msgspec.structs import replace

from factwright_core.domain.claims import Claim
from factwright_core.errors import InputError
from factwright_core.settings import Settings
from factwright_core.text.cells import is_empty, normalise
from factwright_core.text.urls import canonical, unwrap
from factwright_formats.claims import archives, values
from factwright_formats.claims.claim_file import ClaimFile
from factwright_formats.claims.detection import read_table
from factwright_formats.claims.fields import column_dates, optional
from factwright_formats.claims.gold_labels import evident_scheme
from factwright_formats.claims.ids import read_ids
from factwright_formats.claims.languages import language_code
from factwright_formats.claims.rows import Row, Table, match_columns
from factwright_formats.datasets.companions import Companions
from factwright_formats.datasets.published import recognise
from factwright_formats.gold_file import Gold

_ARTICLE_COLUMNS = ("article", "articlecontent")


def read_claims(path: Path, cache: Path | None = None) -> ClaimFile:
    """Every claim in the file, or an `InputError`. A folder stands for its `claims.json`, and so does a ZIP file,
    which is unpacked under `cache`."""
    path = located(path)
    file, path = archives.unpack(path, cache or Settings().cache) or (path, path)
    found = read_table(file, path)
    if not found.rows:
        raise InputError(f"{path}: the file holds no claims. Add one a line, or check that it was saved.")
    return claims_in(found, file.absolute().parent)


def claims_in(found: Table, folder: Path) -> ClaimFile:
    """Paths in the table are relative to `folder`."""
    table = (found.typed and recognise(found, Companions(folder))) or _by_column_names(found)
    rows = table.rows

    texts = [values.claim(row.values.get("claim"), row.place) for row in rows]
    ids, integer_ids = read_ids(rows, table.typed)
    dates, review_dates = column_dates(rows, "date"), column_dates(rows, "review_date")
    claims = tuple(
        Claim(
            id=ids[n],
            text=texts[n],
            date=dates.get(n),
            claimant=optional(row, "claimant"),
            language=language_code(text, row.place) if (text := optional(row, "language")) else None,
            media=values.media(row.values.get("media"), row.place, folder),
            review_urls=values.review_urls(row.values.get("review_url"), row.place),
            review_date=review_dates.get(n),
        )
        for n, row in enumerate(rows)
    )
    gold = tuple(filter(None, map(_gold, rows, claims)))
    return ClaimFile(
        claims=claims,
        gold=gold,
        format=table.format,
        scheme=table.scheme or evident_scheme(one.label for one in gold if one.label),
        notes=tuple(found.notes + table.notes),
        integer_ids=integer_ids,
        places={claim.id: row.place for claim, row in zip(claims, rows, strict=True)},
    )


def located(path: Path) -> Path:
    """The file that `path` stands for, if it is a data set's folder."""
    with contextlib.suppress(OSError):  # Reading the path reports it.
        path = next((path / name for name in archives.CLAIM_FILES if (path / name).is_file()), path)
    return path


def _by_column_names(table: Table) -> Table:
    """`table` with each column under the name of its field, and a note on the others."""
    rows = []
    ignored: dict[str, None] = {}
    for row in table.rows:
        columns = match_columns(row.values, row.place)
        if "claim" not in columns:
            keys = ", ".join(map(repr, list(row.values)[:8])) or "nothing"
            raise InputError(
                f"{row.place}: there is no 'claim' or 'text' (found {keys}). Put the statement to check under 'claim'."
            )
        if article := _article_column(row):
            columns["article"] = [article]
        rows.append(Row(row.place, row.fields(columns)))
        read = {name for names in columns.values() for name in names}
        ignored |= {name: None for name, x in row.values.items() if name not in read and not is_empty(x)}
    notes = [f"Ignored: {', '.join(map(repr, ignored))}."] if ignored else []
    return Table(table.format, rows, notes, table.typed)


def _article_column(row: Row) -> str | None:
    """Not among the columns that every header is matched against: one that holds a link is no article."""
    named = (name for name in row.values if normalise(name) in _ARTICLE_COLUMNS)
    return next((name for name in named if len(values.prose(row.values[name]).split(maxsplit=1)) > 1), None)


def _gold(row: Row, claim: Claim) -> Gold | None:
    reviews = set(map(canonical, claim.review_urls))

    def source(value: object) -> str | None:
        url = values.as_url(value)
        return unwrap(url) if url and canonical(url) not in reviews else None

    pages: dict[str, str] = {}
    for url in filter(None, map(source, row.values.get("evidence", ()))):
        pages.setdefault(canonical(url), url)
    findings = tuple(replace(finding, url=source(finding.url)) for finding in row.values.get("findings", ()))
    label, article = optional(row, "label"), values.prose(row.values.get("article"))
    if label is None and not (pages or findings or article):
        return None
    score = row.values.get("score")
    return Gold(id=claim.id, label=label, score=score, evidence=(*pages.values(),), findings=findings, article=article)
