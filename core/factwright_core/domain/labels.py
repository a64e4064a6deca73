"""Label schemes: the verdicts that a judge may give."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from factwright_core.errors import InputError

MAX_LABELS = 20
"""Servers report the log-probabilities of at most this many tokens."""


class Label(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, msgspec.Meta(min_length=1)]
    value: Annotated[float, msgspec.Meta(ge=-1, le=1)]
    description: str = ""
    mixed: bool = False
    """Marks the label for evidence that points both ways, as against evidence that is missing."""


class Scheme(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: Literal[1] = 1
    name: str = "custom"
    labels: Annotated[tuple[Label, ...], msgspec.Meta(min_length=2, max_length=MAX_LABELS)]

    def __post_init__(self) -> None:
        if len({label.name.casefold() for label in self.labels}) < len(self.labels):
            raise ValueError("two labels have the same name; rename one")
        if not min(x.value for x in self.labels) < 0 < max(x.value for x in self.labels):
            raise ValueError("give at least one label a value above 0 and one a value below 0")

    def expected(self, probabilities: Mapping[str, float]) -> float:
        """A verdict's score: the labels' values, weighted by their probabilities."""
        return round(max(-1, min(1, sum(probabilities[x.name] * x.value for x in self.labels))), 6)

    def likeliest(self, probabilities: Mapping[str, float]) -> str:
        """Labels that differ only in name stand together, or they would lose to a third by splitting their share."""
        kinds = {label.name: (label.value, label.mixed) for label in self.labels}

        def together(name: str) -> float:
            return sum(share for other, share in probabilities.items() if kinds.get(other) == kinds.get(name))

        return max(probabilities, key=lambda name: (together(name), probabilities[name]))

    def find(self, name: str) -> Label | None:
        """The label called `name`, whatever its case."""
        return next((x for x in self.labels if x.name.casefold() == name.strip().casefold()), None)


def _scheme(name: str, *labels: Label) -> tuple[str, Scheme]:
    return name, Scheme(name=name, labels=labels)


SCHEMES = dict(
    [
        _scheme(
            "default",
            Label("true", 1, "The evidence bears out every part of the claim."),
            Label("misleading", -0.33, "Partly right, but a detail is wrong or key context is missing.", True),
            Label("false", -1, "The evidence contradicts the claim."),
            Label("unknown", 0, "The evidence does not settle it."),
        ),
        _scheme(
            "veritas3",
            Label("Intact", 1, "The claim is accurate, in context, and any media shows what it says."),
            Label("Unknown", 0, "The evidence does not settle it."),
            Label("Compromised", -1, "The claim is false, lacks key context or misrepresents its media."),
        ),
        _scheme(
            "veritas7",
            Label("Intact (certain)", 1, "Accurate and in context, beyond doubt."),
            Label("Intact (rather certain)", 2 / 3, "Accurate and in context, on good evidence."),
            Label("Intact (rather uncertain)", 1 / 3, "Probably accurate, on thin evidence."),
            Label("Unknown", 0, "The evidence points neither way."),
            Label("Compromised (rather uncertain)", -1 / 3, "Probably false or misleading, on thin evidence."),
            Label("Compromised (rather certain)", -2 / 3, "False or misleading, on good evidence."),
            Label("Compromised (certain)", -1, "False or misleading, beyond doubt."),
        ),
        _scheme(
            "averitec",
            Label("Supported", 1, "The evidence bears the claim out."),
            Label("Refuted", -1, "The evidence contradicts the claim."),
            Label("Conflicting Evidence/Cherrypicking", 0, "The evidence points both ways, or the claim "
                  "misleads by picking its facts.", True),
            Label("Not Enough Evidence", 0, "The evidence neither bears it out nor contradicts it."),
        ),
    ]
)  # fmt: skip


def load_scheme(name_or_path: str) -> Scheme:
    if name_or_path in SCHEMES:
        return SCHEMES[name_or_path]
    from factwright_core.text import yaml_file

    path = Path(name_or_path)
    if not path.is_file():
        raise InputError(f"labels: {name_or_path!r} is neither a file nor a built-in scheme ({', '.join(SCHEMES)}).")
    return yaml_file.load(path).convert(Scheme)
