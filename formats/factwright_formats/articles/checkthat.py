"""A claims file of WatClaimCheck or of the task's test set, with the folder of pages beside it."""

import contextlib
import datetime
import json
import logging
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from factwright_core.domain.articles import Document, Rating
from factwright_core.domain.claims import Claim
from factwright_core.errors import UNDECODABLE, InputError
from factwright_core.messages.agents import Write
from factwright_core.text import urls
from factwright_core.text.file_text import decode
from factwright_formats.articles import ratings
from factwright_formats.claims import parse_date, values
from factwright_formats.claims.detection import read_table
from factwright_formats.claims.ids import read_ids
from factwright_formats.claims.languages import language_code
from factwright_formats.claims.rows import Row

FOLDERS = ("evidence_docs", "articles")

_CLAIM_FILES = ("claims.json", "test.json")
_MAX_BYTES = 50_000_000
_MAX_CHARACTERS = 1_000_000
"""Of one page. The rest is not read."""


@dataclass(frozen=True, kw_only=True)
class TaskClaim:
    id: int | str
    """As the file has it."""
    claim: Claim
    rating: Rating | None
    sources: dict[str, str | None]
    """Each URL's file."""
    review_url: str | None
    review_file: str | None
    folders: tuple[Path, ...]

    def request(self) -> Write:
        """All that the writer gets. The reference article stays out, even where it is listed as a source."""
        withheld = {
            url: Document(url=url, problem="it is the claim's own fact-check")
            for url, name in self.sources.items()
            if (name and name == self.review_file) or urls.canonical(url) == urls.canonical(self.review_url or "")
        }
        documents = tuple(withheld.get(url) or self.document(url) for url in self.sources)
        return Write(claim=self.claim, rating=self.rating, documents=documents)

    def document(self, url: str) -> Document:
        try:
            return Document(url=url, text=self._read(self.sources[url]))
        except InputError as error:
            return Document(url=url, problem=str(error))

    def reference(self) -> str | None:
        with contextlib.suppress(InputError):
            return self._read(self.review_file).strip() or None
        return None

    def find(self, name: str | None) -> Path | None:
        if not name or Path(name).is_absolute() or ".." in Path(name).parts:
            return None
        with contextlib.suppress(OSError, ValueError):
            return next((folder / name for folder in self.folders if (folder / name).is_file()), None)
        return None

    def _read(self, name: str | None) -> str:
        if (path := self.find(name)) is None:
            raise InputError(f"its file {name} is missing" if name else "it has no file")
        try:
            if path.stat().st_size > _MAX_BYTES:
                raise InputError(f"its file {name} is larger than {_MAX_BYTES // 10**6} MB")
            content = decode(path.read_bytes(), Path(path.name))[0]
            if path.suffix.lower() == ".json" and content.strip():
                content = "\n".join(_lines(json.loads(content, strict=False)))
        except OSError as error:
            raise InputError(f"its file {name} cannot be read: {error.strerror}") from None
        except UNDECODABLE:
            raise InputError(f"its file {name} is not valid JSON") from None
        return content[:_MAX_CHARACTERS].encode(errors="ignore").decode()


def _lines(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value.removesuffix("\n")
    elif isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _lines(part)


def read_task(path: Path, evidence: Path | None = None) -> list[TaskClaim]:
    """The pages are in `evidence`, or else in one of `FOLDERS` beside the file, or beside it. They are read later."""
    with contextlib.suppress(OSError):  # Reading the path reports it.
        path = next((path / name for name in _CLAIM_FILES if (path / name).is_file()), path)
    table = read_table(path)
    rows = [Row(row.place, _flattened(row.values)) for row in table.rows]
    if not any("premise_articles" in row.values for row in rows):
        raise InputError(
            f"{path}: no claim has `premise_articles`, so there is no evidence to write from. Give a file in "
            "WatClaimCheck's layout; or check the claims with `factwright run`, and give its folder."
        )
    if evidence is not None and not evidence.is_dir():
        raise InputError(f"--evidence: {evidence} is not a folder. Give the one that holds the sources' files.")
    folders = (*([evidence] if evidence else []), *(path.parent / name for name in FOLDERS), path.parent)
    items = [_item(row, key, folders) for row, key in zip(rows, read_ids(rows, table.typed)[0], strict=True)]
    named = [(item, name) for item in items for name in item.sources.values() if name]
    if (
        named
        and not any(item.find(name) for item, name in named)
        and (evidence or not any(map(Path.is_dir, folders[:-1])))
    ):
        raise InputError(
            f"{path}: none of the sources' files, such as {named[0][1]}, was found. Put them in a folder named "
            f"{' or '.join(FOLDERS)} beside it, or name their folder with --evidence."
        )
    return items


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    """`label` has an id too, but the claim's is that of `metadata`."""
    label, metadata = (x if isinstance(x := record.get(name), dict) else {} for name in ("label", "metadata"))
    return {**label, **{name: x for name, x in record.items() if x is not label}, **metadata}


def _item(row: Row, key: str, folders: tuple[Path, ...]) -> TaskClaim:
    def field(*names: str) -> str | None:
        return next(filter(None, (values.optional_text(row.values.get(x), row.place, x) for x in names)), None)

    sources = row.values.get("premise_articles") or {}
    if not isinstance(sources, dict) or not all(isinstance(name, str | None) for name in sources.values()):
        raise InputError(f'{row.place}: `premise_articles` must give each URL\'s file, as in {{"URL": "5_1.json"}}.')
    if broken := next((url for url in sources if not url.strip() or not url.isprintable()), None):
        raise InputError(f"{row.place}: the source {broken!r} is not a URL that can be cited. Correct it.")
    language, given = field("language"), row.values.get("id")
    return TaskClaim(
        id=given if isinstance(given, str) else int(key) if key.lstrip("-").isdigit() else key,
        claim=Claim(
            id=key,
            text=values.claim(row.values.get("claim"), row.place),
            date=_day(field("claim_date"), row.place),
            claimant=field("claimant"),
            language=language and language_code(language, row.place),
        ),
        rating=ratings.of_reviewer(field("original_rating", "veracity", "verdict", "label"), field("rating")),
        sources={url: name for url, name in sources.items() if url},
        review_url=field("review_url"),
        review_file=field("review_article"),
        folders=folders,
    )


def _day(text: str | None, place: str) -> datetime.date | None:
    try:
        return parse_date(text, place) if text else None
    except InputError as error:
        logging.getLogger("factwright").warning("%s The article goes without the date.", error)
        return None
