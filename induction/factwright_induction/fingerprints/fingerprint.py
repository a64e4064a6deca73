"""How one fact-check was carried out. Its topic is kept out of what is embedded."""

import collections
import datetime
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import msgspec

from factwright_core import text
from factwright_core.domain.claims import Claim
from factwright_induction.articles.files import Article, Medium
from factwright_induction.fingerprints.methods import methods, spaced

_SHORT_WORD = 3
_OTHERS_EMBEDDED = 2


class Cited(msgspec.Struct, frozen=True):
    domain: str
    kind: str


class Step(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    action: str
    decisive: bool = False
    how: str = ""
    """A model's words for it, for people and models to read."""
    gist: str = ""
    """`how` without its topic. It is no sentence, and is only embedded."""


class Fingerprint(msgspec.Struct, frozen=True, kw_only=True):
    claim_type: str
    medium: Medium = "none"
    steps: tuple[Step, ...] = ()
    """The weightiest first. There are none if the article gives only a verdict."""
    evidence: tuple[str, ...] = ()
    sources: tuple[Cited, ...] = ()
    language: str = "en"
    unlisted: tuple[str, ...] = ()
    """A model's words for the steps that no action fits."""

    @property
    def decisive(self) -> list[str]:
        return [step.action for step in self.steps if step.decisive]

    def describe(self) -> str:
        """What is embedded. The claim, the title and the domains are not in it, since they would bring the topic."""
        settled = " and ".join(f"{spaced(action)}, {methods()[action].label}" for action in self.decisive)
        others = sorted(spaced(step.action) for step in [x for x in self.steps if not x.decisive][:_OTHERS_EMBEDDED])
        kinds = sorted({spaced(methods()[action].evidence) for action in self.decisive})
        lines = [f"Settled by {settled}", f"Evidence: {', '.join(kinds)}", f"Type: {spaced(self.claim_type)}"]
        lines += [f"Also: {', '.join(others)}"] if others else []
        return ". ".join([*lines, *(step.gist for step in self.steps if step.gist)])


class Case(msgspec.Struct, frozen=True, kw_only=True):
    """What is kept of an article once it has been read."""

    id: str
    url: str
    statement: str
    claimant: str = ""
    published: datetime.date | None = None
    fingerprint: Fingerprint

    @classmethod
    def of(cls, article: Article, fingerprint: Fingerprint) -> "Case":
        return cls(
            id=article.id,
            url=article.url,
            statement=article.statement,
            claimant=article.claimant,
            published=article.published,
            fingerprint=fingerprint,
        )

    @property
    def claim(self) -> Claim:
        """As the router would have met it: a claim about a picture comes with one."""
        media = {"none": (), "image": ("image.jpg",), "video": ("video.mp4",)}[self.fingerprint.medium]
        return Claim(id=self.id, text=self.statement, date=self.published, claimant=self.claimant or None, media=media)


@dataclass(frozen=True)
class Profile:
    """The shares of some cases that have each claim type and action, the largest first."""

    types: dict[str, float]
    decisive: dict[str, float]
    used: dict[str, float]
    with_media: float

    @classmethod
    def of(cls, cases: Sequence[Case]) -> "Profile":
        def shares(names: Iterable[str]) -> dict[str, float]:
            return {name: n / len(cases) for name, n in collections.Counter(sorted(names)).most_common()}

        prints = [case.fingerprint for case in cases]
        return cls(
            shares(x.claim_type for x in prints),
            shares(action for x in prints for action in x.decisive),
            shares(step.action for x in prints for step in x.steps),
            sum(x.medium != "none" for x in prints) / len(cases),
        )

    @property
    def name(self) -> str:
        """The commonest claim type, and the action that most often decided."""
        return f"{spaced(next(iter(self.types)))} / {spaced(next(iter(self.decisive)))}"


def without_topic(words: str, article: Article) -> str:
    """A model's sentence without names, figures, addresses, or the longer words of the claim and the title."""
    topic = {word for word in text.vocabulary(f"{article.claim} {article.title}") if len(word) > _SHORT_WORD}
    named = {word.casefold() for word in re.findall(r"\b[A-Z]\w+", f"{article.claim[1:]} {article.claimant}")}
    kept = [
        word
        for position, word in enumerate(words.split())
        if not (position and word != word.lower())
        and not re.search(r"\d|\w[./@]\w", word)
        and word.isascii()
        and text.vocabulary(word).isdisjoint(topic | named)
    ]
    return " ".join(kept).strip(" .")
