"""A web page: its main text, outline, links and what it says about itself."""

import itertools
import re
from collections.abc import Iterator

from lxml.html import HtmlElement
from msgspec.structs import replace

from factwright_core.domain.pages import Page
from factwright_core.text import urls
from factwright_providers.reading.blocks import assemble
from factwright_providers.reading.html import dates, overlays, reviews, schema, story, updates, walls
from factwright_providers.reading.html.extraction import extract
from factwright_providers.reading.html.parts import parts_of
from factwright_providers.reading.markup import absolute_links, parse, text_of, tidy
from factwright_providers.reading.paragraphs import bare_links

_PAGE_NUMBER = re.compile(r"/?(?:[?&](?:page|seite|pagina)=\d+|/(?:page/)?\d\d?/?)$|/$")
_NEAR = 3


def read_html(markup: str, url: str) -> Page:
    tree = parse(markup)
    if url.startswith("file:"):
        url = _own_address(tree) or url
    title, base = _title(tree), tree.xpath("string(//base/@href)")
    published, modified = dates.find_dates(tree, title)
    reviewed_claims = tuple(schema.values(tree, "claimReviewed"))
    ruled = reviews.read(tree)
    figures = absolute_links(_figures(tree), url, base)
    sequel = _next_page(tree, url, base)
    signs = walls.Signs(tree, is_dated=bool(published or modified))
    # From here on, the tree is changed in place.
    overlays.remove(tree)
    parts = parts_of(tree)
    entries = updates.entries(parts)
    chosen, lines = extract(tree, parts)
    kept, links = [], []
    if parts and (not lines or sum(map(len, lines)) < story.size(parts)):
        chosen, latest = updates.complete(entries, chosen)
        modified = max(filter(None, (modified, latest)), default=None)
        main = story.Story(parts, chosen, title, url)
        kept = main.parts()
        links = list(main.links(kept))
    page = assemble(url, [block for part in kept for block in part.blocks] or lines)
    signs.check(page.text, kept)
    return replace(
        page,
        title=title,
        published=published or dates.day_in_address(url),
        modified=modified,
        links=absolute_links([*links, *sequel], url, base),
        unread="it goes on at another address, which is among its links" if sequel else "",
        reviewed_claims=reviewed_claims,
        reviews=ruled,
        figures=figures,
    )


def read_body(markup: str, url: str) -> Page:
    """For HTML that was made from a document, and so is all main text."""
    parts = parts_of(parse(f"<body>{markup}</body>"), headed=True)
    page = assemble(url, (block for part in parts for block in part.blocks))
    links = [*(link for part in parts for link in part.links), *bare_links(page.text)]
    title = next((part.text for part in parts if part.level == 1), "")
    return replace(page, title=title, links=absolute_links(links, url))


def _own_address(tree: HtmlElement) -> str | None:
    """Some sites give their front page as the address of every article."""
    for address in tree.xpath("//link[@rel='canonical']/@href") + tree.xpath("//meta[@property='og:url']/@content"):
        host, path, query = urls.split(address)
        if urls.is_web(address.strip()) and host and (path or query):
            return str(address.strip())
    return None


def _next_page(tree: HtmlElement, url: str, base: str) -> list[tuple[str, str]]:
    """Blogs also call the next story "next". A story's next page differs from it only in a number."""
    found = absolute_links(((x, "The next page") for x in tree.xpath("//*[@rel='next']/@href")), url, base)
    stem = _PAGE_NUMBER.sub("", url)
    return [(x.url, x.text) for x in found if _PAGE_NUMBER.sub("", x.url) == stem][:1]


def _title(tree: HtmlElement) -> str:
    title = tidy(tree.xpath("string(//meta[@property='og:title']/@content)") or tree.findtext(".//title") or "")
    headings = [text for heading in tree.iter("h1") if (text := text_of(heading))]
    # A heading that makes up most of the title is the title without the site's name.
    inside = [heading for heading in headings if heading in title and len(heading) * 2 >= len(title)]
    return next(iter(inside), title or next(iter(headings), ""))


def _figures(tree: HtmlElement) -> Iterator[tuple[str, str]]:
    """A caption is of the nearest picture before it in its frame, or else of the frame's first."""
    firsts: dict[HtmlElement, HtmlElement | None] = {}
    for caption in filter(_is_caption, tree.iterfind("body//*")):
        frame = next(caption.iterancestors())
        if frame not in firsts:
            firsts[frame] = frame.find(".//img")
        near = itertools.islice(caption.itersiblings(preceding=True), _NEAR)
        picture = next((found for sibling in near for found in sibling.iter("img")), firsts[frame])
        if picture is not None:
            yield from ((address, text_of(caption)) for name in ("src", "data-src") if (address := picture.get(name)))


def _is_caption(element: HtmlElement) -> bool:
    if element.tag == "figcaption":
        return True
    return "caption" in element.get("class", "") and next(element.iter("img", "figcaption", "table"), None) is None
