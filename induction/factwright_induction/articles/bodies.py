"""An article's words and the sites that it cites."""

import functools
import re
from dataclasses import dataclass

import msgspec

from factwright_actors.common.source_quality import is_fact_check, is_official
from factwright_core.text import urls
from factwright_induction.articles.files import Article
from factwright_induction.fingerprints.fingerprint import Cited
from factwright_induction.fingerprints.methods import read_data

_WHOLE_PAGE = re.compile(r"<(?:html|body|nav)\b", re.IGNORECASE)
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+")
_PICTURE = re.compile(r"\.(?:jpe?g|png|gifv?|webp|avif|svg|bmp|tiff?)(?::\w+)?$", re.IGNORECASE)
_TOOLS = {
    "image_search": re.compile(r"tbs=sbi|searchbyimage|rpt=imageview"),
    "map": re.compile(r"google\.[a-z.]+/maps"),
}
_ACADEMIC = re.compile(r"\.(?:edu|(?:edu|ac)\.[a-z]{2})$")
_NEWSY = re.compile(r"news|times|tribune|herald|daily|gazette|courier|telegraph|observer|zeitung|diario|journal")


@dataclass(frozen=True)
class Body:
    text: str
    sources: tuple[Cited, ...]
    """Each domain once, without the publisher's own, archives, link shorteners and picture hosts."""


class _Sites(msgspec.Struct, frozen=True, dict=True):
    left_out: frozenset[str]
    kinds: dict[str, list[str]]
    names: dict[str, list[str]]

    @functools.cached_property
    def kind_of(self) -> dict[str, str]:
        return {domain: kind for kind, domains in self.kinds.items() for domain in domains}


@functools.cache
def _sites() -> _Sites:
    return read_data("sites", _Sites)


def read_body(article: Article) -> Body:
    from factwright_providers.reading.paragraphs import bare_links  # slow to import, and the driver needs none of it

    text, links = _from_html(article) if article.html else ("", [])
    text = article.text or text
    links = [*article.links, *links] or [*(url for url, _ in bare_links(text)), *_named(text)]
    own, found = urls.host(article.url), dict[str, Cited]()
    for link in links:
        host = urls.host(link)
        names = _parents(host)
        is_elsewhere = _HOST.fullmatch(host) and _sites().left_out.isdisjoint(names) and own not in names
        if is_elsewhere and (kind := _kind(link, host)):
            found.setdefault(host, Cited(host, kind))
    return Body(text, tuple(cited for host, cited in found.items() if host not in _parents(own)))


def _from_html(article: Article) -> tuple[str, list[str]]:
    """A fragment is all article. A whole page has menus, whose links were not cited."""
    from factwright_providers.reading import UnreadableError, markup
    from factwright_providers.reading.html import read_html

    try:
        if _WHOLE_PAGE.search(article.html):
            page = read_html(article.html, article.url)
            return page.text, [link.url for link in page.links]
        tree = markup.parse(article.html)
    except UnreadableError:
        return "", []
    anchors = ((anchor.get("href", ""), "") for anchor in tree.iterfind(".//a[@href]"))
    return "\n".join(markup.lines(tree)), [link.url for link in markup.absolute_links(anchors, article.url)]


def _named(text: str) -> list[str]:
    return [domain for domain, names in _sites().names.items() if any(name in text for name in names)]


def _parents(host: str) -> list[str]:
    """The host, and each domain above it."""
    labels = host.split(".")
    return [".".join(labels[i:]) for i in range(len(labels) - 1)]


def _kind(link: str, host: str) -> str | None:
    """None for a picture's file. That is an illustration, and its host has published nothing, unless it is known."""
    if tool := next((kind for kind, pattern in _TOOLS.items() if pattern.search(link)), None):
        return tool
    if listed := next(filter(None, map(_sites().kind_of.get, _parents(host))), None):
        return listed
    if is_official(host):
        return "research" if _ACADEMIC.search(host) else "official_record"
    if _PICTURE.search(urls.split(link)[1]):
        return None
    return "fact_check" if is_fact_check(link) else "news_report" if _NEWSY.search(host) else "other"
