"""A fingerprint by rule: from an article's phrases, and from the kinds of site that it links."""

import collections
import math
import re

from factwright_core.domain import features
from factwright_induction.articles.bodies import Body
from factwright_induction.articles.files import Article, Medium
from factwright_induction.fingerprints import cues
from factwright_induction.fingerprints.fingerprint import Fingerprint, Step
from factwright_induction.fingerprints.methods import OTHER, methods

_LINKED = {
    "image_search": ("reverse_image_search", 2.0),
    "original_media": ("reverse_image_search", 1.0),
    "map": ("geolocation", 1.0),
    "transcript": ("quote_verification", 0.7),
    "research": ("research_review", 0.7),
    "statistics": ("data_analysis", 1.0),
    "official_record": ("official_records", 0.7),
    "fact_check": ("prior_fact_check", 0.5),
    "news_report": ("news_search", 0.7),
    "social_post": ("social_media_search", 0.3),
}
"""The action that a link to each kind of site shows, and how many sentences it is worth."""
_SUITED = {"quote_attribution": "quote_verification", "statistic": "data_analysis"}
_SUITED_BONUS = 1.6
_EXAMINED = 3
"""So many sentences on a picture show that it was the subject, and no illustration."""
_OPENING = 3
"""Sentences that tell of the rumour, and seldom of the check."""
_TOLD = 0.3
"""An action that scores less was not described."""
_SHORTEST = 120
_STEPS = 5

_QUOTATION = re.compile(
    r"\b(?:said|tweeted|wrote|stated|declared|quoted?|remarked|uttered|told|dijo|disse|a dit|sagte)\b"
    r"|\w (?:says|called|asked|admitted|warned)\b"
)
_NO_AMOUNT = re.compile(rf"\d+(?:th)? (?:{features.MONTHS})|\w+-\w+-old|\b(?:two|three|four|five)\b", re.IGNORECASE)
_IDENTITY = re.compile(
    r"\b(?:is|was|are|were) (?:actually |secretly |really |once )?"
    r"(?:the (?:\w+ )?(?:son|daughter|wife|husband|father|mother|brother|sister|owner)|an? member|born|related|owned)\b"
)
_WORDED = {
    "law_or_policy": re.compile(r"\b(?:bill|law|legislation|executive order|illegal|ordinance|polic(?:y|ies))\b"),
    "comparison": re.compile(r"\b(?:the (?:most|least|first|only|\w{3,}est)|than (?!\d))"),
    "causal_claim": re.compile(r"\b(?:because of|caused|due to|thanks to|led to|to blame)\b"),
}
_GENERAL = re.compile(r"\b(?:causes?|cures?|prevents?|contains?|can|are|is)\b(?! \w+(?:ing|ed)\b)")
_PAST_OR_FUTURE = re.compile(r"\b(?:was|were|has|have|had|will|\w{3,}ed)\b")


def tag(article: Article, body: Body) -> Fingerprint:
    text = body.text
    for topic in filter(None, (article.claim, article.title)):
        text = text.replace(topic, " ")
    language = cues.language_of(text)
    sentences = cues.sentences(text, language)
    examined = sum(any(methods()[name].media_only for name in sentence.actions) for sentence in sentences)
    # Many a claim does not say that a picture came with it, and then the article's opening does.
    opening = sentences[:_OPENING] if examined >= _EXAMINED or not article.statement else []
    medium = medium_of(article, language, " ".join(sentence.text for sentence in opening))
    scores = _scores(sentences, body, medium) if len(text.encode()) >= _SHORTEST else {}
    claim_type = _claim_type(article.statement, medium, scores)
    if (suited := _SUITED.get(claim_type)) in scores:
        scores[suited] *= _SUITED_BONUS
    ranked = sorted((name for name in scores if scores[name] >= _TOLD), key=lambda name: (-scores[name], name))[:_STEPS]
    return Fingerprint(
        claim_type=claim_type,
        medium=medium,
        steps=tuple(Step(action=name, decisive=name == ranked[0]) for name in ranked),
        evidence=tuple(dict.fromkeys(methods()[name].evidence for name in ranked)),
        sources=body.sources,
        language=language,
    )


def medium_of(article: Article, language: str, opening: str = "") -> Medium:
    """Whether the claim is about a picture or a video."""
    if article.medium != "none":
        return article.medium
    about = f"{article.claim} {article.title} {opening}"
    if cues.mentions(about, language, "video"):
        return "video"
    return "image" if cues.mentions(about, language, "image") else "none"


def _scores(sentences: list[cues.Sentence], body: Body, medium: Medium) -> dict[str, float]:
    """Each further mention counts for less, or a long article would always be settled by whatever it dwells on."""
    mentions: dict[str, float] = collections.defaultdict(float)
    for position, sentence in enumerate(sentences):
        for action in sentence.actions:
            mentions[action] += 2 if sentence.concludes else 0.6 if position < _OPENING else 1
    for action, worth in filter(None, (_LINKED.get(source.kind) for source in body.sources)):
        mentions[action] += worth
    # Many a rumour comes with an illustration, and tracing that seldom settles it.
    return {
        action: method.weight * math.log1p(count) * (0.2 if method.media_only and medium == "none" else 1)
        for action, count in mentions.items()
        for method in [methods()[action]]
    }


def _claim_type(statement: str, medium: Medium, scores: dict[str, float]) -> str:
    if medium != "none":
        edited = scores.get("visual_analysis", 0) > scores.get("reverse_image_search", 0)
        return "media_authenticity" if edited else "context_manipulation"
    if _QUOTATION.search(statement):
        return "quote_attribution"
    if features.quantities(_NO_AMOUNT.sub(" ", statement)):
        return "statistic"
    if _IDENTITY.search(statement):
        return "identity_claim"
    if worded := next((name for name, pattern in _WORDED.items() if pattern.search(statement)), None):
        return worded
    general = _GENERAL.search(statement) and not _PAST_OR_FUTURE.search(statement)
    if general and scores.keys() & {"research_review", "official_guidance"}:
        return "scientific_claim"
    return OTHER if general or not statement else "event_claim"
