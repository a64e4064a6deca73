"""What a learned pool knows beside its blueprints. All of it is plain data, so nothing is ever unpickled."""

from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar

import msgspec
import numpy as np
from msgspec import Meta

from factwright_core import text
from factwright_core.domain.blueprints import Action, Name, Part
from factwright_core.errors import UNDECODABLE, InputError, refuse_newer, suggest
from factwright_core.messages.vectors import Matrix
from factwright_core.text import yaml_file

T = TypeVar("T")

FORMAT = 1
FOLDER = "learned"
PREDICTORS = f"{FOLDER}/predictors.json"
CHECKS = f"{FOLDER}/checks.yaml"


class Linear(msgspec.Struct, frozen=True, kw_only=True):
    """A score for each label, from a claim's embedding."""

    labels: tuple[str, ...] = ()
    weights: bytes = b""
    """A row for each label, as little-endian float16. The last column is the bias."""

    def __post_init__(self) -> None:
        if len(self.weights) % (2 * len(self.labels) or 1) or bool(self.weights) != bool(self.labels):
            raise ValueError("the weights do not fit the labels")

    @classmethod
    def of(cls, labels: list[str], weights: Matrix, bias: Matrix) -> Self:
        return cls(labels=tuple(labels), weights=np.column_stack([weights, bias]).astype("<f2").tobytes())

    def scaled(self, factors: list[float]) -> "Linear":
        """Each label's score, multiplied by its factor."""
        rows = np.frombuffer(self.weights, "<f2").reshape(len(self.labels), -1) * np.array(factors)[:, None]
        return Linear(labels=self.labels, weights=rows.astype("<f2").tobytes())

    def scores(self, vector: Matrix) -> dict[str, float]:
        if not self.labels:
            return {}
        rows = np.frombuffer(self.weights, "<f2").reshape(len(self.labels), -1).astype(np.float64)
        if rows.shape[1] != len(vector) + 1:
            raise InputError("guidance: the pool was fitted on vectors of another size. Learn it again.")
        # Rounded, so that another processor's last digits do not change a claim's course.
        return dict(zip(self.labels, (rows[:, :-1] @ vector + rows[:, -1]).round(5).tolist(), strict=True))

    def probabilities(self, vector: Matrix) -> dict[str, float]:
        """For labels of which exactly one is right."""
        scores = np.array(list(self.scores(vector).values()))
        odds = np.exp(scores - scores.max(initial=-np.inf))
        return dict(zip(self.labels, (odds / odds.sum()).tolist(), strict=True))


class Predictors(msgspec.Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    embedder: str
    probe: Linear = Linear()
    """Which blueprint."""
    actions: Linear = Linear()
    """How likely each action is to be needed."""
    kinds: Linear = Linear()
    """How likely each kind of source is to settle the claim."""
    domains: Linear = Linear()
    """Each domain's expected share of the sources, discounted if it is common in all articles."""
    words: dict[str, dict[str, float]] = {}
    """What a word of the claim adds to that share. An embedding blurs the names that give a source away."""
    unsearched: tuple[str, ...] = ()
    """Domains that articles link, but where a search is wasted: social platforms and tools."""

    def shares(self, claim: str, vector: Matrix) -> dict[str, float]:
        shares = self.domains.scores(vector)
        for word in sorted(text.vocabulary(claim)):
            for domain, more in self.words.get(word, {}).items():
                shares[domain] = shares.get(domain, 0) + more
        return shares


class LibraryCheck(Part, frozen=True, kw_only=True):
    id: Name
    description: Name
    needed_when: str = ""
    """The action whose likelihood decides whether a claim gets this check. Without one, every claim does."""
    media_only: bool = False
    actions: Annotated[tuple[Action, ...], Meta(min_length=1)]


class Library(Part, frozen=True, kw_only=True):
    format: Literal[1] = 1
    checks: tuple[LibraryCheck, ...] = ()


class Learned(msgspec.Struct, frozen=True, kw_only=True):
    predictors: Predictors
    library: Library = Library()


class _Versioned(msgspec.Struct):
    format: int = FORMAT


def read_json(path: Path, kind: type[T]) -> T:
    """One of the files that `learn` writes for itself."""
    try:
        data = path.read_bytes()
        refuse_newer(path, msgspec.json.decode(data, type=_Versioned).format, FORMAT)
        return msgspec.json.decode(data, type=kind)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None
    except UNDECODABLE as error:
        raise InputError(f"{path}: the file is damaged ({error}). Delete it, and learn the pool again.") from None


def load_learned(pool: str | None, embedder: str) -> Learned | None:
    """None unless `pool` is a folder that `learn` has written to."""
    if pool in (None, "none") or not (file := Path(pool or "") / PREDICTORS).is_file():
        return None
    predictors = read_json(file, Predictors)
    if predictors.embedder != embedder:
        raise InputError(
            f"{file}: the probe and priors were fitted with the embedder {predictors.embedder}, and "
            f"encoders.embedder is {embedder}. Set it back, learn the pool again, or delete this file to use the "
            "blueprints alone."
        )
    checks = file.parent.parent / CHECKS
    return Learned(predictors=predictors, library=_library(checks, predictors) if checks.exists() else Library())


def _library(path: Path, predictors: Predictors) -> Library:
    document = yaml_file.load(path)
    document.refuse_newer(FORMAT)
    library = document.convert(Library)
    for i, check in enumerate(library.checks):
        if check.id in [earlier.id for earlier in library.checks[:i]]:
            raise document.error(f"checks[{i}].id", f"the id {check.id!r} is used twice. Rename one.")
        if check.needed_when not in ("", *predictors.actions.labels):
            cure = suggest(check.needed_when, predictors.actions.labels)
            raise document.error(f"checks[{i}].needed_when", f"there is no action {check.needed_when!r}. {cure}")
    return library
