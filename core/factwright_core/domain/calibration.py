"""A calibration: a fitted mapping from what a judge gave to the probability of each label."""

import math
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from factwright_core import text
from factwright_core.domain.labels import Scheme
from factwright_core.domain.pipeline import JUDGES_SINCE, UNSTATED, VERSION
from factwright_core.domain.results import Notice, Result, Verdict
from factwright_core.errors import UNDECODABLE, InputError, refuse_newer
from factwright_core.messages import wire

FORMAT = 1
OVERRULED, FITTED_ON, OUTDATED = "calibrated", "calibrated_on_claim", "calibration_outdated"
JUDGE_CHANGED = (
    "The judge has changed between the calibration's fit and this verdict, so its probabilities may be off. "
    "Fit it again with `factwright calibrate`."
)

_FLOOR = 0.01
"""Added to a probability before its logarithm: a judge's 1e-9 and 1e-4 mean the same."""


class Calibration(msgspec.Struct, frozen=True, kw_only=True):
    """A multinomial logistic regression. Stored: what a signal's name means must never change."""

    format: Literal[1] = 1
    scheme: Scheme
    judge: str
    biases: dict[str, float]
    weights: dict[str, dict[str, float]]
    """By label, then by signal."""
    fitted_on: frozenset[str] = frozenset()
    """The `claim_digest` of each claim."""
    pipeline: int | msgspec.UnsetType = msgspec.UNSET
    """The version whose judge it was fitted on. Release 0.3 left it out, and its runs know it by its bytes."""

    def __post_init__(self) -> None:
        if not {label.name for label in self.scheme.labels} == self.biases.keys() == self.weights.keys():
            raise ValueError("it needs a bias and weights for each label of its scheme")

    def verify(self, scheme: Scheme, judge: str) -> None:
        if [label.name for label in scheme.labels] != [label.name for label in self.scheme.labels]:
            raise InputError(
                f"calibration: it was fitted for the {self.scheme.name} labels, and these claims have the "
                f"{scheme.name} ones. Give the same --labels, or fit another."
            )
        if judge != self.judge:
            raise InputError(
                f"calibration: it was fitted for the judge {self.judge}, and this one is {judge}. Fit one for each."
            )

    def has_seen(self, claim: str) -> bool:
        return claim_digest(claim) in self.fitted_on

    def applied(self, result: Result, judged_by: int = VERSION) -> Result:
        """`result`, which that version of the pipeline judged, under this calibration in place of any that it had."""
        if result.verdict is None:
            return result
        found, own = signals(result.verdict), result.verdict.uncalibrated or result.verdict.probabilities
        logits = {
            label: self.biases[label] + sum(weight * found.get(name, 0) for name, weight in weights.items())
            for label, weights in self.weights.items()
        }
        odds = {label: math.exp(x - max(logits.values())) for label, x in logits.items()}
        shares = {label.name: round(odds[label.name] / sum(odds.values()), 8) for label in self.scheme.labels}
        label, judged = self.scheme.likeliest(shares), self.scheme.likeliest(own)

        notices = [notice for notice in result.notices if notice.code not in (OVERRULED, FITTED_ON, OUTDATED)]
        if label != judged:
            said = f"The judge, whose rationale this is, chose {judged!r}; calibration makes it {label!r}."
            notices.append(Notice(OVERRULED, said + ("" if result.evidence else " No evidence supports that.")))
        if self.has_seen(result.claim):
            notices.append(Notice(FITTED_ON, "The calibration was fitted on this very claim, which flatters it."))
        if ((self.pipeline or UNSTATED[0]) < JUDGES_SINCE) != (judged_by < JUDGES_SINCE):
            notices.append(Notice(OUTDATED, JUDGE_CHANGED))
        verdict = replace(
            result.verdict, label=label, score=self.scheme.expected(shares), probabilities=shares, uncalibrated=own
        )
        return replace(result, verdict=verdict, notices=tuple(notices))


def signals(verdict: Verdict) -> dict[str, float]:
    """Only the judge's probabilities: what is learned from the evidence's quality does not carry to another corpus."""
    own = verdict.uncalibrated or verdict.probabilities
    return {
        **{f"p {label}": share for label, share in own.items()},
        **{f"log p {label}": math.log(share + _FLOOR) for label, share in own.items()},
    }


def claim_digest(claim: str) -> str:
    return wire.digest(" ".join(text.keywords(claim)).encode())[:16]


def load_calibration(path: Path) -> Calibration:
    try:
        data = msgspec.json.decode(path.read_bytes(), type=dict[str, object])
        refuse_newer(path, data.get("format"), FORMAT)
        return msgspec.convert(data, Calibration)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give a file that `factwright calibrate` made.") from None
    except UNDECODABLE as error:
        raise InputError(f"{path}: not a calibration ({error}). Make one with `factwright calibrate`.") from None
