"""What has one address in a corpus: the parts of a page, or versions of it that each keep their own dates."""

import collections
import datetime
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from factwright_core.domain.pages import Heading, Outline, Page, Table
from factwright_core.text import urls


class Part(NamedTuple):
    page: Page
    is_document: bool = False


class _Version(NamedTuple):
    published: datetime.date | None = None
    modified: datetime.date | None = None
    title: str | None = None
    """Only of a document: some sites give many pages one canonical link."""

    @property
    def day(self) -> datetime.date | None:
        """The last on which it is known to have been written."""
        return max(filter(None, (self.published, self.modified)), default=None)


def merge(parts: Iterable[Part]) -> list[Page]:
    """One page for each version, earliest first, in linear time. All but the earliest get a marked address."""
    keyed = [(_Version(x.published, x.modified, x.title if saved else None), x) for x, saved in parts]
    # An undated line could be from any version, and only in the latest is it sure not to slip under a cut-off.
    dated_lines = (version for version, _ in keyed if version.day and version.title is None)
    latest = max(dated_lines, key=_order, default=_Version())
    groups: dict[_Version, list[Page]] = collections.defaultdict(list)
    for version, page in keyed:
        groups[latest if version == _Version() else version].append(page)

    pages: list[Page] = []
    used: collections.Counter[str] = collections.Counter()
    for version in sorted(groups, key=_order):
        page = replace(_joined(groups[version]), published=version.published, modified=version.modified)
        name = str(version.day or "undated")
        used[name] += 1
        name += f".{used[name]}" if used[name] > 1 else ""
        pages.append(replace(page, url=urls.with_version(page.url, name)) if pages else page)
    return pages


def _order(version: _Version) -> tuple[datetime.date, datetime.date]:
    return version.day or datetime.date.max, version.published or datetime.date.max


def _joined(parts: Sequence[Page]) -> Page:
    """The text of a part is left out if it has no new line."""
    lines: list[str] = []
    seen = {""}
    headings, tables = list[Heading](), list[Table]()
    for part in parts:
        if not seen.issuperset(own := part.text.split("\n")):
            headings += [replace(x, line=x.line + len(lines)) for x in part.outline.headings]
            tables += [replace(x, start=x.start + len(lines), stop=x.stop + len(lines)) for x in part.outline.tables]
            lines += own
            seen.update(own)
    return Page(
        url=parts[0].url,
        text="\n".join(lines),
        title=next((part.title for part in parts if part.title), ""),
        links=tuple(dict.fromkeys(x for part in parts for x in part.links)),
        reviewed_claims=tuple(dict.fromkeys(x for part in parts for x in part.reviewed_claims)),
        reviews=tuple(dict.fromkeys(x for part in parts for x in part.reviews)),
        figures=tuple(dict.fromkeys(x for part in parts for x in part.figures)),
        media=tuple(dict.fromkeys(x for part in parts for x in part.media)),
        outline=Outline(tuple(headings), tuple(tables)),
        unread="; ".join(dict.fromkeys(part.unread for part in parts if part.unread)),
    )
