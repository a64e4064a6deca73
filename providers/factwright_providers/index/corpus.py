"""Reading the user's corpus: files that list pages, and folders of documents."""

import contextlib
import hashlib
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from factwright_core.domain.pages import Page
from factwright_core.errors import UNDECODABLE, InputError
from factwright_core.messages import wire
from factwright_providers.index.corpus_files import NOT_READ, File, Listing, listing
from factwright_providers.index.page_list import PageList
from factwright_providers.index.page_store import PageStore
from factwright_providers.index.versions import Part

_CACHE_FORMAT = 4
"""Raise it when a document would be read differently."""
_NAMED = 5
"""How many files or keys a warning names."""


class Fingerprint(NamedTuple):
    digest: str
    digest_of_0_3: str
    """Of the files that release 0.3 read, by which its runs know their corpus."""


def fingerprint(paths: Sequence[str], own: Collection[str] = ()) -> Fingerprint:
    """Digests of the corpus's content. Raises what `read_corpus` would about lists, without parsing documents."""
    found, digests = listing(paths, own), {}
    for file in found.files:
        if file.must_be_sound:
            PageList(file.path)
    for file in (*found.files, *found.own):
        with file.path.open("rb") as stream:
            digests[file] = hashlib.file_digest(stream, "sha256").digest()

    def of(files: Iterable[File]) -> str:
        return wire.digest(b"".join(sorted(digests[file] for file in files)))

    return Fingerprint(of(found.files), of(file for file in (*found.files, *found.own) if file.read_by_0_3))


def read_corpus(paths: Sequence[str], cache: Path, own: Collection[str] = ()) -> tuple[PageStore, list[str]]:
    """The pages, and warnings about all that was not read. `own` has the resolved paths of the run's own files."""
    warnings: list[str] = []
    pages = PageStore(_parts(listing(paths, own), cache, warnings))
    if not any(page.text.strip() for page in pages.values()):
        raise InputError(f"corpus: no text could be read from {', '.join(paths)}. {' '.join(warnings[:3])}")
    return pages, warnings


def _parts(found: Listing, cache: Path, warnings: list[str]) -> Iterator[Part]:
    ignored: dict[str, Path] = {}
    other_kinds = {os.path.normpath(path): path for path in found.passed_over.get(NOT_READ, ())}
    for file in found.files:
        read = _document(file.path, cache) if file.is_document else _list(file)
        if isinstance(read, str):
            warnings.append(f"{file.path} is left out of the corpus: {read}")
        elif isinstance(read, Page):
            warnings += [f"{file.path} is only partly read: {read.unread}"] if read.unread else []
            yield Part(read, is_document=True)
        else:
            for page in read:
                for path in page.media:
                    other_kinds.pop(os.path.normpath(path), None)
                yield Part(page)
            warnings += read.notes
            ignored |= {key: file.path for key in read.ignored if key not in ignored}
    if ignored:  # All of them, since any could be a date.
        warnings.append(
            f"{_some([*dict.fromkeys(ignored.values())])}: ignored {', '.join(map(repr, [*ignored][:40]))}."
        )
    for reason, paths in (found.passed_over | {NOT_READ: [*other_kinds.values()]}).items():
        if paths:
            warnings.append(f"{_some(paths)} {'are' if paths[1:] else 'is'} left out of the corpus: {reason}.")


def _some(paths: Sequence[Path]) -> str:
    """A few of the files, with as many kinds among them as there are."""
    shown = [*dict.fromkeys([*{path.suffix.lower(): path for path in paths}.values(), *paths])][:_NAMED]
    more = len(paths) - len(shown)
    return ", ".join(map(str, sorted(shown))) + (f" and {more:,} more" if more else "")


def _list(file: File) -> PageList | str:
    try:
        return PageList(file.path)
    except InputError as error:
        if file.must_be_sound:
            raise
        return str(error).removeprefix(str(file.path)).lstrip(",: ")


def _document(file: Path, cache: Path) -> Page | str:
    """The file's page, parsed only if it is new, or the reason that it has none."""
    data, url = file.read_bytes(), file.absolute().as_uri()
    cached = cache / f"documents-{_CACHE_FORMAT}" / wire.digest(url.encode() + data)
    with contextlib.suppress(FileNotFoundError, *UNDECODABLE):  # a damaged one is made again
        return wire.decode(cached.read_bytes(), Page)
    from factwright_providers.reading import UnreadableError, worker

    try:
        page = worker.FILES.read(data, url)
    except UnreadableError as error:
        return str(error)
    cached.parent.mkdir(parents=True, exist_ok=True)
    draft = cached.with_suffix(f".{os.getpid()}")
    draft.write_bytes(wire.encode(page))
    draft.replace(cached)
    return page
