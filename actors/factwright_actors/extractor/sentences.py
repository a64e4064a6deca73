"""An input as sentences, each with its place and its speaker.

Whatever is not the speaker's words is blanked out of a copy of the same length, so that places stay true.
"""

import bisect
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import regex
import wordfreq

from factwright_actors.extractor import labels
from factwright_core import text
from factwright_core.domain.extraction import Form, Material, Part, Place
from factwright_core.text import languages, posts

_PAUSE = regex.compile(
    rf"(?:{posts.EMOJI.pattern} ?)++(*SKIP)(?<!\p{{Regional_Indicator}} ?)(?=\s*+(?![\p{{Ll}}\p{{Sc}}\d]))"
)
"""Emoji stand for a full stop, unless the sentence goes on. A flag goes with the name beside it."""
_OUTCRY = regex.compile(r"(?<=[!?]{2}) (?=\p{Ll})| (?=meanwhile )")
"""In a post, a sentence may begin in lower case."""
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
    found = labels.of(part)
    speakers, times = found.speakers, dict(zip(lines, part.times, strict=False)) or found.clocks
    turns, moments = sorted(speakers), sorted(times)
    changes = {
        turn for before, turn in itertools.pairwise(turns) if speakers[before] != speakers[turn] or not speakers[turn]
    }
    copy = _unwrapped(
        _blanked(part.text, found.spans), "speech" if found.is_timed else part.form, changes | set(turns[:1])
    )
    copy = _PAUSE.sub(lambda run: run[0][:-1] + "\n", _OUTCRY.sub("\n", copy.replace("\r", " ")))
    for begins, ends in text.sentence_spans(copy, languages.detect(copy[:2000])):
        for piece in _PIECE.finditer(copy, begins, ends):
            if any(map(str.isalnum, piece[0])):
                start = piece.start()
                turn, moment = bisect.bisect(turns, start), bisect.bisect(moments, start)
                seconds = times[moments[moment - 1]] if moment else None
                place = Place(part.name, bisect.bisect(lines, start), start, seconds)
                speaker = speakers[turns[turn - 1]] if turn else None
                yield Sentence(part, place, piece.end(), " ".join(piece[0].split()), speaker)


def _blanked(whole: str, spans: list[tuple[int, int]]) -> str:
    letters = list(whole)
    for start, end in spans:
        letters[start:end] = " " * (end - start)
    return "".join(letters)


def _unwrapped(copy: str, form: Form, turns: set[int]) -> str:
    """With a space for each line break that falls inside a sentence."""
    lines, at, joined = copy.split("\n"), 0, []
    for line, following in itertools.pairwise(lines):
        at += len(line) + 1
        joined += [line, " " if at not in turns and _runs_on(line.strip(), following.strip(), form) else "\n"]
    return "".join([*joined, lines[-1]])


def _runs_on(line: str, following: str, form: Form) -> bool:
    if form == "speech":
        return True
    if form == "page" or not (line and following) or _ITEM.match(following) or _ENDED.search(line[-8:]):
        return False
    if form == "lettering" or following[0].islower() or line.endswith(",") or _is_function_word(line.split()[-1]):
        return True
    return len(line) in _WRAPPED and not _ITEM.match(line) and not _is_function_word(following.split()[0])


def _is_function_word(word: str) -> bool:
    return word.isalpha() and wordfreq.zipf_frequency(word, "en", "small") > _FUNCTION_WORD
