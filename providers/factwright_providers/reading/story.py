"""The main text of a page that leaves no doubt where it is. This takes a tenth of trafilatura's time."""

import collections
import copy
import re
from dataclasses import dataclass

from lxml import etree
from lxml.html import HtmlElement

from factwright_providers.reading.markup import lines, text_of

FURNITURE = ("nav", "aside", "footer")

_UNREAD = (*FURNITURE, "script", "style", "noscript", "template", "svg", "form", "button", "select", "iframe")
_ASIDE = re.compile(
    r"shar(?:e|ing)|social|relat|recommend|\btags\b|promo|advert|\bads?\b|comment|author|byline|menu|\bnav|newsletter"
    r"|subscri|sign-?up|sidebar|breadcrumb|hidden|sr-only|screen-reader|popular|trending",
    re.I,
)
_PARAGRAPH, _SHORTEST = 60, 1000
_OF_PARAGRAPHS, _OF_TEXT = 0.8, 0.6
"""The shares of the page's long paragraphs, and of all its unlinked text, that a story must hold."""
_MINOR = 0.3
_SIZE = etree.XPath("string-length(normalize-space())")


@dataclass(frozen=True)
class Story:
    lines: list[str]
    anchors: list[tuple[str, str]]


def plain_story(tree: HtmlElement) -> Story | None:
    """None unless one element's paragraphs are most of the page, and no table stands apart from them."""
    if (body := tree.find("body")) is None:
        return None
    body = copy.deepcopy(body)
    etree.strip_elements(body, *_UNREAD, with_tail=False)
    story, weight = _heaviest(body)
    if story is None:
        return None
    apart = len(body.findall(".//table")) > len(story.findall(".//table"))
    if apart or _unlinked(story) < _OF_TEXT * _unlinked(body):
        return None

    for element in story.xpath(".//*[@class or @id or @hidden]"):
        names = f"{element.get('class', '')} {element.get('id', '')}"
        if ("hidden" in element.attrib or _ASIDE.search(names)) and _is_minor(element, weight):
            element.drop_tree()
    anchors = [(x.get("href", ""), label) for x in story.iterfind(".//a[@href]") if (label := text_of(x))]
    for block in story.xpath(".//p[.//a] | .//li[.//a] | .//h2[.//a] | .//h3[.//a] | .//h4[.//a]"):
        if _unlinked(block) < _MINOR * _size(block) and _size(block) < 3 * _PARAGRAPH:
            block.drop_tree()  # a source or a teaser: its link is kept, but it states nothing
    return Story([*_opening(story), *lines(story)], anchors)


def _heaviest(body: HtmlElement) -> tuple[HtmlElement | None, int]:
    """The element whose children are most of the long paragraphs, if there is one, and their length."""
    weights: collections.Counter[HtmlElement | None] = collections.Counter()
    for paragraph in body.iter("p"):
        if (size := len(paragraph.text_content())) >= _PARAGRAPH:
            weights[paragraph.getparent()] += size
    needed = max(_SHORTEST, _OF_PARAGRAPHS * weights.total())
    return next((pair for pair in weights.items() if pair[1] >= needed), (None, 0))


def _opening(story: HtmlElement) -> list[str]:
    """The headline, the summary and the first picture's caption, which stand in the article but before its text."""
    article = next(story.iterancestors("article"), None)
    found = []
    for element in () if article is None else article.iter():
        if element is story:
            break
        summary = element.tag in ("p", "h2") and _size(element) >= _PARAGRAPH and _unlinked(element) >= _PARAGRAPH
        if summary or element.tag in ("h1", "figcaption"):
            found.append(text_of(element))
    return list(dict.fromkeys(filter(None, found)))


def _is_minor(element: HtmlElement, weight: int) -> bool:
    """A word in a sentence, a table or much of the story stays, whatever its class is called."""
    inline = next(element.iterancestors("p", "table", "figcaption"), None) is not None
    return (
        not inline and element.find(".//table") is None and element.tag != "table" and _size(element) < _MINOR * weight
    )


def _size(element: HtmlElement) -> int:
    return int(_SIZE(element))


def _unlinked(element: HtmlElement) -> int:
    return _size(element) - sum(len(anchor.text_content().strip()) for anchor in element.iter("a"))
