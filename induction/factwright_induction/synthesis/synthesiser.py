"""Stages three and four: a blueprint for each cluster; then merging, naming and repair."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
import numpy as np
from msgspec.structs import replace

from factwright_actors.planner import per_check
from factwright_core.domain.blueprints import GENERIC, Blueprint, Hints, SelectorHints
from factwright_core.domain.features import FEATURES
from factwright_core.domain.learned import Library, LibraryCheck
from factwright_core.messages.vectors import Matrix
from factwright_core.runtime.context import Context
from factwright_core.runtime.tasks import together
from factwright_core.settings import Settings
from factwright_core.text import vocabulary
from factwright_induction import clustering
from factwright_induction.fingerprints.fingerprint import Case, Profile
from factwright_induction.fingerprints.methods import check_for, spaced
from factwright_induction.reasoners.interface import Draft, LearningReasoner
from factwright_induction.synthesis import similarity
from factwright_induction.synthesis.repair import repair, slug

_RESERVED = (GENERIC, "none", "strategy", per_check.NAME)
_RELATED = 0.35
"""Clusters that are less alike than this differ by more than topic, whatever a reasoner says."""
_HINTED, _TYPICAL = ("is_multimodal", "is_statistical", "is_quote_attribution"), 0.6
_EXAMPLES, _EXAMPLE_LENGTH = 4, 200
_IN_LIBRARY = 0.02


class Cluster(msgspec.Struct, frozen=True):
    name: str
    members: list[int]
    """Positions among the cases."""
    examples: list[int]


class Procedure(msgspec.Struct, frozen=True):
    """A finished blueprint, and where it came from."""

    blueprint: Blueprint
    clusters: list[Cluster]
    repairs: list[str]

    @property
    def members(self) -> list[int]:
        return sorted(n for cluster in self.clusters for n in cluster.members)


@dataclass(frozen=True)
class _Candidate:
    draft: Draft
    profile: Profile
    members: list[int]
    clusters: list[Cluster]
    why_not_split: str = "it has just been merged"


@dataclass(frozen=True)
class Synthesiser:
    ctx: Context
    settings: Settings
    reasoner: LearningReasoner
    cases: Sequence[Case]
    rows: Matrix
    """The cases' fingerprints, embedded."""
    notes: list[str]

    async def pool(self, labels: Sequence[int]) -> tuple[list[Procedure], Library]:
        """The largest first."""
        groups = [[n for n, x in enumerate(labels) if x == label] for label in range(max(labels) + 1)]
        found = await together(self._cluster(f"{n}", members) for n, members in enumerate(groups, 1))
        candidates = [candidate for halves in found for candidate in halves]
        merged = await self._merged(candidates)
        self.notes.extend(
            f"Not split as the reasoner asked, since {x.why_not_split}: {'; '.join(y.name for y in x.clusters)}."
            for x in (*candidates, *(x for x in merged if x not in candidates))
            if x.draft.split
        )
        merged.sort(key=lambda candidate: -len(candidate.members))
        procedures: list[Procedure] = []
        for candidate in merged:
            procedures.append(self._finished(candidate, [x.blueprint.name for x in procedures]))
        return await self._contrasted(procedures), self._library(merged)

    async def _cluster(self, number: str, members: list[int], may_split: bool = True) -> list[_Candidate]:
        candidate = await self._candidate(members, [])
        refusal = "it is already half of a split"
        if may_split and candidate.draft.split:
            sides = clustering.bisect(self.rows[members], self.settings.learn.seed)
            halves = [np.array(members)[sides == side].tolist() for side in (0, 1)]
            smaller, least = min(map(len, halves)), clustering.smallest_cluster(self.settings.learn, len(self.cases))
            if smaller >= least:
                parts = await together(self._cluster(number + x, y, False) for x, y in zip("ab", halves, strict=True))
                return [*parts[0], *parts[1]]
            refusal = f"one half would have {smaller} of its {len(members)} articles, and learn.min_cluster is {least}"
        cluster = Cluster(f"{number}: {candidate.profile.name}", members, self._representatives(members, 3)[::2])
        return [_Candidate(candidate.draft, candidate.profile, members, [cluster], refusal)]

    def _representatives(self, members: list[int], count: int) -> list[int]:
        return [members[n] for n in clustering.representatives(self.rows[members], count)]

    async def _candidate(self, members: list[int], clusters: list[Cluster]) -> _Candidate:
        profile = Profile.of([self.cases[n] for n in members])
        shown = [self.cases[n] for n in self._representatives(members, self.settings.learn.representatives)]
        return _Candidate(await self.reasoner.synthesise(self.ctx, profile, shown), profile, members, clusters)

    async def _merged(self, candidates: list[_Candidate]) -> list[_Candidate]:
        """A merged blueprint is written anew, from all of its clusters."""
        profiles = [candidate.profile for candidate in candidates]
        proposed = await self.reasoner.alike(self.ctx, [x.draft for x in candidates], profiles) if profiles[1:] else []
        alike, free, groups = similarity.between(profiles), set(range(len(candidates))), []
        for group in proposed:
            named = sorted(free.intersection(group), key=lambda n: (-len(candidates[n].members), n))
            kept = [n for n in named if alike[named[0], n] >= _RELATED]
            self.notes.extend(
                f"Not merged, since their actions differ: {candidates[named[0]].clusters[0].name}, and "
                f"{candidates[n].clusters[0].name}."
                for n in named
                if n not in kept
            )
            if len(kept) > 1:
                groups.append([candidates[n] for n in kept])
                free -= set(kept)
        joined = await together(
            self._candidate(sorted(n for x in group for n in x.members), [x.clusters[0] for x in group])
            for group in groups
        )
        return [*joined, *(candidates[n] for n in sorted(free))]

    def _finished(self, candidate: _Candidate, taken: list[str]) -> Procedure:
        own = [self.cases[n].claim for n in candidate.members if self.cases[n].statement]
        typical = [x for x in _HINTED if own and sum(bool(FEATURES[x](claim)) for claim in own) >= _TYPICAL * len(own)]
        shown = (self.cases[n].statement for n in self._representatives(candidate.members, 4 * _EXAMPLES)[::2])
        examples = [text for text in dict.fromkeys(shown) if 0 < len(text) <= _EXAMPLE_LENGTH][:_EXAMPLES]
        name = candidate.draft.blueprint.name
        topical = any(vocabulary(spaced(name)) <= vocabulary(claim.text) for claim in own)
        blueprint = replace(
            candidate.draft.blueprint,
            name=slug("" if topical else name, [*_RESERVED, *taken], next(iter(candidate.profile.decisive))),
            origin=f"Learned from {len(candidate.members):,} fact-checks by the reasoner {self.settings.model}.",
            selector_hints=SelectorHints(positive=Hints(features=tuple(typical), examples=tuple(examples))),
        )
        blueprint, repairs = repair(blueprint, own)
        renamed = [f"Renamed it from {name!r}, which names a topic."] * topical
        return Procedure(blueprint, candidate.clusters, [*candidate.draft.changes, *renamed, *repairs])

    async def _contrasted(self, procedures: list[Procedure]) -> list[Procedure]:
        if len(procedures) < 2:
            return procedures
        said = [" ".join(x.split()) for x in await self.reasoner.contrast(self.ctx, [x.blueprint for x in procedures])]
        return [
            replace(x, blueprint=replace(x.blueprint, description=text)) if text and said.count(text) == 1 else x
            for x, text in zip(procedures, said, strict=True)
        ]

    def _library(self, candidates: Sequence[_Candidate]) -> Library:
        """A check for each action that is not rare, in the words of the blueprint that relies on it most."""

        def wording(action: str) -> LibraryCheck:
            ranked = sorted(candidates, key=lambda x: -x.profile.decisive.get(action, 0) * len(x.members))
            return next((y for x in ranked for y in x.draft.checks if y.needed_when == action), check_for(action))

        used = Profile.of(self.cases).used
        return Library(checks=tuple(wording(action) for action, share in used.items() if share >= _IN_LIBRARY))
