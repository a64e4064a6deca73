"""Which of a result's evidence may be cited in public. Nobody has vetted what a search found."""

from factwright_core.domain.labels import Label
from factwright_core.domain.results import EVIDENCE_ID, Evidence, Result
from factwright_core.settings.presets import LOCAL

_TAKES_SIDES, _BACKGROUND = 0.5, 0.9
"""The least bearing. NLI finds contradictions in pages about something else, so a stance alone is not enough."""


def of(result: Result, label: Label) -> list[Evidence]:
    """What the verdict rests on comes first."""
    reasoned = bool(label.value or label.mixed) or result.judge != LOCAL
    cited = set(EVIDENCE_ID.findall(result.verdict.rationale)) if result.verdict and reasoned else set()
    found = [item for item in result.evidence if item.id in cited or _bears_on_the_claim(item, result)]
    return sorted(found, key=lambda item: item.id not in cited)


def _bears_on_the_claim(item: Evidence, result: Result) -> bool:
    if item.supplied and result.rating:  # a person has vetted it, and may have rated by it
        return True
    if item.url is None or item.match:
        return item.is_copy or item.topic == "altered"
    takes_sides = item.stance in ("supports", "refutes")
    if item.takeaway:  # a language model chose it, perhaps on the way to a dead end
        return takes_sides or any(item.id in check.evidence for check in result.checks if not check.open)
    bearing = max((x.bearing for x in item.readings), default=item.bearing)
    return bearing is None or bearing >= (_TAKES_SIDES if takes_sides else _BACKGROUND)
