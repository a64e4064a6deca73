"""What the benchmarks' leaderboards and scorers take."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from factwright_core.domain.labels import SCHEMES
from factwright_core.domain.results import CITATION, Evidence
from factwright_core.text import urls
from factwright_formats.claims.gold_labels import counterparts
from factwright_formats.exports.entries import Entry, Run

Item = dict[str, Any]

NO_VERDICT = "Not Enough Evidence"
"""Scorers that match by position want a label for every claim. Without evidence, it earns no evidence-based score."""

_SHORTEST_REASONING, _LONGEST_REASONING = 10, 500
_SCORED_EVIDENCE = 10
_NOTHING = "N/A"
"""For scorers that stop at an empty field. A sentence such as "No answer was found" could match gold evidence."""


class _Pair(NamedTuple):
    question: str
    answer: str
    url: str


_PLACEHOLDER = (_Pair(_NOTHING, _NOTHING, ""),)


def veritas(run: Run, *, continuous: bool = False) -> Iterator[Item]:
    return (
        {
            "claim_id": entry.id,
            "verdict": round(entry.verdict.score, 4) if continuous else round(float(entry.label.value), 2),
            "reasoning": reasoning(_justification(entry), entry.label.name),
        }
        for entry in run.entries(by_id=True)
        if entry.verdict and entry.label
    )


def reasoning(text: str, label: str) -> str:
    """`text` within the leaderboard's limits, which count UTF-16 code units."""
    if len(text) < _SHORTEST_REASONING:
        text = f"Verdict: {label}. {text}".strip()
    units = text.encode("utf-16-le")
    if len(units) <= 2 * _LONGEST_REASONING:
        return text
    return units[: 2 * (_LONGEST_REASONING - 1)].decode("utf-16-le", "ignore") + "…"


def averitec(run: Run) -> Iterator[Item]:
    """For the FEVER shared tasks."""
    return (
        {
            "claim_id": entry.id,
            "claim": entry.claim.text,
            "pred_label": _label(entry),
            "evidence": [pair._asdict() for pair in _pairs(entry) or _PLACEHOLDER],
        }
        for entry in run.entries()
    )


def averitec_eval(run: Run) -> Iterator[Item]:
    """For the data set's own `eval.py`, which takes predictions in the shape of the data."""
    return (
        {
            "claim_id": entry.id,
            "claim": entry.claim.text,
            "label": _label(entry),
            "justification": _justification(entry),
            "questions": [
                {
                    "question": pair.question,
                    "answers": [{"answer": pair.answer, "answer_type": "Extractive", "source_url": pair.url}],
                }
                for pair in _pairs(entry)
            ],
        }
        for entry in run.entries()
    )


def averimatec(run: Run) -> Iterator[Item]:
    return (
        {
            "id": entry.id,
            "questions": list(dict.fromkeys(pair.question for pair in _pairs(entry) or _PLACEHOLDER)),
            "evidence": [{"text": pair.answer, "images": []} for pair in _pairs(entry) or _PLACEHOLDER],
            "verdict": _label(entry),
            "justification": _justification(entry) or _NOTHING,
        }
        for entry in run.entries()
    )


def _label(entry: Entry) -> str:
    if entry.label is None:
        return NO_VERDICT
    scheme = SCHEMES["averitec"]
    return (scheme.find(entry.label.name) or counterparts(scheme, entry.label)[0]).name


def _pairs(entry: Entry) -> list[_Pair]:
    """Each text is one line, because the FEVER scorer parts them at tabs and line ends."""
    quoted = [item for item in entry.evidence if item.quote.strip()] if entry.verdict else []
    return [
        _Pair(_one_line(_question(entry, item)), _one_line(item.quote), item.url or "")
        for item in quoted[:_SCORED_EVIDENCE]
    ]


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _justification(entry: Entry) -> str:
    """Evidence ids mean nothing outside the run."""
    return _one_line(CITATION.sub("", entry.verdict.rationale)) if entry.verdict else ""


def _question(entry: Entry, item: Evidence) -> str:
    """A check asks no question for each quote, so one is made from the quote's source."""
    if item.kind == "calculation":
        return "What do the figures come to?"
    if item.kind == "observation":
        return f"What does an examination of {item.media or 'the media'} show?"
    source = urls.host(item.url or "") or item.title or "the source"
    if item.kind == "media_match":
        return f"What does {source} say about {item.media or 'the media'}?"
    return f'What does {source} say about the claim "{entry.claim.text}"?'
