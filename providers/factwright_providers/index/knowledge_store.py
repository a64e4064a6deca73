"""Knowledge stores, as AVeriTeC and AVerImaTeC publish them: for each claim, a file of the pages found for it."""

import collections
import datetime
import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from factwright_core.domain.pages import Hit, Page
from factwright_core.errors import UNDECODABLE, InputError, SearchError
from factwright_core.messages import wire
from factwright_core.messages.retrieval import SearchCorpus
from factwright_core.text import urls
from factwright_providers.index.keyword_index import KeywordIndex

_FILE = re.compile(r"([0-9]+)\.json")
_HALF = re.compile(r"^(?:text|image)_related_(?=store)")
"""AVerImaTeC has two folders a split: pages found by the claim's words, and by its pictures."""
_SAMPLE_BYTES = 16_384
_DAY_IN_PATH = re.compile(r"/((?:19|20)\d\d)[/-](\d\d)[/-](\d\d)(?!\d)")
_ENDS_SENTENCE = re.compile(r"""[.!?]["'”’»)]*$""")


class _Entry(msgspec.Struct):
    """The other fields stay unread: `type` tells which pages the annotators used."""

    url: str
    url2text: list[str] | str | None = None

    @property
    def sentences(self) -> list[str]:
        given = [self.url2text] if isinstance(self.url2text, str) else self.url2text or []
        return [sentence for sentence in map(str.strip, given) if sentence]


class _Place(NamedTuple):
    file: Path
    line: int
    offset: int


def files(folder: str) -> dict[str, list[Path]]:
    """Each claim's files, by its id."""
    found: dict[str, list[Path]] = collections.defaultdict(list)
    splits = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        for match in filter(None, map(_FILE.fullmatch, names)):
            found[match[1]].append(Path(parent, match[0]))
            splits.add(Path(parent).with_name(_HALF.sub("", Path(parent).name)))
    if not found:
        raise InputError(
            f"knowledge_store: {folder} is not a folder with files such as 0.json. Give the unpacked store."
        )
    if len(splits) > 1:
        names = sorted({os.path.relpath(file.parent, folder) for own in found.values() for file in own})
        raise InputError(
            f"knowledge_store: {folder} holds several stores ({', '.join(names[:6])}). Give the one for these claims."
        )
    return dict(found)


def digests(folder: str | None) -> dict[str, str]:
    """For each claim, a digest of its files' sizes and beginnings: reading a whole store would take minutes."""
    listed = files(folder) if folder else {}
    return {claim: wire.digest(wire.encode(list(map(_sample, own)))) for claim, own in sorted(listed.items())}


def _sample(file: Path) -> tuple[int, bytes]:
    try:
        with file.open("rb") as stream:
            return file.stat().st_size, stream.read(_SAMPLE_BYTES)
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}. Make it readable.") from None


class ClaimPages:
    """The pages of one claim. Only their index is held; text is read from the disk when wanted. Calls block."""

    def __init__(self, own: Sequence[Path]) -> None:
        self._places: dict[str, list[_Place]] = {}
        self._listed: list[str] = []
        """The URL of each document of the index."""
        self._index = KeywordIndex(self._documents(own))

    def search(self, wanted: SearchCorpus) -> list[Hit]:
        """The best pages, each with its best sentence as the snippet. Undated pages pass the dates."""
        hits: dict[str, Hit] = {}
        for position, _ in self._index.ranked(wanted.query):
            listed = self._listed[position]
            key, day = urls.canonical(listed), _published(listed)
            in_time = day is None or (wanted.since or day) <= day <= (wanted.until or day)
            on_site = not wanted.domains or any(urls.within(listed, domain) for domain in wanted.domains)
            if key not in hits and in_time and on_site:
                url, sentences = self._page(key)
                hits[key] = Hit(url=url, snippet=self._index.best_passage(wanted.query, sentences), published=day)
            if len(hits) == wanted.limit:
                break
        return list(hits.values())

    def read(self, url: str) -> Page | None:
        if (key := urls.canonical(url)) not in self._places:
            return None
        url, sentences = self._page(key)
        # Sentences run on, so that passages have context. Headings and menu items keep to their own lines.
        text = "".join(sentence + (" " if _ENDS_SENTENCE.search(sentence[-8:]) else "\n") for sentence in sentences)
        return Page(url=url, text=text.rstrip(), published=_published(url))

    def _documents(self, own: Sequence[Path]) -> Iterator[str]:
        for file in own:
            for place, entry in _entries(_Place(file, 1, 0)):
                if entry.url.strip() and (sentences := entry.sentences):
                    self._places.setdefault(urls.canonical(entry.url), []).append(place)
                    self._listed.append(entry.url)
                    yield "\n".join([urls.words(entry.url), *sentences])

    def _page(self, key: str) -> tuple[str, list[str]]:
        """Several entries for one address are parts of one page."""
        entries = [next(_entries(place))[1] for place in self._places[key]]
        return entries[0].url.strip(), list(dict.fromkeys(x for entry in entries for x in entry.sentences))


def open_claim_pages(folder: str, claim: str) -> ClaimPages:
    if claim not in (listed := files(folder)):
        raise SearchError(
            f"the knowledge store {folder} has no {claim}.json. Is it complete, and is it the store of these claims?"
        )
    return ClaimPages(listed[claim])


def _entries(start: _Place) -> Iterator[tuple[_Place, _Entry]]:
    file, number, offset = start
    try:
        with file.open("rb") as stream:
            stream.seek(offset)
            for line in stream:
                if line.strip():
                    yield _Place(file, number, offset), _decode(line)
                number, offset = number + 1, offset + len(line)
    except OSError as error:
        raise SearchError(f"{file}: {error.strerror}. Check the knowledge store.") from None
    except UNDECODABLE as error:
        raise SearchError(
            f'{file}, line {number}: not one {{"url": ..., "url2text": [...]}} object ({error}). Was it cut short?'
        ) from None


def _decode(line: bytes) -> _Entry:
    try:
        return msgspec.json.decode(line, type=_Entry)
    except ValueError:  # Scraped text has stray bytes and halves of characters, which are dropped.
        value = json.loads(line.decode("utf-8-sig", "ignore"), strict=False)
        return msgspec.json.decode(json.dumps(value, ensure_ascii=False).encode(errors="ignore"), type=_Entry)


def _published(url: str) -> datetime.date | None:
    """A store has no dates but those in its addresses."""
    match = _DAY_IN_PATH.search(urls.split(url)[1])
    try:
        return datetime.date(*map(int, match.groups())) if match else None
    except ValueError:
        return None
