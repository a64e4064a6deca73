"""The main text of a web page, with its tables, captions and links."""

import copy
from collections.abc import Iterator

import trafilatura
from lxml import etree
from lxml.html import HtmlElement
from trafilatura.settings import Document

from factwright_core.pages import Page
from factwright_providers.reading import dates, schema
from factwright_providers.reading.markup import BLOCKS, absolute_links, lines, parse, text_of, tidy

_CAPTIONS = etree.XPath("//figcaption | //*[contains(@class, 'caption')][not(.//img or .//figcaption)]")
_FURNITURE = ("nav", "aside", "footer")


def read_html(markup: str, url: str) -> Page:
    tree = parse(markup)
    text = "\n".join(_main_lines(tree))
    title = _title(tree)
    base = tree.xpath("string(//base/@href)")
    return Page(
        url=url,
        text=text,
        title=title,
        published=dates.published(tree, url, title),
        modified=dates.modified(tree),
        links=absolute_links(_anchors(tree, text), url, base),
        reviewed_claims=tuple(schema.values(tree, "claimReviewed")),
    )


def _main_lines(tree: HtmlElement) -> list[str]:
    tree = copy.deepcopy(tree)
    _keep_captions(tree)
    for time in tree.xpath("//p//time | //td//time | //li//time"):
        time.tag = "span"  # trafilatura would cut the date out of its sentence.
    found = trafilatura.bare_extraction(tree, include_comments=False)
    return lines(found.body) if isinstance(found, Document) else []


def _keep_captions(tree: HtmlElement) -> None:
    """Makes captions plain paragraphs, since trafilatura drops them with their pictures."""
    for caption in _CAPTIONS(tree):
        frames = [frame for frame in caption.iterancestors() if _is_frame(frame)]
        if not frames and caption.tag != "figcaption" and caption.tag != "p":
            continue
        for frame in frames:
            frame.tag = "div"
            frame.attrib.clear()
        caption.tag = "p"
        caption.attrib.clear()
        etree.strip_tags(caption, "p", "div", "span")


def _is_frame(element: HtmlElement) -> bool:
    return element.tag == "figure" or "caption" in element.get("class", "")


def _title(tree: HtmlElement) -> str:
    title = tidy(
        tree.xpath("string(//meta[@property='og:title']/@content)") or tree.findtext(".//title") or ""
    )
    headings = [text for heading in tree.iter("h1") if (text := text_of(heading))]
    # A heading that makes up most of the title is the title without the site's name.
    inside = [heading for heading in headings if heading in title and len(heading) * 2 >= len(title)]
    return next(iter(inside), title or next(iter(headings), ""))


def _anchors(tree: HtmlElement, text: str) -> Iterator[tuple[str, str]]:
    """The links whose whole line is in the main text, whichever of trafilatura's methods found it."""
    kept = {"".join(line.split()) for line in text.split("\n")}
    blocks: dict[HtmlElement, list[str]] = {}
    for anchor in tree.iterfind(".//a[@href]"):
        label = text_of(anchor)
        block = next(anchor.iterancestors(*BLOCKS), None)
        if not label or block is None or next(anchor.iterancestors(*_FURNITURE), None) is not None:
            continue
        if block not in blocks:
            blocks[block] = [line for line in lines(block) if "".join(line.split()) in kept]
        if any(label in line for line in blocks[block]):
            yield anchor.get("href", ""), label
