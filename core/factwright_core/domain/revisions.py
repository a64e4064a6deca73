"""What a person asks to have changed in a result. Stored: only ever add fields, with defaults."""

import datetime

import msgspec
from msgspec.structs import replace

from factwright_core.domain.labels import Scheme
from factwright_core.domain.results import EditorsRating, Result, Revision
from factwright_core.errors import InputError

ANONYMOUS = "an editor"
NO_VERDICT = "This check failed, so there is no verdict to revise. Check the claim again."
MOST_SOURCES, LONGEST_QUESTION, LONGEST_NOTE, LONGEST_NAME = 8, 1_000, 5_000, 300


class Addition(msgspec.Struct, frozen=True, kw_only=True):
    """A source: an address, or else the bytes of a file or of pasted text."""

    url: str = ""
    data: bytes = b""
    file_name: str = ""
    title: str = ""

    @classmethod
    def pasted(cls, text: str, title: str = "") -> "Addition":
        if not _printable(text, "The pasted source"):
            raise InputError("The pasted source is empty. Paste its text.")
        return cls(data=text.encode(), title=_printable(title, "The source's title", LONGEST_NAME))

    @property
    def name(self) -> str:
        return self.url or self.file_name or self.title or "Pasted text"


class Changes(msgspec.Struct, frozen=True, kw_only=True):
    strike: tuple[str, ...] = ()
    add: tuple[Addition, ...] = ()
    ask: str = ""
    rating: str = ""
    note: str = ""

    @property
    def need_research(self) -> bool:
        return bool(self.add or self.ask)

    @property
    def need_judging(self) -> bool:
        return bool(self.strike) or self.need_research


class Revising(msgspec.Struct, frozen=True, kw_only=True):
    """A revision that is yet to be made."""

    changes: Changes
    parent: Result
    parent_run: str | None = None
    author: str
    time: datetime.datetime

    @classmethod
    def of(cls, parent: Result, scheme: Scheme, changes: Changes, author: str, run: str | None = None) -> "Revising":
        """Refuses changes that do not fit the parent, in words for the person who asked."""
        if parent.verdict is None:
            raise InputError(NO_VERDICT)
        changes = replace(
            changes,
            strike=_evidence_ids(changes.strike, parent),
            add=tuple(dict.fromkeys(changes.add)),
            ask=_printable(changes.ask, "The question", LONGEST_QUESTION),
            rating=_label(changes.rating, scheme),
            note=_printable(changes.note, "The note", LONGEST_NOTE),
        )
        if changes == Changes():
            raise InputError("Nothing is changed. Strike evidence, add a source, ask a question or set the rating.")
        if len(changes.add) > MOST_SOURCES:
            raise InputError(f"A revision may add {MOST_SOURCES} sources. Add the rest in a further one.")
        author, now = _printable(author, "The author's name", LONGEST_NAME), datetime.datetime.now(datetime.UTC)
        return cls(changes=changes, parent=parent, parent_run=run, author=author or ANONYMOUS, time=now)

    def signed(self, result: Result) -> Result:
        """A person's rating stands, through later revisions, until a person sets another."""
        changes, parent = self.changes, self.parent
        revision = Revision(
            parent=parent.id,
            parent_run=self.parent_run,
            author=self.author,
            time=self.time,
            struck=tuple(item for item in parent.evidence if item.id in changes.strike),
            added=tuple(source.name for source in changes.add),
            asked=changes.ask or None,
            note=changes.note or None,
        )
        rating = EditorsRating(label=changes.rating, note=revision.note, author=self.author, time=self.time)
        return replace(result, revision=revision, rating=rating if changes.rating else parent.rating)


def _evidence_ids(given: tuple[str, ...], parent: Result) -> tuple[str, ...]:
    known, wanted = [item.id for item in parent.evidence], {name.strip().upper() for name in given}
    if unknown := wanted.difference(known):
        has = f"It has {', '.join(known)}." if known else "It has none."
        raise InputError(f"The result has no evidence {min(unknown)[:40]!r} to strike. {has}")
    return tuple(name for name in known if name in wanted)


def _label(given: str, scheme: Scheme) -> str:
    if not given:
        return ""
    if (label := scheme.find(given)) is None:
        raise InputError(f"There is no rating {given[:40]!r}. Choose from: {', '.join(x.name for x in scheme.labels)}.")
    return label.name


def _printable(text: str, what: str, longest: int | None = None) -> str:
    text = text.strip().replace("\r\n", "\n")
    if longest and len(text) > longest:
        raise InputError(f"{what} has {len(text):,} characters, and the limit is {longest:,}. Shorten it.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(f"{what} holds bytes that are not text. Give it as UTF-8.") from None
    return text
