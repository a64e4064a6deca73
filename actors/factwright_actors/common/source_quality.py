"""What an address says about a source, before anyone has read it."""

import enum
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from factwright_core.text import urls

_OFFICIAL = re.compile(
    r"(?:^|\.)(?:(?:gov|mil|edu|int)|(?:gov|gouv|gob|go|govt|gc|gv|nic|mil|edu|ac|parliament|admin|bund|nhs)\.[a-z]{2}"
    r"|europa\.eu|(?:un|worldbank|imf|oecd)\.org)$"
)
_FACT_CHECK = re.compile(
    r"fact[\W_]?check|fakten[\W_]?check|debunk|hoax-alert|fato-ou-fake|verificaci[oó]n|checamos|factuel|cek-fakta"
    r"|(?:^|/)(?:checks?|verifica)(?:/|$)|फैक्ट चेक|事实核查|事實查核|ファクトチェック|팩트체크",
    re.IGNORECASE,
)
_LISTING = re.compile(r"/(?:tags?|topics?|category|author|profile|page/\d+|threads?|forums?)(?:/|$)")

_REFERENCE = ("wikipedia.org", "britannica.com", "reuters.com", "apnews.com", "afp.com", "nature.com", "science.org")
_ANYONE_CAN_POST = (
    "facebook.com", "instagram.com", "twitter.com", "x.com", "tiktok.com", "youtube.com", "reddit.com", "t.me",
    "bsky.app", "threads.net", "vk.com", "quora.com", "medium.com", "substack.com", "blogspot.com", "wordpress.com",
)  # fmt: skip

_OFFICIAL_BONUS, _PRIOR_BONUS, _SECOND_HAND_PENALTY = 0.02, 0.04, 0.08


def is_official(url: str) -> bool:
    return bool(_OFFICIAL.search(urls.host(url)))


def is_fact_check(url: str, title: str = "") -> bool:
    return bool(_FACT_CHECK.search(urls.canonical(url)) or _FACT_CHECK.search(title))


class Standing(enum.IntEnum):
    POST = 0
    ORDINARY = 1
    RECORD = 2
    """An official or reference source, or a document of the user's own."""


def standing(url: str) -> Standing:
    if is_official(url) or url.startswith("file:") or any(urls.within(url, site) for site in _REFERENCE):
        return Standing.RECORD
    return Standing.POST if any(urls.within(url, site) for site in _ANYONE_CAN_POST) else Standing.ORDINARY


@dataclass(frozen=True)
class SourceQuality:
    """A small correction to relevance. It decides between passages that are about equally close to a claim."""

    favoured: Mapping[str, float]
    """Domains named by priors or in searches, with weights in [0, 1]."""
    ignored: bool = False

    def favouring(self, domains: Iterable[str]) -> "SourceQuality":
        return SourceQuality({**dict.fromkeys(domains, 1.0), **self.favoured}, self.ignored)

    def of(self, url: str, title: str = "") -> float:
        if self.ignored:
            return 0
        prior = max((weight for domain, weight in self.favoured.items() if urls.within(url, domain)), default=0)
        second_hand = is_fact_check(url, title) or bool(_LISTING.search(urls.split(url)[1]))
        return max(_OFFICIAL_BONUS * is_official(url), _PRIOR_BONUS * prior) - _SECOND_HAND_PENALTY * second_hand
