"""How claims, checks and evidence read in a prompt. Whatever came from outside is fenced."""

from collections.abc import Callable, Iterable, Mapping

import regex

from factwright_core.domain.claims import Claim
from factwright_core.domain.dossiers import Report
from factwright_core.domain.results import Check, Evidence
from factwright_core.text import urls

LIKENESS = {
    "same": "the same as the claim's",
    "different": "different from the claim's",
    "not compared": "not compared with the claim's",
}

SUPPLIER = "our editor, who vouches for where it came from, but not for what it says"

_TAG_OPENING = regex.compile(r"[<＜﹤](?![\s=]*[\d$€£])")
_RELATIONS = {"same": "this same claim", "opposite": "the opposite of this claim"}
_MATCHES = {"exact": "the same", "partial": "an edited copy or a part", "unconfirmed": "at most a lookalike"}


def fence(tag: str, text: str, **attributes: object) -> str:
    """`text` inside a tag that it cannot close. Nor can it open one, a chat template's included."""
    shown = {name: " ".join(str(value).replace('"', "'").split()) for name, value in attributes.items() if value}
    labels = "".join(f' {name}="{_defuse(value)}"' for name, value in shown.items()).replace(">", "›")
    return f"<{tag}{labels}>\n{_defuse(text)}\n</{tag}>"


def _defuse(text: str) -> str:
    return _TAG_OPENING.sub("‹", text)


def claim(shown: Claim, reading: str | None = None) -> str:
    fenced = fence("claim", shown.text, made_by=shown.claimant, made_on=shown.date, language=shown.language)
    return f"{fenced}\n{fence('reading', reading, by='the planner')}" if reading else fenced


def checks(ledger: Iterable[Check]) -> str:
    return fenced_lines("checks", map(_check, ledger))


def _check(check: Check) -> str:
    found = f" Found: {check.answer}" if check.answer else ""
    cited = f" [{', '.join(check.evidence)}]" if check.evidence else ""
    return f"{check.id} ({check.status}): {check.description}{found}{cited}"


def reports(made: Iterable[Report]) -> str:
    return "\n".join(
        fence("report", "\n".join([x.answer, *(f"Looked for in vain: {what}" for what in x.not_found)])) for x in made
    )


def evidence(items: Iterable[Evidence], *, context: bool = False, page: Callable[[str], object] | None = None) -> str:
    """In the order in which it was found, since one step leads to the next. `page` gives the number of the page at an
    address. An encoder's guess at a place is never shown."""
    shown = sorted((item for item in items if item.topic != "place"), key=lambda item: (len(item.id), item.id))
    return "\n".join(_evidence(item, context, page and item.url and page(item.url)) for item in shown)


def _evidence(item: Evidence, context: bool, page: object) -> str:
    quote = fence(
        "evidence",
        item.quote,
        id=item.id,
        page=page,
        source=item.url[:150] if item.url else "our calculator" if item.kind == "calculation" else "our own tools",
        carries=carried(item),
        its_picture=item.picture and not item.match and LIKENESS[item.picture],
        title=item.title[:120],
        published=item.published,
        caution="a search snippet; the page could not be read" if item.kind == "snippet" else None,
        our_earlier_fact_check_of=item.relation and _RELATIONS[item.relation],
        supplied_by=item.supplied and SUPPLIER,
        row_of_table=item.headers or None,
        verified_to_have_no_entry_for=item.lacks,
        researcher_note=item.takeaway,
    )
    return f"{quote}\n{fence('context', item.context, of=item.id)}" if context and item.context else quote


def carried(item: Evidence) -> str | None:
    """Which of the claim's files its page has, and how nearly."""
    return item.match and f"{item.media}: {_MATCHES[item.match]}"


def name_of(item: Evidence) -> str:
    """For a reader, who may not find it among the result's evidence."""
    return f"a passage of {urls.canonical(item.url)[:80]}" if item.url else f"one {item.kind} of our own"


def fenced_lines(tag: str, lines: Iterable[str]) -> str:
    """Nothing, if there are none."""
    listed = [" ".join(line.split()) for line in lines]
    return fence(tag, "\n".join(listed)) if listed else ""


def sections(parts: Mapping[str, str]) -> str:
    """Each part under its heading. Empty ones are left out."""
    return "\n\n".join(f"{heading}:\n{body}" if heading else body for heading, body in parts.items() if body)


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {_defuse(' '.join(line.split()))}" for line in lines) or "None."
