"""Source priors: the domains that the fact-check of a claim will cite."""

import collections
import datetime
from collections.abc import Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from factwright_core import text
from factwright_core.domain.learned import Predictors
from factwright_core.messages.vectors import Matrix
from factwright_induction.fingerprints.fingerprint import Case
from factwright_induction.predictors.regression import ridge

_UNSEARCHED = ("social_post", "image_search")
_DOMAINS, _NAMED_DOMAINS, _PAIRS = 300, 5_000, 20_000
_HALF_LIFE = datetime.timedelta(days=240)
_CAUTION = 2
"""Squared error is ruled by the common domains, but a list of ten is spoilt by noise in the rare ones."""
_WORD_WEIGHT, _WORD_DOUBT = 0.12, 30
_NEGLIGIBLE = 0.0002
_NAMED, _NAME_DOUBT = 0.05, 5
_PARTICULAR, _RARE = 0.5, 0.002
"""A domain's share is divided by this power of its share in all articles, with a floor for the rare ones. Anybody would
think of the commonest sites, so those that are particular to a claim should come before them."""


def with_priors(predictors: Predictors, cases: Sequence[Case], claims: Matrix) -> Predictors:
    """Each article shares one vote among its domains, so that a long list of links does not outvote a decisive one."""
    citing = [n for n, case in enumerate(cases) if case.fingerprint.sources]
    cases, claims = [cases[n] for n in citing], claims[citing]
    if not cases:
        return predictors
    kinds: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for source in (source for case in cases for source in case.fingerprint.sources):
        kinds[source.domain][source.kind] += 1
    ranked = sorted(kinds, key=lambda domain: (-kinds[domain].total(), domain))[:_NAMED_DOMAINS]
    common, recency = ranked[:_DOMAINS], _recency(cases)
    votes = _votes(cases, common)
    having = collections.defaultdict(list)
    for row, case in enumerate(cases):
        for word in text.vocabulary(case.statement):
            having[word].append(row)
    words = _word_priors(having, votes, recency, common)
    for domain in ranked:
        name = max(domain.split(".")[-3:-1], key=len)
        if (share := _when_named(domain, [cases[row] for row in having.get(name, ())])) >= _NEGLIGIBLE:
            words.setdefault(name, {})[domain] = share
    unsearched = tuple(domain for domain in ranked if kinds[domain].most_common(1)[0][0] in _UNSEARCHED)
    usual = dict(zip(common, np.average(votes, axis=0, weights=recency).tolist(), strict=True))
    lift = {domain: (_RARE / (usual.get(domain, 0) + _RARE)) ** _PARTICULAR for domain in ranked}
    domains = ridge(claims, votes, common, recency, _CAUTION).scaled([lift[domain] for domain in common])
    words = {word: {x: round(share * lift[x], 5) for x, share in shares.items()} for word, shares in words.items()}
    return replace(predictors, domains=domains, words=words, unsearched=unsearched)


def _votes(cases: Sequence[Case], domains: Sequence[str]) -> Matrix:
    column, votes = {domain: n for n, domain in enumerate(domains)}, np.zeros((len(cases), len(domains)), np.float32)
    for row, case in enumerate(cases):
        sources = case.fingerprint.sources
        votes[row, [column[x.domain] for x in sources if x.domain in column]] = 1 / len(sources)
    return votes


def _recency(cases: Sequence[Case]) -> Matrix:
    """Sources come and go. An undated article counts as one of middling age, and none counts for nothing."""
    days = sorted(case.published for case in cases if case.published) or [datetime.date.min]
    ages = np.array([(days[-1] - (case.published or days[len(days) // 2])) / _HALF_LIFE for case in cases])
    weights = np.maximum(0.5**ages, 0.1)
    return np.asarray(weights / weights.mean(), np.float32)


def _when_named(domain: str, naming: Sequence[Case]) -> float:
    """A claim about NASA is likely to cite nasa.gov, but one about people is not likely to cite people.com."""
    cited = [[source.domain for source in case.fingerprint.sources] for case in naming]
    return round((_NAMED + sum(1 / len(found) for found in cited if domain in found)) / (len(naming) + _NAME_DOUBT), 4)


def _word_priors(
    having: Mapping[str, list[int]], votes: Matrix, recency: Matrix, domains: Sequence[str]
) -> dict[str, dict[str, float]]:
    """How much more of the vote a domain gets when a claim has a word, discounted if the word is rare."""
    surplus, pairs = (votes - np.average(votes, axis=0, weights=recency)) * recency[:, None], []
    for word, rows in having.items():
        if len(rows) > 1:
            gain = _WORD_WEIGHT * surplus[rows].sum(axis=0) / (recency[rows].sum() + _WORD_DOUBT)
            pairs += [
                (round(float(gain[n]), 4), word, domains[n]) for n in np.flatnonzero(gain >= _NEGLIGIBLE).tolist()
            ]
    words: dict[str, dict[str, float]] = {}
    for share, word, domain in sorted(pairs, reverse=True)[:_PAIRS]:
        words.setdefault(word, {})[domain] = share
    return words
