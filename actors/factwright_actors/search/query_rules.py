"""Queries that can be made from a claim by rule."""

import collections
from collections.abc import Sequence

from factwright_actors.common import names, source_quality
from factwright_actors.search.tools.search import Search
from factwright_actors.weighing import amounts, periods, statements
from factwright_core import text
from factwright_core.domain import features
from factwright_core.domain.claims import Claim
from factwright_core.domain.dossiers import Dossier
from factwright_core.text import urls

_FEEDBACK_QUOTES, _FEEDBACK_NAMES = 5, 3
_SITES = 4
_MAX_WORDS, _MAX_CHARACTERS = 32, 300
_DENIAL = {
    "ar": "ينفي", "bn": "মিথ্যা", "de": "dementiert", "en": "denies", "es": "desmiente", "fa": "تکذیب",
    "fr": "dément", "hi": "खंडन", "id": "bantah", "it": "smentisce", "ja": "否定", "ko": "부인", "nl": "ontkent",
    "pl": "dementuje", "pt": "desmente", "ru": "опроверг", "tr": "yalanladı", "uk": "спростував", "zh": "辟谣",
}  # fmt: skip


def shortened(words: str) -> str:
    """As much of the text as a search engine takes."""
    return " ".join(words.split()[:_MAX_WORDS])[:_MAX_CHARACTERS]


def verbatim(claim: Claim) -> Search:
    return Search(shortened(claim.text))


def against(claim: Claim) -> Search:
    return Search(shortened(f"{_DENIAL.get(claim.language or 'en', _DENIAL['en'])} {claim.text}"))


def for_english(claim: Claim) -> Search:
    """Names and figures carry over between languages. Rules cannot translate the rest."""
    latin = [name for name in names.find(claim.text) if name.isascii()]
    words = " ".join([*latin, *features.quantities(claim.text)]) if len(latin) > 1 else claim.text
    return Search(shortened(words), language="en")


def first_round(dossier: Dossier, likely_sites: Sequence[str]) -> list[Search]:
    claim = dossier.claim

    def aimed(words: str) -> Search:
        return Search(shortened(f"{words} {claim.text}"))

    searches = [
        Search(shortened(x.lead)) if x.topic in ("text", "speech") else aimed(x.lead)
        for x in dossier.evidence
        if x.lead
    ]
    if likely_sites:
        searches.append(Search(shortened(claim.text), site=" ".join(likely_sites[:_SITES])))
    if claim.claimant:
        searches.append(aimed(claim.claimant))
    if (claim.language or "en") == "en" and features.quantities(claim.text):
        searches.append(aimed("official statistics"))
    return searches


def second_round(dossier: Dossier) -> list[Search]:
    """Asks about the people and bodies that the evidence names and the claim does not, on the official sites
    that have come up."""
    claim, best = dossier.claim, [item for item in dossier.evidence if item.url][:_FEEDBACK_QUOTES]
    known = text.vocabulary(claim.text)
    mentions = collections.Counter(
        name for item in best for name in names.find(item.quote) if text.vocabulary(name) - known
    )
    searches = []
    # A capitalised word that stands alone once is most likely the start of a sentence.
    if new := [name for name, count in mentions.most_common() if count > 1 or " " in name or name.isupper()]:
        official = [x.url for x in dossier.sources if x.outcome != "blocked" and source_quality.is_official(x.url)]
        sites = list(dict.fromkeys(map(urls.host, official)))[:_SITES]
        searches.append(Search(shortened(f"{' '.join(new[:_FEEDBACK_NAMES])} {claim.text}"), site=" ".join(sites)))
    for statement in statements.of(claim):  # the true date or figure is found by leaving the claimed one out
        words = periods.blanked(statement.hypothesis)
        for amount in reversed(amounts.find(statement.hypothesis, claim.language or "en")):
            words = words[: amount.start] + words[amount.end :]
        if words != statement.hypothesis and text.keywords(words):
            searches.append(Search(shortened(words)))
    return [*searches, Search(shortened(" ".join(names.find(claim.text)[:_FEEDBACK_NAMES]) or claim.text))]
