"""The sources of an article: what each is called, and what a writer may take from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import regex

from factwright_actors.common import rendering
from factwright_actors.writer.excerpts import Excerpt
from factwright_core import text
from factwright_core.domain.articles import Document, Reference
from factwright_core.domain.claims import Claim
from factwright_core.domain.results import GAP, QUOTE, Evidence
from factwright_core.text import urls

_PLATFORMS = {
    "facebook.com": "Facebook", "instagram.com": "Instagram", "reddit.com": "Reddit", "t.me": "Telegram",
    "tiktok.com": "TikTok", "twitter.com": "Twitter", "x.com": "X", "youtu.be": "YouTube", "youtube.com": "YouTube",
}  # fmt: skip
_PROPER = regex.compile(r"\b\p{Lu}[\p{L}&]*(?: \p{Lu}[\p{L}&]*){0,4}")
_READ = 20_000


@dataclass(frozen=True)
class Source:
    document: Document
    """It has no address if it is the claim itself, or a finding of our own tools."""
    name: str
    text: str
    """What a language model is shown of it, and what sentences are checked against."""
    evidence: Sequence[Evidence] = ()
    facts: dict[str, object] = field(default_factory=dict)
    """What code knows about it, such as its date."""

    @property
    def heading(self) -> str:
        """What its sentences take for granted."""
        return ", ".join(map(str, filter(None, [self.name, *self.facts.values()])))

    @property
    def reference(self) -> Reference:
        page, by = self.document, next((item.supplied.by for item in self.evidence if item.supplied), None)
        return Reference(
            url=page.url,
            name=self.name,
            title=page.title,
            published=page.published,
            snippet=page.snippet,
            supplied_by=by,
        )


def of_claim(claim: Claim) -> Source:
    facts: dict[str, object] = {"made_by": claim.claimant, "made_on": claim.date}
    return Source(Document(url=""), "the claim", claim.text, facts=facts)


def of_excerpt(excerpt: Excerpt) -> Source:
    return Source(excerpt.document, name(excerpt.document), excerpt.for_a_model, facts=_facts(excerpt.document))


def of_evidence(evidence: Sequence[Evidence]) -> list[Source]:
    """One for each page, and one for each finding of our own tools. A calculation is no source."""
    pages: dict[str, list[Evidence]] = {}
    for item in evidence:
        if item.kind != "calculation":
            pages.setdefault(item.url or item.id, []).append(item)
    return list(map(_of_quotes, pages.values()))


def _of_quotes(quotes: list[Evidence]) -> Source:
    first = quotes[0]
    snippet = all(item.kind == "snippet" for item in quotes)
    page = Document(url=first.url or "", title=first.title, published=first.published, snippet=snippet)
    facts = _facts(page) | {"verified_to_have_no_entry_for": "; ".join(x.lacks for x in quotes if x.lacks)}
    facts["supplied_by"] = first.supplied and rendering.SUPPLIER
    if match := next((item for item in quotes if item.match), None):
        facts |= {"carries": rendering.carried(match), "with_the_caption": match.quote}
    elif first.picture:
        facts["its_picture"] = rendering.LIKENESS[first.picture]
    shown = dict.fromkeys(map(_in_context, quotes))
    passages = [one for one in shown if not any(one in other for other in shown if other != one)]
    return Source(page, name(page) if first.url else "our own tools", f"\n{GAP}\n".join(passages), quotes, facts)


def _in_context(item: Evidence) -> str:
    quote = text.with_headers(item.quote, item.headers) if "\n" not in item.quote else item.quote
    return item.context.replace(QUOTE, quote) if item.context and QUOTE in item.context else quote


def _facts(page: Document) -> dict[str, object]:
    return {
        "address": urls.canonical(page.url)[:150] if urls.is_web(page.url) else None,
        "title": page.title[:200],
        "published": page.published,
        "caution": page.snippet and "a search snippet; the page could not be read",
    }


def platform(url: str) -> str | None:
    """The site's name, if it is one where anyone may post."""
    return next((name for site, name in _PLATFORMS.items() if urls.within(url, site)), None)


def name(document: Document) -> str:
    """The site as its page spells it, as in "The Washington Post"; failing that, its host."""
    host = urls.host(document.url)
    if known := platform(document.url):
        return known
    if host.endswith("wikipedia.org"):
        return "Wikipedia"
    label = host.partition(".")[0] if host.count(".") == 1 else ""
    for run in _PROPER.findall(f"{document.title}\n{document.text[:_READ]}") if label else ():
        # One word is as likely to be the site's subject as its name: senate.gov is not the Senate's every word.
        if " " in run and label in ("".join(run.split()).lower(), "".join(run.removeprefix("The ").split()).lower()):
            return str(run)
    return host or document.title or document.url.rpartition("/")[2]
