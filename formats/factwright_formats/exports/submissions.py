"""What the benchmarks' leaderboards and scorers take."""

from typing import Any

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


def veritas(run: Run, *, continuous: bool = False) -> list[Item]:
    return [
        {
            "claim_id": entry.id,
            "verdict": round(entry.verdict.score, 4) if continuous else round(float(entry.label.value), 2),
            "reasoning": reasoning(_justification(entry), entry.label.name),
        }
        for entry in sorted(run.entries, key=lambda entry: entry.id)
        if entry.verdict and entry.label
    ]


def reasoning(text: str, label: str) -> str:
    """`text` within the leaderboard's limits, which count UTF-16 code units."""
    if len(text) < _SHORTEST_REASONING:
        text = f"Verdict: {label}. {text}".strip()
    units = text.encode("utf-16-le")
    if len(units) <= 2 * _LONGEST_REASONING:
        return text
    return units[: 2 * (_LONGEST_REASONING - 1)].decode("utf-16-le", "ignore") + "…"


def averitec(run: Run) -> list[Item]:
    """For the FEVER shared tasks."""
    return [
        {
            "claim_id": entry.id,
            "claim": entry.claim.text,
            "pred_label": _label(entry),
            "evidence": [
                {"question": _question(entry, item), "answer": item.quote, "url": item.url or ""}
                for item in _evidence(entry)
            ],
        }
        for entry in run.entries
    ]


def averitec_eval(run: Run) -> list[Item]:
    """For the data set's own `eval.py`, which takes predictions in the shape of the data."""
    return [
        {
            "claim_id": entry.id,
            "claim": entry.claim.text,
            "label": _label(entry),
            "justification": _justification(entry),
            "questions": [
                {
                    "question": _question(entry, item),
                    "answers": [{"answer": item.quote, "answer_type": "Extractive", "source_url": item.url or ""}],
                }
                for item in _evidence(entry)
            ],
        }
        for entry in run.entries
    ]


def averimatec(run: Run) -> list[Item]:
    return [
        {
            "id": entry.id,
            "questions": list(dict.fromkeys(_question(entry, item) for item in _evidence(entry))),
            "evidence": [{"text": item.quote, "images": []} for item in _evidence(entry)],
            "verdict": _label(entry),
            "justification": _justification(entry),
        }
        for entry in run.entries
    ]


def _label(entry: Entry) -> str:
    if entry.label is None:
        return NO_VERDICT
    scheme = SCHEMES["averitec"]
    return (scheme.find(entry.label.name) or counterparts(scheme, entry.label)[0]).name


def _evidence(entry: Entry) -> tuple[Evidence, ...]:
    return entry.evidence[:_SCORED_EVIDENCE] if entry.verdict else ()


def _justification(entry: Entry) -> str:
    """Evidence ids mean nothing outside the run."""
    return " ".join(CITATION.sub("", entry.verdict.rationale).split()) if entry.verdict else ""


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
