"""Where a claim's sources are likely to be: what a pool has learned, under what the user has said."""

from dataclasses import dataclass

from factwright_actors.planner import router
from factwright_core.domain.dossiers import Dossier
from factwright_core.messages.vectors import Matrix
from factwright_core.runtime.context import Context
from factwright_core.settings.setup import Setup

_KINDS, _SEARCHED = 3, 8


@dataclass(frozen=True)
class LikelySources:
    """Both best first."""

    domains: list[str]
    kinds: list[str]


def given(setup: Setup, blueprint: str) -> dict[str, float]:
    return _best_first({**setup.priors.get("*", {}), **setup.priors.get(blueprint, {})})


def predict(setup: Setup, blueprint: str, claim: str, vector: Matrix) -> LikelySources:
    """The best learned domain weighs 1. A weight in `search.priors` replaces a learned one, so 0 removes it."""
    shares = setup.learned.predictors.shares(claim, vector) if setup.learned else {}
    kinds = setup.learned.predictors.kinds.scores(vector) if setup.learned else {}
    best = max(shares.values(), default=0)
    weights = {domain: share / best for domain, share in shares.items() if share > 0} | given(setup, blueprint)
    return LikelySources(
        [domain for domain, weight in _best_first(weights).items() if weight > 0],
        [kind for kind, odds in _best_first(kinds).items() if odds > 0][:_KINDS],
    )


async def to_search(ctx: Context, setup: Setup, dossier: Dossier) -> LikelySources:
    """Where fact-checkers have looked for such claims, without the sites that a search cannot see into."""
    named = given(setup, dossier.blueprint)
    if not setup.learned:
        return LikelySources(list(named)[:_SEARCHED], [])
    unsearched = set(setup.learned.predictors.unsearched) - named.keys()
    likely = predict(setup, dossier.blueprint, dossier.claim.text, await router.embedding(ctx, dossier.claim))
    return LikelySources([x for x in likely.domains if x not in unsearched][:_SEARCHED], likely.kinds)


def _best_first(weights: dict[str, float]) -> dict[str, float]:
    return dict(sorted(weights.items(), key=lambda pair: (-pair[1], pair[0])))
