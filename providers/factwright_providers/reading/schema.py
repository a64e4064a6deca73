"""What a page says about itself in schema.org terms, as JSON-LD or microdata."""

import html
import json
import re
from collections.abc import Iterator

from lxml.html import HtmlElement

from factwright_providers.reading.markup import text_of, tidy

_STRING = r'\s*:\s*\[?\s*("(?:[^"\\]|\\.)*")'


def values(tree: HtmlElement, name: str) -> list[str]:
    """Every text value of the property `name`, in document order."""
    found = [html.unescape(value) for value in _json_ld(tree, name)]
    for element in tree.xpath("//*[contains(concat(' ', @itemprop, ' '), $name)]", name=f" {name} "):
        found.append(element.get("content") or element.get("datetime") or text_of(element))
    return list(dict.fromkeys(filter(None, map(tidy, found))))


def _json_ld(tree: HtmlElement, name: str) -> Iterator[str]:
    # Published JSON-LD often has a stray comma or quote, so the property is read where it stands.
    for script in tree.xpath("//script[contains(@type, 'ld+json')]"):
        for literal in re.findall(f'"(?:\\w+:)?{name}"{_STRING}', script.text or ""):
            try:
                yield json.loads(literal, strict=False).encode(errors="ignore").decode()
            except ValueError:
                yield literal[1:-1]
