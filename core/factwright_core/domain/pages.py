"""A page, and a search result that points to one."""

import datetime

import msgspec

from factwright_core.domain.ratings import Review


class Link(msgspec.Struct, frozen=True):
    url: str
    text: str = ""
    """The anchor text."""


class Heading(msgspec.Struct, frozen=True):
    line: int
    level: int
    """1 is the highest. A section runs to the next heading of its level or a higher one."""


class Table(msgspec.Struct, frozen=True, omit_defaults=True):
    start: int
    """Its first line, which is its header row if it has one."""
    stop: int
    headers: str = ""
    """For a table that is too long for each row to name its caption and columns: those, for `text.with_headers`."""


class Outline(msgspec.Struct, frozen=True, omit_defaults=True):
    """Where a page's sections and tables are. Lines of the text are counted from 0."""

    headings: tuple[Heading, ...] = ()
    tables: tuple[Table, ...] = ()


class Page(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    url: str
    text: str
    """The main text, one paragraph, caption or table row a line."""
    title: str = ""
    published: datetime.date | None = None
    modified: datetime.date | None = None
    links: tuple[Link, ...] = ()
    """Absolute links from the main text, in order."""
    reviewed_claims: tuple[str, ...] = ()
    """The claims that the page says it fact-checks (schema.org ClaimReview)."""
    reviews: tuple[Review, ...] = ()
    """Those of them whose rating could be read."""
    figures: tuple[Link, ...] = ()
    """The pictures that have captions: each one's address, with its caption as the text."""
    media: tuple[str, ...] = ()
    """For a page of a corpus, the paths of its pictures and videos."""
    outline: Outline = Outline()
    """Empty for a text that came without markup."""
    unread: str = ""
    """What a person would see that is not in the text, such as "pages 12-40 are scans and were not read"."""

    def row_headers(self) -> dict[str, str]:
        """For each row of a long table, the caption and headers that go with it."""
        lines = self.text.split("\n") if self.outline.tables else []
        return {row: x.headers for x in self.outline.tables if x.headers for row in lines[x.start + 1 : x.stop]}


class Hit(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    url: str
    title: str = ""
    snippet: str = ""
    published: datetime.date | None = None
    exact: bool = False
    """It is a page of its own beside others whose address differs only in a fragment or `ref`, as in a corpus."""
    reviews: tuple[Review, ...] = ()
    page: Page | None = None
    """Given by a user's own provider, so that nothing is fetched."""
    stored: str | None = None
    """In a dossier, in the place of `page`: the digest of its `Fetched` in the record."""

    def joined(self, other: "Hit") -> "Hit":
        """With what another hit on the same page adds, such as a second passage."""
        page = self.page or other.page
        if self.page and other.page:
            known = set(self.page.text.split("\n"))
            lines = (self.page.text, *(line for line in other.page.text.split("\n") if line not in known))
            page = msgspec.structs.replace(self.page, text="\n".join(lines))
        published, reviews = self.published or other.published, self.reviews or other.reviews
        return msgspec.structs.replace(self, published=published, reviews=reviews, page=page)
