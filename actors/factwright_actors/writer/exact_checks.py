"""What code can tell about a sentence whoever else verifies it: its figures, sums, quotations and addresses."""

import contextlib
from collections.abc import Iterable, Sequence

import regex

from factwright_actors.common import arithmetic
from factwright_actors.weighing import amounts, number_words
from factwright_actors.writer import draft, page_text, sentences
from factwright_actors.writer.draft import CLAIM, Brief, Line
from factwright_core import text
from factwright_core.text import languages

Figure = tuple[int, int]
"""Its digits, and how many of them are decimals: 4.1 is 4,1 in other languages, but is not 41."""

_FIGURE = regex.compile(r"\d{1,40}(?:[.,٫٬]\d{1,40}){0,9}")
_MONTH = regex.compile(r"(?<=\d{4})-\d\d-(?=\d\d\b)")
"""Of a day in a sum. A source is likely to spell it out."""
_CLOCK_TIME = regex.compile(r"\b\d\d?(?:[.:]\d\d)? ?[ap]\.?m\b", regex.IGNORECASE)
"""A source may have it by the 24-hour clock, so it is left to the verifier."""
_THOUSANDS_SPACE = regex.compile(r"(?<=\d),?[^\S\n](?=\d{3})")
_SINGLY_QUOTED = regex.compile(r"(?<!\w)['‘](\w.*?)['’](?!\w)")
_OMISSION = regex.compile(r"\.{3}|…|\[[^\]]*\]")
_CONSTANTS = "1 2 7 12 24 52 60 365 365.25 " + " ".join(str(10**power) for power in range(1, 13))
"""What a sum may use without a source."""
_SHIFTS = (1, 100, 1e-3, 1e-6, 1e-9, 1e-12)
"""A result may be given as a percentage, or in thousands or millions."""
_LONGEST_HEADLINE = 140


def fault(line: Line, brief: Brief, lines: Sequence[Line]) -> str | None:
    if page_text.ADDRESS.search(line.text):
        return "it has a web address: cite sources by number only"
    if unknown := [number for number in line.sources if number not in brief.sources]:
        return f"there is no source {unknown[0]}"
    if line.part == "headline" and len(line.text) > _LONGEST_HEADLINE:
        return f"a headline has at most {_LONGEST_HEADLINE} characters"
    if lacking := _lacking_basis(line, brief):
        return lacking
    grounds = _grounds(line, brief, lines)
    return _wrong_figure(line, grounds, brief.claim.language or "en") or _wrong_quotation(line.text, grounds)


def results(line: Line) -> dict[str, str]:
    """Of those of its sums that can be worked out."""
    found = {}
    for expression in line.sums:
        with contextlib.suppress(ValueError):
            found[expression] = arithmetic.evaluate(expression)
    return found


def states_a_result(line: Line, language: str) -> bool:
    found = list(results(line).values())
    return any(_rounds(x, found) for x in _FIGURE.findall(line.text)) or any(
        _covers(x, found) for x in amounts.find(line.text, language)
    )


def _lacking_basis(line: Line, brief: Brief) -> str | None:
    if line.kind == "report" and not line.sources:
        return "it reports something, and names no source"
    if line.kind == "calculation" and not line.sums:
        return "it calculates something, and gives no sum"
    if line.kind == "report" and text.repeats(line.text, brief.claim.text) and brief.rating != "true":
        return "it states the claim as a fact"
    return None


def _grounds(line: Line, brief: Brief, lines: Sequence[Line]) -> list[str]:
    """The texts that it may take a figure or a quotation from."""
    rested_on = draft.premises(line, lines)
    numbers = dict.fromkeys([CLAIM, *(number for one in (line, *rested_on) for number in one.sources)])
    if line.kind == "absence":
        numbers = dict.fromkeys(brief.sources)
    cited = [brief.sources[number] for number in numbers if number in brief.sources]
    log = brief.investigation if line.kind == "absence" else None
    return [
        *(part for source in cited for part in (source.heading, source.text)),
        *(f"{day.year - 1} {day.year + 1}" for source in cited if (day := source.document.published)),  # "last year"
        *(one.text for one in rested_on),
        *((*log.searches, *log.not_found) if log else ()),
    ]


def _wrong_figure(line: Line, grounds: Sequence[str], language: str) -> str | None:
    found: list[str] = []
    for expression in line.sums:
        if stray := _unfounded(_MONTH.sub(" ", expression), "en", [*grounds, _CONSTANTS], found):
            return f"its sum uses {stray}, which is in none of its sources"
        try:
            found.append(arithmetic.evaluate(expression))
        except ValueError as error:
            return str(error)
    if stray := _unfounded(line.text, language, [*grounds, *line.sums], found):
        return f"the figure {stray} is in none of its sources" + f", and its sums give {', '.join(found)}" * bool(found)
    return None


def _unfounded(words: str, language: str, grounds: Sequence[str], worked_out: Sequence[str]) -> str | None:
    """The first figure that is neither in the grounds nor a result, nor a fair rounding of one."""
    given = {figure for one in (*grounds, *worked_out) for figure in _figures(one)}
    for match in _FIGURE.finditer(words := _CLOCK_TIME.sub("", words)):
        if _figure(match[0]) in given or _rounds(match[0], worked_out) or _is_spelled_out(match[0], grounds):
            continue
        amount = next((x for x in amounts.find(words, language) if x.start <= match.start() < x.end), None)
        if not (amount and (_covers(amount, worked_out) or any(_gives(one, amount) for one in grounds))):
            return match[0]
    return None


def _gives(ground: str, amount: amounts.Amount) -> bool:
    """A table may give its figures in thousands or millions, and say so only in its heading."""
    language = languages.detect(ground)
    named, known = number_words.of(language).scales, amounts.find(ground, language)
    scales = {named[x] for word in text.vocabulary(ground) if (x := word.removesuffix("s")) in named}
    scaled = (x.value * scale for x in known if not x.unit for scale in scales)
    return any(map(amount.fits, known)) or any(amount.low <= value <= amount.high for value in scaled)


def _is_spelled_out(written: str, grounds: Sequence[str]) -> bool:
    if not written.isdecimal() or len(written) > 2:
        return False
    return any(
        text.has_phrase(one, x) for one in grounds for x in number_words.spellings(int(written), languages.detect(one))
    )


def _figures(words: str) -> Iterable[Figure]:
    """A date such as 4.3.2020 is several, and "48 200" may be one."""
    for written in _FIGURE.findall(f"{words} {_THOUSANDS_SPACE.sub('', words)}"):
        yield _figure(written)
        if written.count(".") > 1:
            yield from map(_figure, written.split("."))


def _figure(written: str) -> Figure:
    """Three digits after a mark may be a thousand, and do not count as decimals. Nor do noughts at the end."""
    *before, last = regex.split(r"\D", written)
    if before and len(last) != 3:
        last = last.rstrip("0")
        return int("".join([*before, last])), len(last)
    return int("".join([*before, last])), 0


def _rounds(written: str, worked_out: Sequence[str]) -> bool:
    digits, decimals = _figure(written)
    return any(digits and abs(value * 10**decimals - digits) <= 0.5 for value in _sizes(worked_out))


def _covers(amount: amounts.Amount, worked_out: Sequence[str]) -> bool:
    return any(amount.low <= value * scale <= amount.high for value in _sizes(worked_out) for scale in (1, 1e6))


def _sizes(worked_out: Sequence[str]) -> list[float]:
    """A fall is written without its sign, and a date has no size."""
    return [abs(float(x)) * shift for x in worked_out if "-" not in x[1:] for shift in _SHIFTS]


def _wrong_quotation(words: str, grounds: Sequence[str]) -> str | None:
    quoted = [found[1:-1] for found in sentences.QUOTATION.findall(words)] or _SINGLY_QUOTED.findall(words)
    for quotation in quoted:
        parts = [part for part in _OMISSION.split(quotation) if text.keywords(part)]
        if not any(all(text.has_phrase(one, part) for part in parts) for one in grounds):
            return f"the words “{quotation}” are in quotation marks, but in none of its sources"
    return None
