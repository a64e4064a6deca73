"""Results as text for people."""

import re
import shutil
import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING

from factwright.progress import spend
from factwright_core.domain.archive import Match
from factwright_core.domain.articles import Article
from factwright_core.domain.labels import SCHEMES, Scheme
from factwright_core.domain.results import Evidence, Result, Revision, Verdict

if TYPE_CHECKING:  # `check --server` has no time to import them
    from factwright.cli.health import Finding
    from factwright_formats.claims import ClaimFile

_QUOTES, _CLAIMS = 4, 20
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_RELATIONS = {"same": "This claim", "opposite": "The opposite claim", "related": "A related claim"}
_STANCES = {"supports": "for the claim", "refutes": "against the claim"}


def result(shown: Result, scheme: Scheme | None) -> str:
    blocks = [wrap(shown.claim, "Claim    ")]
    blocks += [match(x, "Archive  ") for x in shown.matches]
    if (verdict := shown.verdict) is None:
        return printable("\n".join([*blocks, _by_line(shown.error or "", "Failed   ")]))
    blocks += [wrap(_revision(shown.revision), "Revised  ")] if shown.revision else []
    if rating := shown.rating:
        blocks.append(wrap(f"{rating.label.upper()}, set by {rating.author}. {rating.note or ''}", "Rating   "))
    blocks.append(wrap(_verdict(verdict, scheme or _evident_scheme(verdict)), "Machine  " if rating else "Verdict  "))
    blocks += [wrap(verdict.rationale, "Why      ")] if verdict.rationale else []
    blocks += [wrap(shown.reading, "Read as  ")] if shown.reading else []
    blocks += [_by_line(notice.message, "Note     ") for notice in shown.notices]

    cited = [item for item in shown.evidence if re.search(rf"\b{item.id}\b", verdict.rationale)]
    quoted = cited + [item for item in shown.evidence if item not in cited][: max(0, _QUOTES - len(cited))]
    if quoted:
        blocks += ["\nEvidence", *map(_evidence, quoted)]
    if rest := len(shown.evidence) - len(quoted):
        blocks.append(f"  and {rest} more (see --json)")
    blocks += ["\nChecks"] if shown.checks else []
    for check in shown.checks:
        blocks.append(
            wrap(_cites(f"{check.description} {check.answer}".strip(), check.evidence), f"  {check.status:<10} ")
        )
    read = sum(source.outcome in ("read", "used") for source in shown.sources)
    made_by = "the local reasoner" if shown.judge == "local" else shown.judge
    blocks.append(
        f"\nJudged by {made_by} in {shown.usage.seconds:.1f} s; blueprint {shown.blueprint}; "
        f"{read} of {len(shown.sources)} sources read{spend(shown.usage)}."
    )
    return _CONTROL.sub(" ", "\n".join(blocks))  # a page must not be able to drive the terminal


def match(found: Match, label: str) -> str:
    rated = f"was rated {found.rating.rstrip('.')}" if found.rating else "was checked"
    when, picture = f" on {found.published}" * bool(found.published), ", with this picture," * found.same_picture
    said = f"{_RELATIONS[found.relation]}{picture} {rated}{when}: “{found.claim}”"
    return f"{wrap(said, label)}\n{' ' * len(label)}{found.url}"


def article(shown: Article) -> str:
    from factwright_formats.articles import pages

    blocks = [wrap(shown.headline, ""), *(wrap(x, "") for x in pages.plain(shown))]
    listed = [f"[{number}] {source.url}" for number, source in enumerate(shown.references, 1)]
    notes = [wrap(notice.message, "Note     ") for notice in shown.notices]
    return printable("\n\n".join(filter(None, [*blocks, "\n".join(listed), "\n".join(notes)])))


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def claim_file(file: "ClaimFile") -> str:
    records = file.records()
    labels = f", labelled in the {file.scheme} scheme" if file.scheme and file.gold else ""
    lines = [f"{len(records):,} claims, read as {file.format}{labels}.\n"]
    for record in records[:_CLAIMS]:
        lines.append(wrap(record["claim"], f"{record['id']!s:>5}  "))
        if details := [f"{name}: {x}" for name, x in record.items() if x and name not in ("id", "claim")]:
            lines.append(wrap("; ".join(details), " " * 7))
    if len(records) > _CLAIMS:
        lines.append(f"\nand {len(records) - _CLAIMS:,} more (see --json)")
    return _CONTROL.sub(" ", "\n".join(lines))


def health(findings: Iterable["Finding"]) -> str:
    lines = []
    for finding in findings:
        label = f"{'ok' if finding.ok else 'FIX':<4}{finding.name:<10} "
        lines += [wrap(line, " " * len(label) if n else label) for n, line in enumerate(finding.detail.splitlines())]
    return "\n".join(lines)


def _evident_scheme(verdict: Verdict) -> Scheme:
    """An endpoint does not say which it uses."""
    fitting = (x for x in SCHEMES.values() if {label.name for label in x.labels} == verdict.probabilities.keys())
    return next(fitting, SCHEMES["default"])


def _verdict(verdict: Verdict, scheme: Scheme) -> str:
    """A label that takes no side stands alone, since "UNKNOWN (likely)" would seem to take one."""
    name, label = verdict.label.upper(), scheme.find(verdict.label)
    if not verdict.uncalibrated:
        return f"{name}  ({verdict.sureness})" if label and (label.value or label.mixed) else name
    shares = sorted(verdict.probabilities.items(), key=lambda pair: -pair[1])
    return f"{name}  ({', '.join(f'{x} {min(share, 0.99):.0%}' for x, share in shares if share >= 0.005)})"


def _revision(made: Revision) -> str:
    said = [f"By {made.author}, {made.time:%Y-%m-%d %H:%M} UTC."]
    said += [f"Struck {', '.join(item.id for item in made.struck)}."] if made.struck else []
    said += [f"Added {', '.join(made.added)}."] if made.added else []
    return " ".join([*said, *([f"Asked: {made.asked}"] if made.asked else [])])


def _evidence(item: Evidence) -> str:
    label = f"  [{item.id}]".ljust(8)
    if item.url is None:  # a tool's finding, not a quote
        return wrap(f"{item.quote} ({item.takeaway})" if item.takeaway else item.quote, label)
    about = [
        str(item.published or ""),
        f"supplied by {item.supplied.by}" if item.supplied else "",
        f"{item.match} match for {item.media}" if item.match else "",
        "its picture is another" if item.picture == "different" and not item.match else "",
        f"has no entry for {item.lacks}" if item.lacks else "",
        *dict.fromkeys(f"rates it {x.review.rating}" for x in item.readings if x.review),
        _STANCES.get(item.stance or "", ""),
        "search snippet only" if item.kind == "snippet" else "",
        f"archived {item.archived}" if item.archived else "",
    ]
    source = (item.supplied.name if item.supplied else item.url) + (
        f"  ({', '.join(filter(None, about))})" if any(about) else ""
    )
    return f"{wrap(f'“{item.quote}”', label)}\n        {source}"


def _cites(text: str, evidence: tuple[str, ...]) -> str:
    return f"{text} [{', '.join(evidence)}]" if evidence else text


def _by_line(text: str, label: str) -> str:
    """A traceback keeps its lines."""
    first, *rest = text.split("\n")
    return "\n".join([wrap(first, label), *(" " * len(label) + line for line in rest)])


def wrap(text: str, label: str) -> str:
    width = min(100, shutil.get_terminal_size((100, 0)).columns)
    return textwrap.fill(
        text,
        width,
        initial_indent=label,
        subsequent_indent=" " * len(label),
        break_long_words=False,
        break_on_hyphens=False,
    )
