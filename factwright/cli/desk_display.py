"""Extractions, matches and reports on an input, as text for people."""

from collections.abc import Sequence

from factwright.cli import display
from factwright.cli.display import printable, wrap
from factwright_core import text
from factwright_core.domain.archive import Match
from factwright_core.domain.extraction import Extraction, FoundClaim
from factwright_core.domain.input_reports import InputReport
from factwright_core.domain.labels import Scheme

_CLAIMS, _UNCHECKED = 20, 10
_INDENT = " " * 8


def extraction(found: Extraction) -> str:
    if found.error:
        return printable(wrap(found.error, "Failed  "))
    blocks = []
    for claim in found.claims[:_CLAIMS]:
        blocks += [wrap(claim.claim, f"  {claim.worth:.2f}  "), wrap(_source(claim), _INDENT)]
        blocks += [wrap(f"Not checkable. {claim.reason}", _INDENT)] if claim.reason else []
    blocks += _rest(len(found.claims) - _CLAIMS) if found.claims else ["No claim was found."]
    return printable("\n".join(blocks + [wrap(notice.message, "Note    ") for notice in found.notices]))


def matched(claim: str, matches: Sequence[Match], error: str | None) -> str:
    found = [display.match(x, f"  {x.score:.2f}  ") for x in matches]
    return printable("\n".join([wrap(claim, ""), *(found or [wrap(error or "No earlier fact-check.", "  ")])]))


def report(made: InputReport, scheme: Scheme | None) -> str:
    """Each result in full, and last an overview, which is what stays on the screen."""
    results = [display.result(x.result, scheme) for x in made.claims if x.result]
    overview = [wrap(made.title, "")] if made.title else []
    for claim in made.claims:
        if result := claim.result:
            label = result.verdict.label.upper() if result.verdict else "FAILED"
            overview.append(wrap(f"{claim.claim} ({claim.place})" if claim.place else claim.claim, f"{label:<10}  "))
    if unchecked := [x for x in made.claims if x.unchecked]:
        overview += ["\nNot checked"] if results else ["Not checked"]
        overview += [f"{wrap(x.claim, '  ')}\n{wrap(x.unchecked or '', '    ')}" for x in unchecked[:_UNCHECKED]]
        overview += _rest(len(unchecked) - _UNCHECKED)
    overview += [wrap(notice.message, "Note  ") for notice in made.notices]
    return printable(f"\n\n{'-' * 60}\n\n".join([*results, "\n".join([*overview, "", made.summary]).lstrip()]))


def _source(claim: FoundClaim) -> str:
    times = len(claim.repeats) + 1
    about = ", ".join(
        filter(None, [claim.speaker, str(claim.place or "in the picture"), f"said {times} times" * (times > 1)])
    )
    return about if text.repeats(claim.quote, claim.claim) or not claim.quote else f"{about}: “{claim.quote}”"


def _rest(count: int) -> list[str]:
    return [f"  and {count:,} more (see --json)"] if count > 0 else []
