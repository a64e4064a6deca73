"""The leak policies. Every result, link, redirect, page and archived copy passes through here.

Under any policy, the input that a claim was taken from is kept out.
"""

import datetime
import re
from collections.abc import Iterable
from urllib.parse import unquote

from factwright_actors.common import source_quality
from factwright_core import text
from factwright_core.domain.claims import Claim, Origin
from factwright_core.domain.pages import Hit
from factwright_core.domain.results import Notice
from factwright_core.messages.retrieval import Fetched
from factwright_core.settings.setup import Setup
from factwright_core.text import archive_links, urls

_SHORTEST_SLUG = 12
_SAME_CLAIM = 0.5
_OWN_REVIEW = "the claim's own review"
_OWN_INPUT = "the claim was taken from this page"
_SHORTEST_INPUT, _COPIED, _LONGER = 25, 0.8, 1.5
_UNKNOWN_ORIGINAL = "an archive link whose original is not known"


class LeakGuard:
    """Each method returns why something must be kept out, or None."""

    def __init__(self, setup: Setup, claim: Claim) -> None:
        policy = setup.settings.leaks
        self._claim, self._veritas = claim, policy == "veritas"
        self._dated = policy in ("claim-date", "veritas")
        self._origin = claim.origin or Origin()
        self._drop_undated = setup.settings.search.undated == "drop"
        self._reviews = [_parts(url) for url in claim.review_urls if policy != "off"]
        self._scopes = [_parts(scope)[:2] for scope in setup.fact_checkers if self._veritas]
        if self._veritas:  # a reviewer that the list leaves out is blocked whole
            self._scopes += [(name, "") for name, path, _ in self._reviews if not self._in_scope(name, path)]
        self.cutoff: datetime.date | None = claim.date if policy == "claim-date" else None
        """The last day from which evidence may come."""
        if self._veritas and (day := claim.review_date or claim.date):
            self.cutoff = day - datetime.timedelta(days=1)

    @property
    def notices(self) -> list[Notice]:
        undated = Notice("no_cutoff", "The claim has no date, so the leak policy's date cut-off was not applied.")
        return [undated] if self._dated and self.cutoff is None else []

    @property
    def _keeps_out_anything(self) -> bool:
        return bool(self._reviews or self._scopes or self.cutoff)

    def address(self, url: str) -> str | None:
        if urls.canonical(url) in map(urls.canonical, self._origin.urls):
            return _OWN_INPUT
        name, path, query = _parts(url)
        for review_name, review_path, review_query in self._reviews:
            if (name, path) == (review_name, review_path) and review_query <= query:
                return _OWN_REVIEW
            # Sites move articles between sections and subdomains, and proxies carry an address in their own.
            slug = _slug(review_path)
            same_site = review_name.partition(":")[0] in unquote(url).lower()
            if (
                slug
                and not review_query
                and same_site
                and re.search(rf"/{re.escape(slug)}(?![\w-])", unquote(url).lower())
            ):
                return _OWN_REVIEW
        if self._in_scope(name, path):
            return "a fact-checking site"
        return self._shows_review([url])

    def hit(self, hit: Hit) -> str | None:
        return self.address(hit.url) or self._shows_review([hit.title, hit.snippet]) or self._late(hit.published)

    def snippet(self, hit: Hit) -> str | None:
        """For a hit whose page could not be read, and whose own date is therefore the last word."""
        if archive_links.short_link(hit.url) and self._keeps_out_anything:
            return _UNKNOWN_ORIGINAL
        return self._timing(hit.published, source_quality.is_fact_check(hit.url, hit.title))

    def route(self, fetched: Fetched) -> str | None:
        addresses = [*fetched.redirects, *([fetched.page.url] if fetched.page else [])]
        if addresses and archive_links.short_link(addresses[-1]) and self._keeps_out_anything:
            return _UNKNOWN_ORIGINAL
        return next(filter(None, map(self.address, addresses)), None)

    def page(self, hit: Hit, fetched: Fetched) -> str | None:
        assert fetched.page is not None
        page = fetched.page
        if self._is_the_input(page.text):
            return _OWN_INPUT
        if self._dated and any(text.share_in(self._claim.text, x) >= _SAME_CLAIM for x in page.reviewed_claims):
            return "a fact-check of this claim"
        if self.changed(fetched):
            return f"changed after {self.cutoff}, and no earlier copy was found"
        is_review = bool(page.reviewed_claims) or source_quality.is_fact_check(page.url, page.title)
        day = page.published or hit.published or fetched.archived
        return self.route(fetched) or self._shows_review([page.title]) or self._timing(day, is_review)

    def changed(self, fetched: Fetched) -> bool:
        """Whether the page is old enough, but its text may not be: an earlier copy should be read."""
        page = fetched.page
        if page is None or self._late(page.published):
            return False
        if fetched.archived:
            return bool(self._late(fetched.archived))
        return bool(self._late(page.modified) or (self.cutoff and urls.within(page.url, "wikipedia.org")))

    def _is_the_input(self, page: str) -> bool:
        """A longer page that quotes it is not, and nor is one that shares a single sentence with it."""
        origin = self._origin
        if origin.words < _SHORTEST_INPUT or len(text.keywords(page)) > _LONGER * origin.words:
            return False
        return text.share_in(origin.sample, page) >= _COPIED

    def _timing(self, day: datetime.date | None, is_review: bool) -> str | None:
        if self.cutoff is None:
            return None
        if is_review and (day is None or day >= (self._claim.date or self.cutoff)):
            return "a fact-check that is not older than the claim"
        return "undated" if day is None and self._drop_undated else self._late(day)

    def _late(self, day: datetime.date | None) -> str | None:
        return f"published after {self.cutoff}" if self.cutoff and day and day > self.cutoff else None

    def _in_scope(self, name: str, path: str) -> bool:
        return any(name == site and f"{path}/".startswith(f"{section}/") for site, section in self._scopes)

    def _shows_review(self, texts: Iterable[str]) -> str | None:
        slugs = [slug for _, path, _ in self._reviews if self._veritas and (slug := _slug(path))]
        shown = any(slug in unquote(one).lower() for one in texts for slug in slugs)
        return "it points to the claim's own review" if shown else None


def _parts(url: str) -> tuple[str, str, set[str]]:
    name, path, query = urls.split(archive_links.standard(url))
    return name, path.lower(), set(query.lower().split("&")) - {""}


def _slug(path: str) -> str | None:
    """The last segment that has a letter, if it is long enough to name one article."""
    last = next((part for part in reversed(path.split("/")) if any(map(str.isalpha, part))), "")
    return re.sub(r"\.(?:s?html?|php|aspx?)$", "", last) if len(last) >= _SHORTEST_SLUG else None
