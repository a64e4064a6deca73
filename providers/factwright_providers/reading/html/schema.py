"""What a page says about itself in schema.org terms, as JSON-LD or microdata."""

import contextlib
import html
import json
import re
from collections.abc import Iterator

from lxml import etree
from lxml.html import HtmlElement

from factwright_core.errors import UNDECODABLE
from factwright_providers.reading.markup import text_of, tidy

# The properties that lead to the page's own article. Any other leads to something else, such as the
# claim under review, a comment or a video, whose date is not the page's.
_OWN = ("@graph", "mainEntity", "mainEntityOfPage")
_OTHER_TYPE = re.compile(r"\b(?:Claim|Comment|ImageObject|Organization|Person|WebSite|Movie|Book|Product)\b")
_ARTICLE_TYPE = re.compile(r"Article|Posting|Review|Report")
_WITH_PROPERTY = etree.XPath("/descendant::*/@itemprop[contains(concat(' ', ., ' '), $name)]/..")
_STRING = r'\s*:\s*\[?\s*("(?:[^"\\]|\\.)*")'


def values(tree: HtmlElement, name: str) -> list[str]:
    """Every text value of the property `name`, at any depth."""
    # Published JSON-LD often has a stray comma or quote, so the property is read where it stands.
    found = [value for script in _scripts(tree) for value in _scan(script, name)]
    return _tidied([*found, *map(_content, _microdata(tree, name))])


def own_values(tree: HtmlElement, name: str) -> list[str]:
    """The values of `name` that describe the page itself, an article's first."""
    typed: list[tuple[str, str]] = []
    for script in _scripts(tree):
        try:
            nodes = list(_own_nodes(json.loads(script, strict=False)))
            typed += [(str(node.get("@type")), value) for node in nodes if isinstance(value := node.get(name), str)]
        except UNDECODABLE:
            if "itemReviewed" not in script and len(found := set(_scan(script, name))) == 1:
                typed.append(("", found.pop()))
    for element in _microdata(tree, name):
        scopes = element.xpath("ancestor::*[@itemscope]")
        if all(scope.get("itemprop", "@graph") in (*_OWN, "blogPost") for scope in scopes):
            typed.append((scopes[-1].get("itemtype", "") if scopes else "", _content(element)))
    typed.sort(key=lambda pair: not _ARTICLE_TYPE.search(pair[0]))
    return _tidied([value for kind, value in typed if not _OTHER_TYPE.search(kind)])


def items_with(tree: HtmlElement, name: str) -> Iterator[dict[str, object]]:
    """Each item that has the property, at any depth. Its items are dictionaries too."""
    for script in _scripts(tree):
        with contextlib.suppress(*UNDECODABLE):
            yield from within(json.loads(script, strict=False), name)
    scopes = (scope for x in _microdata(tree, name) for scope in x.xpath("ancestor::*[@itemscope][1]"))
    yield from map(_item, dict.fromkeys(scopes))


def within(value: object, name: str) -> Iterator[dict[str, object]]:
    """The objects in parsed JSON that have the key."""
    if isinstance(value, dict) and name in value:
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from within(inner, name)


def text(value: object) -> str:
    return "".join(_tidied([str(value)])) if isinstance(value, str | int | float) else ""


def _item(scope: HtmlElement) -> dict[str, object]:
    own = (x for x in scope.iterfind(".//*[@itemprop]") if x.xpath("ancestor::*[@itemscope][1]") == [scope])
    return {x.get("itemprop", ""): _item(x) if "itemscope" in x.attrib else _content(x) for x in own}


def _own_nodes(value: object) -> Iterator[dict[str, object]]:
    if isinstance(value, list):
        for item in value:
            yield from _own_nodes(item)
    elif isinstance(value, dict):
        yield value
        yield from _own_nodes([value[name] for name in _OWN if name in value])


def _scripts(tree: HtmlElement) -> list[str]:
    return [script.text or "" for script in tree.iter("script") if "ld+json" in script.get("type", "")]


def _scan(script: str, name: str) -> Iterator[str]:
    for literal in re.findall(f'"(?:\\w+:)?{name}"{_STRING}', script):
        try:
            yield json.loads(literal, strict=False)
        except ValueError:
            yield literal[1:-1]


def _microdata(tree: HtmlElement, name: str) -> list[HtmlElement]:
    return list(_WITH_PROPERTY(tree, name=f" {name} "))


def _content(element: HtmlElement) -> str:
    return element.get("content") or element.get("datetime") or text_of(element)


def _tidied(found: list[str]) -> list[str]:
    texts = (tidy(html.unescape(value)).encode(errors="ignore").decode() for value in found)
    return list(dict.fromkeys(filter(None, texts)))
