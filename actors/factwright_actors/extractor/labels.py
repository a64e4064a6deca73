"""What a transcript or a post has around its words: who speaks, when, and what happens in the room."""

import collections
from dataclasses import dataclass

import regex
import wordfreq

from factwright_actors.extractor import cleaning
from factwright_core import text
from factwright_core.domain.extraction import Part

_CLOCK = r"[\[(]?(?P<clock>(?:\d{1,2}:)?\d{1,3}:\d\d)(?:[.,]\d+)?[\])]?"
_WORD = r"[\p{L}\p{M}.'’-]{0,30}"
_NAME = rf"(?P<name>[\p{{Lu}}\p{{Lo}}]{_WORD}(?: (?:(?:de|da|van|von|al) )?[\p{{Lu}}\p{{Lo}}\d]{_WORD}){{0,3}})"
_END = r"(?=[ \t\r]*$)"
_SPEAKER = regex.compile(
    rf"^[ \t]*+(?:>> ?)?(?:{_CLOCK}[ \t-]+)?{_NAME}(?: \([^()\n]{{1,40}}\))?(?: {_CLOCK})?[:：](?=\s)(?: {_CLOCK})?"
    rf"|^[ \t]*+{_NAME}[ \t]+{_CLOCK}{_END}",
    regex.MULTILINE,
)
"""As in `[00:12] Ada Lund:`, `MR. LUND (mayor):` and, on a line of its own, `Ada Lund  0:12`."""
_STAMP = regex.compile(rf"^[ \t]*+{_CLOCK}(?=\s|$)", regex.MULTILINE)
_BYLINE = regex.compile(
    r"^(?P<name>[^@\n.!?]{0,50}?)[ \t]{0,3}(?<!\w)\(?(?P<handle>@[\w.@-]+)\)?"
    r"(?: ?[·•].{0,30}| on \w+(?:, (?:\d{4}|quoting|reposting).{0,120})?)?$",
    regex.MULTILINE,
)
"""A post's author, as a screenshot or a post's page has it."""
_STAGE = regex.compile(r"[\[(](?:applause|laugh|crosstalk|inaudible|cheer|music|booing)[\w .]{0,15}[\])]", regex.I)
_FIRST_PERSON = regex.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur)\b")
_HEADINGS = ("fact", "claim", "truth", "reality", "verdict", "rating")
_NAMELESS = ("q", "a", "question", "answer")
_FEWEST_STAMPS = 3
_LABELLED, _TURNS = 0.25, 3
"""A transcript has labels on this share of its lines, or else so many for each speaker."""
_RARE = 4
"""On the Zipf scale."""


@dataclass(frozen=True)
class Labels:
    spans: list[tuple[int, int]]
    """Where they stand."""
    speakers: dict[int, str | None]
    clocks: dict[int, float]
    """These two are by the place from which they hold."""
    is_timed: bool
    """Its lines are cut by the clock, as captions are, and not where a sentence ends."""


def of(part: Part) -> Labels:
    if part.form == "title":
        return Labels([], {}, {}, is_timed=False)
    named, stamps = _speakers(part), list(_STAMP.finditer(part.text))
    is_timed = len(stamps) >= _FEWEST_STAMPS
    stamps = [x for x in stamps if is_timed or x[0].endswith(("]", ")"))]  # "10:30 is when it leaves" has none
    bylines = [
        x for x in _BYLINE.finditer(part.text) if part.form != "typed" and not regex.search(r" \p{Ll}", x["name"])
    ]
    return Labels(
        spans=[x.span() for x in (*named, *stamps, *bylines, *_STAGE.finditer(part.text))],
        speakers={x.start(): _name(x["name"].strip() or x["handle"]) for x in (*named, *bylines)},
        clocks={x.start(): _seconds(x["clock"]) for x in (*named, *stamps) if x["clock"]},
        is_timed=is_timed,
    )


def _speakers(part: Part) -> list[regex.Match[str]]:
    """Speakers take turns all through a text. "Photo:" in an article is none, nor is "Acme Vaccine: 5 dead"."""
    found = [
        x
        for x in _SPEAKER.finditer(part.text)
        if not cleaning.is_a_ruling(x["name"]) and x["name"].lower() not in _HEADINGS
    ]
    if not found or part.form == "speech":
        return found
    turns = collections.Counter(x["name"].lower() for x in found)
    lines, opens = sum(bool(x.strip()) for x in part.text.splitlines()), found[0].start() <= len(part.text) / 10
    take_turns = len(found) > len(turns) and (
        len(found) >= _LABELLED * lines or (opens and len(found) >= _TURNS * len(turns))
    )
    if take_turns or turns.keys() <= set(_NAMELESS):
        return found
    speaks = len(found) >= _LABELLED * lines and (len(found) > 1 or in_first_person(part.text))
    return [x for x in found if x["clock"] or (_is_personal(x["name"]) and (speaks or (opens and x["name"].isupper())))]


def in_first_person(words: str) -> bool:
    return bool(_FIRST_PERSON.search(words))


def _is_personal(name: str) -> bool:
    words = text.keywords(name)
    return len(words) > 1 and any(wordfreq.zipf_frequency(word, "en", "small") < _RARE for word in words)


def _name(label: str) -> str | None:
    return None if label.lower() in _NAMELESS else label.title() if label.isupper() else label


def _seconds(clock: str) -> float:
    return float(sum(int(x) * 60**n for n, x in enumerate(reversed(clock.split(":")))))
