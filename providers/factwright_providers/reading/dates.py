"""When a page was published and changed.

Dates enforce leak cut-offs, so a wrong one is worse than none. Only what a page says about itself counts:
never a date that its prose, tables or menus mention, and never a bare month or year.
"""

import copy
import datetime
import re
from collections.abc import Iterable, Iterator

import htmldate
from lxml import etree
from lxml.html import Element, HtmlElement

from factwright_providers.reading import schema
from factwright_providers.reading.days import parse_day
from factwright_providers.reading.markup import lines, text_of

_CHANGE = re.compile(r"modif|lastmod|updat|revis|aktualis|actualiz|atualiz|mis à jour|aggiorna|обновл", re.I)
_ELSEWHERE = etree.XPath(
    "//head | //nav | //aside | //footer[not(ancestor::article)] | //select | //figure"
    " | //tr[count(td | th) > 1][not(.//h1 or .//p or .//table)]"
)
_DATE_CLASS = re.compile(r"(?<!up)(?<!candi)date|publish|posted|timestamp|byline", re.I)
_BYLINE_WORDS = 16
_PROSE = 200


def published(tree: HtmlElement, url: str, title: str) -> datetime.date | None:
    stated = [day for name, day in _meta(tree) if name == "article:published_time"]
    return _first([*stated, _property(tree, "datePublished")]) or _declared(tree, url) or _shown(tree, title)


def modified(tree: HtmlElement) -> datetime.date | None:
    stated = [day for name, day in _meta(tree) if _CHANGE.search(name) and "revisit" not in name]
    return max(filter(None, [*stated, _property(tree, "dateModified")]), default=None)


def _first(days: Iterable[datetime.date | None]) -> datetime.date | None:
    return next(filter(None, days), None)


def _property(tree: HtmlElement, name: str) -> datetime.date | None:
    return _first(map(parse_day, schema.values(tree, name)))


def _meta(tree: HtmlElement) -> Iterator[tuple[str, datetime.date]]:
    for tag in tree.iterfind(".//meta[@content]"):
        name = tag.get("property") or tag.get("name") or tag.get("itemprop") or tag.get("http-equiv") or ""
        content = tag.get("content", "")
        if len(content) < 50 and name.isprintable() and (day := parse_day(content)):
            yield name.lower(), day


def _declared(tree: HtmlElement, url: str) -> datetime.date | None:
    """htmldate knows publishers' meta tags and addresses. It sees nothing else, or it would guess."""
    head = Element("html")
    for name, day in _meta(tree):
        if not _CHANGE.search(name):
            head.append(Element("meta", name=name, content=day.isoformat()))
    found = htmldate.find_date(
        head,
        url="" if url.startswith("file:") else url,  # A folder's name may be the day of the download.
        original_date=True,
        extensive_search=False,
        deferred_url_extractor=True,
    )
    return parse_day(found or "")


def _shown(tree: HtmlElement, title: str) -> datetime.date | None:
    """The date in the byline, or else the only one that the markup calls a date."""
    tree = copy.deepcopy(tree)
    for element in _ELSEWHERE(tree):
        element.drop_tree()
    marked = set()
    for element in list(tree.iter("time", "span", "div", "p", "abbr", "li", "small")):
        if element.tag == "time" or _DATE_CLASS.search(element.get("class", "") + element.get("id", "")):
            shown = text_of(element)
            if _is_sentence(shown) or (element.tag == "time" and _is_sentence(text_of(element.getparent()))):
                continue
            if day := parse_day(element.get("datetime", "")):  # The text may only say "2 days ago".
                element.text = f" {day} {element.text or ''}"
            if day := day or _byline_day(shown):
                marked.add(day)
    return _byline(lines(tree), title) or (marked.pop() if len(marked) == 1 else None)


def _byline(page: list[str], title: str) -> datetime.date | None:
    for index, line in enumerate(page):
        if line == title or (len(line) > 15 and len(line) * 2 > len(title) and line in title):
            for near in page[index + 1 : index + 7]:
                if len(near) > _PROSE * 2:
                    break
                if near != line and (day := _byline_day(near)):
                    return day
    return None


def _byline_day(line: str) -> datetime.date | None:
    return None if _is_sentence(line) else parse_day(_CHANGE.split(line)[0])


def _is_sentence(line: str) -> bool:
    words = line.split()
    running = sum(word.isalpha() and word.islower() for word in words)
    stop = line.endswith((".", "。", "।")) and not line.lower().endswith(".m.")
    return len(line) > _PROSE or len(words) > _BYLINE_WORDS or running > 4 or (stop and len(line) > 25)
