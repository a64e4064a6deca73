"""Which of a claim's calls its verdict came from."""

from collections.abc import Sequence

import msgspec

from factwright_core import text
from factwright_core.domain.labels import Scheme
from factwright_core.domain.parts import is_own
from factwright_core.domain.results import EVIDENCE_ID, Evidence, Result
from factwright_core.settings.presets import LOCAL
from factwright_record.quick_reader import QuickReader
from factwright_record.reader import Row
from factwright_serving.viewer import calls

_SAME_QUOTE = 0.6
"""A premise is not quite its quote: it may have a heading before it, and its figures written in another way."""


class Deciding(msgspec.Struct, frozen=True):
    span: str
    evidence: str | None = None
    text: int | None = None
    """For a test of entailment: the quote that decided, and its place among the texts."""
    is_call: bool = True
    """If not, no one call decided, and this is the judge's own step."""


def find(record: QuickReader, attempts: Sequence[Sequence[Row]], result: Result | None) -> Deciding | None:
    """Or the failure that prevented a verdict. A revision that only rates has its verdict from an earlier attempt."""
    if result is None or not attempts:
        return None
    if result.verdict is None:
        return next((Deciding(row.span_id) for row in reversed(attempts[-1]) if row.error), None)
    judged = next((rows for rows in reversed(attempts) if any(map(_is_judging, rows))), None)
    if judged is None:
        return None
    if is_own(result.judge):
        found = next((Deciding(row.span_id) for row in reversed(judged) if calls.kind(row) == "JudgeOwn"), None)
    elif result.judge != LOCAL:
        found = _reply_with(record, judged, result.verdict.rationale)
    elif quote := _deciding_quote(result, record.scheme()):
        found = _test_of(record, [row for rows in attempts for row in rows], quote)
    else:
        found = None
    return found or Deciding([*filter(_is_judging, judged)][-1].span_id, is_call=False)


def _is_judging(row: Row) -> bool:
    return row.name == "invoke_agent judge"


def _reply_with(record: QuickReader, rows: Sequence[Row], rationale: str) -> Deciding | None:
    """Of several replies, as when they vote or the judge has asked back, the last that has this rationale."""

    def likeness(row: Row) -> float:
        reply = record.plain(record.original(row).response)["text"]
        try:
            return text.share_in(rationale, str(msgspec.json.decode(reply, type=dict).get("rationale")))
        except msgspec.DecodeError:
            return -1

    replies = [row for row in rows if row.attributes.get("gen_ai.prompt.name") == "judge" and not row.error]
    return Deciding(max(reversed(replies), key=likeness).span_id) if replies else None


def _deciding_quote(result: Result, scheme: Scheme) -> Evidence | None:
    """The local judge cites the firmest quote of each side first. Where it cannot tell, that one came nearest."""
    if result.verdict is None or (label := scheme.find(result.verdict.label)) is None:
        return None
    sided = {item.id: item for item in result.evidence if item.stance in ("supports", "refutes")}
    cited = [sided[name] for name in EVIDENCE_ID.findall(result.verdict.rationale) if name in sided]
    side = "supports" if label.value > 0 else "refutes"
    return next((item for item in cited if item.stance == side), next(iter(cited), None))


def _test_of(record: QuickReader, rows: Sequence[Row], quote: Evidence) -> Deciding | None:
    """A quote may be tested against several statements, and decides by the one on which it is firmest."""
    side, tests = "support" if quote.stance == "supports" else "refute", []
    for row in rows:
        if calls.kind(source := record.original(row)) == "Entail" and source.response:
            premises, scores = record.plain(source.request)["texts"], record.plain(source.response)
            for n, (premise, score) in enumerate(zip(premises, scores, strict=True)):
                if (share := text.share_in(quote.quote, premise)) >= _SAME_QUOTE:
                    tests.append(((share, score[side]), Deciding(row.span_id, quote.id, n)))
    return max(tests, key=lambda test: test[0])[1] if tests else None
