"""Parsing HTML, and turning a tree into lines and links."""

import unicodedata
from collections.abc import Iterable, Iterator
from urllib.parse import urldefrag, urljoin, urlsplit

from lxml import etree, html

from factwright_core.pages import Link
from factwright_providers.reading.errors import UnreadableError

# HTML's names, then those of trafilatura's output.
BLOCKS = frozenset(
    {"address", "article", "aside", "blockquote", "body", "br", "caption", "dd", "div", "dt", "figcaption"}
    | {"footer", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "main", "nav", "ol", "p", "pre"}
    | {"section", "table", "tr", "ul"}
    | {"head", "item", "lb", "list", "quote", "row"}
)
_ROWS = frozenset({"tr", "row"})
_CELLS = frozenset({"td", "th", "cell"})
_UNSEEN = frozenset({"script", "style", "template", "noscript", "title", "svg"})
_KEPT_WHEN_DEEP = frozenset({"p", "a", "br", "h1", "h2", "h3", "li", "table", "tr", "td", "th", *_UNSEEN})
_DEPTH = 100
_LONGEST_CELL = 1000


def parse(markup: str) -> html.HtmlElement:
    data = markup.encode()
    try:
        tree = html.document_fromstring(data, html.HTMLParser(encoding="utf-8", remove_comments=True))
        if tree.xpath("/*" * _DEPTH):
            tree = etree.fromstring(data, etree.HTMLParser(encoding="utf-8", target=_Flattener()))
    except etree.LxmlError as error:
        raise UnreadableError("it holds no text") from error
    return tree


class _Flattener:
    """Builds a tree without the deepest wrappers. libxml2's own builder drops all text past 256 levels."""

    def __init__(self) -> None:
        self._builder = etree.TreeBuilder(parser=html.HTMLParser())
        self._open: list[str | None] = []
        self._depth = 0

    def start(self, tag: str, attrib: dict[str, str]) -> None:
        room = _DEPTH * 2 if tag in _KEPT_WHEN_DEEP else _DEPTH // 2
        if self._depth < room and tag.isascii() and tag.isalnum():
            names = ("id", "class", "href", "name", "property", "itemprop", "content", "type", "datetime")
            self._builder.start(tag, {name: _printable(attrib[name]) for name in names if name in attrib})
            self._open.append(tag)
            self._depth += 1
        else:
            self._open.append(None)
            self._mark(tag)

    def end(self, tag: str) -> None:
        if kept := self._open.pop():
            self._builder.end(kept)
            self._depth -= 1
        else:
            self._mark(tag)

    def data(self, data: str) -> None:
        if self._depth:
            self._builder.data(_printable(data))
            self._after_text = self._after_text or not data.isspace()

    def close(self) -> etree._Element:
        return self._builder.close()

    _after_text = False

    def _mark(self, tag: str) -> None:
        """Leaves a line break where a dropped block began or ended."""
        if tag in BLOCKS and self._after_text:
            self._builder.start("br", {})
            self._builder.end("br")
            self._after_text = False


def _printable(text: str) -> str:
    return "".join(char if char >= " " and char not in "\ufffe\uffff" else " " for char in text)


def tidy(text: str) -> str:
    """`text` on one line."""
    return unicodedata.normalize("NFC", " ".join(text.replace("\xad", "").replace("\ufeff", "").split()))


def text_of(element: etree._Element) -> str:
    return " ".join(lines(element))


def lines(element: etree._Element) -> list[str]:
    """A line for each paragraph, heading, list item and table row."""
    pieces = "".join(_pieces(element)).split("\0")
    return [line for piece in pieces if (line := tidy(piece))]


def _pieces(element: etree._Element) -> Iterator[str]:
    if not isinstance(element.tag, str) or element.tag in _UNSEEN:
        return
    if element.tag in _ROWS:
        cells = [lines(cell) for cell in element if cell.tag in _CELLS]
        joined = [" ".join(cell) for cell in cells]
        if len(cells) > 1 and max(map(len, joined)) <= _LONGEST_CELL:
            yield f"\0{' | '.join(joined)}\0" if any(joined) else ""
        else:  # A table used for layout.
            yield from (f"\0{line}\0" for cell in cells for line in cell)
        return
    edge = "\0" if element.tag in BLOCKS else ""
    yield edge + (element.text or "")
    for child in element:
        yield from _pieces(child)
        yield child.tail or ""
    yield edge


def absolute_links(pairs: Iterable[tuple[str, str]], url: str, base: str = "") -> tuple[Link, ...]:
    """Each `(href, anchor text)` that leads from `url` to another document, once, in order."""
    schemes = ("http", "https", "file") if url.startswith("file:") else ("http", "https")
    found: dict[str, str] = {}
    for href, text in pairs:
        try:
            target = urldefrag(urljoin(urljoin(url, base), href.strip())).url
            if urlsplit(target).scheme not in schemes or href.startswith("#"):
                continue
        except ValueError:
            continue
        if target != url.partition("#")[0]:
            found[target] = found.get(target) or text
    return tuple(Link(target, text) for target, text in found.items())
