"""An article for readers: Markdown, HTML or plain text, with numbered references."""

import html
import re
from collections.abc import Callable
from urllib.parse import quote

import regex
from babel import Locale, localedata

from factwright_actors.writer import phrases
from factwright_core.domain.articles import Article, Reference
from factwright_core.settings.presets import LOCAL

_MARKDOWN = re.compile(r"[\\`*_\[\]<>&~|]|^[#+=-]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_STYLE = (
    "body{font:1.1rem/1.6 Georgia,serif;max-width:42rem;margin:2rem auto;padding:0 1rem;color-scheme:light dark}"
    "h1{line-height:1.2}sup a{text-decoration:none}li{overflow-wrap:anywhere}footer{font-size:.85rem;opacity:.75}"
)


def plain(article: Article) -> list[str]:
    start, apart = _direction_marks(article)
    return [start + paragraph for paragraph in _paragraphs(article, str, lambda number: apart(f"[{number}]"))]


def markdown(article: Article) -> str:
    start, apart = _direction_marks(article)

    def escape(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))

    def listed(number: int, source: Reference) -> str:
        label, link = apart(escape(source.title or source.url)), _link(source)
        details = ", ".join(apart(escape(detail)) for detail in _details(source))
        return f"{number}. {start}{f'[{label}](<{link}>)' if link else label} ({details})"

    paragraphs = _paragraphs(article, escape, lambda number: apart(f"\\[{number}\\]"))
    blocks = [f"# {start}{escape(article.headline)}", *(start + paragraph for paragraph in paragraphs)]
    if article.references:
        blocks.append(f"## {phrases.in_language(article.language).references}")
        blocks.append("\n".join(listed(number, source) for number, source in enumerate(article.references, 1)))
    return "\n\n".join([*blocks, "---", *map(escape, _notes(article))]) + "\n"


def page(article: Article) -> str:
    def listed(number: int, source: Reference) -> str:
        label, link = f"<bdi>{html.escape(source.title or source.url)}</bdi>", _link(source)
        named = f'<a href="{html.escape(link)}" rel="nofollow">{label}</a>' if link else label
        details = ", ".join(f"<bdi>{html.escape(detail)}</bdi>" for detail in _details(source))
        return f'<li id="r{number}">{named} ({details})</li>'

    headline = html.escape(article.headline)
    paragraphs = _paragraphs(article, html.escape, lambda n: f'<sup dir="ltr"><a href="#r{n}">[{n}]</a></sup>')
    heading = f"<h2>{phrases.in_language(article.language).references}</h2>"
    sources = [listed(number, source) for number, source in enumerate(article.references, 1)]
    lines = [
        "<!doctype html>",
        f'<html lang="{html.escape(article.language)}">',
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{headline}</title><style>{_STYLE}</style>",
        f'<article dir="{"rtl" if _runs_leftwards(article) else "ltr"}"><h1>{headline}</h1>',
        *(f"<p>{paragraph}</p>" for paragraph in paragraphs),
        *([heading, "<ol>", *sources, "</ol>"] if sources else []),
        '</article><footer lang="en">',
        *(f"<p>{html.escape(note)}</p>" for note in _notes(article)),
        "</footer></html>\n",
    ]
    return "\n".join(lines)


def _runs_leftwards(article: Article) -> bool:
    """By the language of its own words, since a paragraph may well begin with the name of a site."""
    language = phrases.in_language(article.language).language if article.writer == LOCAL else article.language
    return localedata.exists(language) and Locale(language).text_direction == "rtl"


def _direction_marks(article: Article) -> tuple[str, Callable[[str], str]]:
    """For text without markup: what starts a line, and what keeps a title, a date or a number from changing places
    with its neighbours. Text that runs only one way gets no marks."""
    leftwards = _runs_leftwards(article)
    return "\u200f" * leftwards, lambda x: f"\u2068{x}\u2069" if leftwards or _RIGHT_TO_LEFT.search(x) else x


def _paragraphs(article: Article, escape: Callable[[str], str], mark: Callable[[int], str]) -> list[str]:
    return [
        " ".join(escape(x.attributed or x.text) + "".join(map(mark, x.references)) for x in paragraph)
        for paragraph in article.paragraphs
    ]


def _link(source: Reference) -> str | None:
    """A corpus may hold any address, a script's too."""
    is_page = re.match(r"(?:https?|file)://", source.url, re.IGNORECASE)
    return quote(source.url, safe="%/:?#[]@!$&'()*+,;=") if is_page else None


def _details(source: Reference) -> list[str]:
    known = [source.name, str(source.published or ""), "search snippet only" if source.snippet else ""]
    if source.supplied_by:  # a document that is on no site has no name but its title
        known = [*(x for x in known if x != source.title), f"supplied by {source.supplied_by}"]
    return list(filter(None, known))


def _notes(article: Article) -> list[str]:
    made = f"Written by Factwright with {article.writer}. Its sentences were checked against the sources by machine."
    if article.writer == LOCAL:
        made = "Compiled by Factwright. Quotations are in their source's own words."
    return [*(notice.message for notice in article.notices), made]
