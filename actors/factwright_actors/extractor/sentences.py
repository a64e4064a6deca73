"""An input as sentences, each with its place and its speaker.

Whatever is not the speaker's words is blanked out of a copy of the same length, so that places stay true.
"""

import bisect
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import regex
import wordfreq

from factwright_core import text
from factwright_core.domain.extraction import Material, Part, Place
from factwright_core.text import languages, posts

_CLOCK = r"[\[(]?(?P<clock>(?:\d{1,2}:)?\d{1,3}:\d\d)(?:[.,]\d+)?[\])]?"
_WORD = r"[\p{L}\p{M}.'’-]{0,30}"
_NAME = rf"(?P<name>[\p{{Lu}}\p{{Lo}}]{_WORD}(?: (?:(?:de|da|van|von|al) )?[\p{{Lu}}\p{{Lo}}\d]{_WORD}){{0,3}})"
_LABEL = regex.compile(
    rf"^[ \t]*(?:>> ?)?(?:{_CLOCK}[ \t-]+)?{_NAME}(?: \([^()\n]{{1,40}}\))?(?: {_CLOCK})?[:：](?=\s)(?: {_CLOCK})?"
    rf"|^[ \t]*{_NAME}[ \t]+{_CLOCK}[ \t]*$",
    regex.MULTILINE,
)
"""As in `[00:12] Ada Lund:`, `MR. LUND (mayor):` and, on a line of its own, `Ada Lund  0:12`."""
_STAMP = regex.compile(rf"^[ \t]*(?:(?=[\[(]|\d+:\d\d:){_CLOCK}|{_CLOCK}[ \t]*$)", regex.MULTILINE)
_BYLINE = regex.compile(
    r"^(?P<name>[^@\n.!?]{0,50}?)\s{0,3}(?<!\w)\(?(?P<handle>@[\w.@-]+)\)?(?: ?[·•].{0,30}| on \w+\b.{0,120})?$",
    regex.MULTILINE,
)
"""A post's author, as a screenshot or a post's page has it."""
_STAGE = regex.compile(r"\[[\p{L} ]{3,25}\]|\((?:applause|laughter|crosstalk|inaudible|cheers)[\w .]{0,15}\)", regex.I)
_PAUSE = regex.compile(rf"(?:{posts.EMOJI.pattern} ?)++(?=\s*+(?![\p{{Ll}}\d]))")
"""Emoji stand for a full stop, unless the sentence goes on."""
_ENDED = regex.compile(r"""[\p{Sentence_Terminal}:…]["'”’)\]]*$""")
_ITEM = regex.compile(r"[-*–•▪‣●]|\d{1,2}[.)] ")
_PIECE = regex.compile(r"\S(?:.{0,398}\S(?=\s|$)|.{0,399})", regex.DOTALL)
"""Speech without punctuation is cut at spaces."""
_WRAPPED = range(50, 121)
"""The widths at which text is broken into lines."""
_FUNCTION_WORD = 6.2


@dataclass(frozen=True, eq=False)
class Sentence:
    part: Part
    place: Place
    end: int
    words: str
    """On one line, without labels and times."""
    speaker: str | None


def of(material: Material) -> list[Sentence]:
    return [sentence for part in material.parts for sentence in _of_part(part)]


def _of_part(part: Part) -> Iterator[Sentence]:
    lines = [0, *(x.end() for x in regex.finditer("\n", part.text))]
    labels = _labels(part)
    stamps = list(_STAMP.finditer(part.text))
    speakers = {x.start(): _speaker(x) for x in labels}
    clocks = {x.start(): _seconds(x["clock"]) for x in (*labels, *stamps) if x.groupdict().get("clock")}
    times = dict(zip(lines, part.times, strict=False)) or clocks
    copy = _blanked(part.text, [*labels, *stamps, *_STAGE.finditer(part.text)])
    copy = _unwrapped(copy, part, set(speakers))
    copy = _PAUSE.sub(lambda run: run[0][:-1] + "\n", copy.replace("\r", " "))
    turns, moments = sorted(speakers), sorted(times)
    for begins, ends in text.sentence_spans(copy, languages.detect(copy[:2000])):
        for piece in _PIECE.finditer(copy, begins, ends):
            if any(map(str.isalnum, piece[0])):
                start = piece.start()
                turn, moment = bisect.bisect(turns, start), bisect.bisect(moments, start)
                seconds = times[moments[moment - 1]] if moment else None
                place = Place(part.name, bisect.bisect(lines, start), start, seconds)
                speaker = speakers[turns[turn - 1]] if turn else None
                yield Sentence(part, place, piece.end(), " ".join(piece[0].split()), speaker)


def _labels(part: Part) -> list[regex.Match[str]]:
    """Those that name a speaker. "Breaking:" does not, and nor does "Council tax:" in a list."""
    if part.form == "title":
        return []
    found = list(_LABEL.finditer(part.text))
    names = [x["name"] for x in found]
    is_dialogue = len(set(names)) < len(names) or part.form == "speech"
    spoken = [x for x in found if is_dialogue or x["clock"] or _is_personal(x["name"])]
    bylines = [
        x for x in _BYLINE.finditer(part.text) if part.form != "typed" and not regex.search(r" \p{Ll}", x["name"])
    ]
    return [*spoken, *bylines]


def _is_personal(name: str) -> bool:
    words = text.keywords(name)
    return len(words) > 1 and any(wordfreq.zipf_frequency(word, "en", "small") < 4 for word in words)


def _speaker(label: regex.Match[str]) -> str:
    name = label["name"].strip() or label["handle"]
    return name.title() if name.isupper() else name


def _seconds(clock: str) -> float:
    return float(sum(int(x) * 60**n for n, x in enumerate(reversed(clock.split(":")))))


def _blanked(whole: str, matches: list[regex.Match[str]]) -> str:
    letters = list(whole)
    for match in matches:
        letters[match.start() : match.end()] = " " * len(match[0])
    return "".join(letters)


def _unwrapped(copy: str, part: Part, turns: set[int]) -> str:
    """With a space for each line break that falls inside a sentence."""
    lines, at, joined = copy.split("\n"), 0, []
    for line, following in itertools.pairwise(lines):
        at += len(line) + 1
        joined += [line, " " if at not in turns and _runs_on(line.strip(), following.strip(), part) else "\n"]
    return "".join([*joined, lines[-1]])


def _runs_on(line: str, following: str, part: Part) -> bool:
    if part.form == "speech":
        return True
    if part.form == "page" or not (line and following) or _ITEM.match(following) or _ENDED.search(line):
        return False
    if part.form == "lettering" or following[0].islower() or line.endswith(","):
        return True
    last = "".join(text.keywords(line)[-1:])
    return (len(line) in _WRAPPED and not _ITEM.match(line)) or wordfreq.zipf_frequency(
        last, "en", "small"
    ) > _FUNCTION_WORD
