"""A page as numbered lines, with its sections and tables: from its outline, or else told from its text."""

import bisect
import functools
import itertools
from collections.abc import Iterable

import regex

from factwright_core import text
from factwright_core.domain.pages import Outline
from factwright_core.domain.results import GAP, QUOTE

_ROW = regex.compile(r"\s\|\s|^\|.*\||\S\t+\S")
_ENDS_SENTENCE = regex.compile(r"[\p{Sentence_Terminal},;][\p{Quotation_Mark})\]]*$")
_LONGEST_HEADING = 100
_NOTE_MARK = regex.compile(r"(?<=\S ?)(?:\((?:[a-z]|\d\d?)\)|\[(?:[a-z]|\d{1,3}|[*†‡]+)\]|(?<=\w)[*†‡¹²³⁰⁴-⁹ᵃᵇᶜᵈᵉ]+)")
_NOTES = 4
_LOWEST = 7


class Layout:
    """Lines are numbered from 1. A long paragraph takes several, so that part of it can be cited."""

    def __init__(self, page: str, outline: Outline | None = None) -> None:
        self._page, self._outline = page, outline or Outline()
        self.lines = dict(enumerate(text.passages(page), 1))
        self._starts, at = {}, 0
        for number, line in self.lines.items():
            self._starts[number] = page.index(line, at)
            at = self._starts[number] + len(line)

    def between(self, first: int, last: int) -> str:
        """The page's own text, from the start of one line to the end of another."""
        return self._page[self._starts[first] : self._starts[last] + len(self.lines[last])]

    def size(self, numbers: Iterable[int]) -> int:
        return sum(len(self.lines[n]) for n in numbers)

    @functools.cached_property
    def numbers(self) -> dict[str, int]:
        """Where each line first stands."""
        return {line: number for number, line in reversed(self.lines.items())}

    @functools.cached_property
    def tables(self) -> list[range]:
        if self._outline.tables:
            spans = (range(self._number_at(x.start), self._number_at(x.stop)) for x in self._outline.tables)
            return [rows for rows in spans if rows]
        return [run for run in runs(n for n, line in self.lines.items() if _ROW.search(line)) if len(run) > 1]

    @functools.cached_property
    def headings(self) -> dict[int, int]:
        """The level of each. One alone is the headline, and says nothing of the sections."""
        levels = {self._number_at(x.line): x.level for x in self._outline.headings}
        if len(levels) < 2:
            levels = dict.fromkeys(self._likely_headings(), _LOWEST) | levels
        return {n: levels[n] for n in sorted(levels) if n < len(self.lines)}

    def _likely_headings(self) -> list[int]:
        """Short lines that end no sentence. Of more than two in a row, which are a list, only the first."""
        rows = set(itertools.chain(*self.tables))
        short = (
            n
            for n, line in self.lines.items()
            if len(line) <= _LONGEST_HEADING and not _ENDS_SENTENCE.search(line) and n not in rows
        )
        return [n for run in runs(short) for n in (run if len(run) <= 2 else run[:1])]

    def _number_at(self, line: int) -> int:
        """The number that a line of the outline has here."""
        return bisect.bisect_left(self._origins, line) + 1

    @functools.cached_property
    def _origins(self) -> list[int]:
        steps = itertools.pairwise([0, *self._starts.values()])
        return list(itertools.accumulate(self._page.count("\n", start, end) for start, end in steps))

    def extent(self, heading: int) -> range:
        """Its section, with the sections under it."""
        later = (n for n, level in self.headings.items() if n > heading and level <= self.headings[heading])
        return range(heading, max(next(later, len(self.lines) + 1), self.section(heading).stop))

    def table(self, number: int) -> range | None:
        return next((rows for rows in self.tables if number in rows), None)

    def section(self, number: int) -> range:
        """From the heading above the line to the next one."""
        start = max((n for n in self.headings if n <= number), default=1)
        later = (n for n in self.headings if n > number and n - 1 not in self.headings)
        return range(start, min(later, default=len(self.lines) + 1))

    def frame(self, number: int) -> set[int]:
        """What says what the line is about: its headings and, in a table, the caption and the header row."""
        rows, found, level = self.table(number), set[int](), _LOWEST + 1
        for n in reversed([n for n in self.headings if n <= number]):
            if self.headings[n] < level and (not found or self.headings[n] > 1):
                found.add(n)
                level = self.headings[n]
        return (found | {rows.start - 1, rows.start} if rows else found) & self.lines.keys()

    def footnotes(self, numbers: Iterable[int]) -> set[int]:
        """The notes that these lines point to with a mark such as (a), [2] or *, wherever they stand below."""
        marks = {(n, mark) for n in numbers for mark in _NOTE_MARK.findall(self.lines[n])}
        below = ((k for k in range(n + 1, len(self.lines) + 1) if self._has_note(k, mark)) for n, mark in marks)
        return {note for notes in below for note in itertools.islice(notes, 1)}

    def around(self, number: int, room: int) -> set[int]:
        """The line in its frame, and as much of its section as fits in `room` characters. What follows a line comes
        before what precedes it, since outcomes and corrections follow. A table is cut only if it is twice that."""
        section = self.section(number)
        chosen = {number, number + 1} if room >= text.PASSAGE_WIDTH and number + 1 in section else {number}
        after, before = range(number + 1, section.stop), range(number - 1, section.start - 1, -1)
        for side, share in ((after, 0.7), (before, 1), (after, 1)):
            for n in side:
                if self.size(chosen | {n}) > share * room and n - 1 not in self.headings:
                    break
                chosen.add(n)
        for rows in [rows for rows in self.tables if chosen.intersection(rows)]:
            whole = {*rows, *({rows.stop} & set(section))} if self.size(rows) <= 2 * room else set()
            chosen |= whole | self.frame(rows.start)
        return chosen | self.frame(number) | set(sorted(self.footnotes(chosen))[:_NOTES])

    def context(self, first: int, last: int) -> str | None:
        """What stands around the quote of these lines: their frame, their neighbours and their notes."""
        rows, section = self.table(last), self.section(last)
        wanted = self.frame(first) | {first - 1} if first not in self.headings else set()
        wanted |= set(sorted(self.footnotes(range(first, last + 1)))[:_NOTES])
        if rows:
            wanted -= {first - 1} & set(rows[1:])
            wanted |= set(range(rows.stop, section.stop)[:_NOTES])
        elif last + 1 in section:
            wanted.add(last + 1)
        if not (wanted := (wanted & self.lines.keys()) - set(range(first, last + 1))):
            return None
        parts = runs(sorted(wanted | set(range(first, last + 1))))
        pieces = ([self.lines[n] if n in wanted else QUOTE for n in run if n in wanted or n == first] for run in parts)
        return f"\n{GAP}\n".join(map("\n".join, pieces))

    def numbered(self, numbers: Iterable[int]) -> str:
        """With a mark wherever lines are left out after those that are shown."""
        shown = []
        for run in runs(sorted(numbers)):
            shown += [f"L{n} {self.lines[n]}" for n in run]
            if (rows := self.table(run[-1])) and run.stop in rows:
                shown.append(f"[… the table goes on to L{rows[-1]}]")
            elif run.stop in self.lines:
                shown.append(GAP)
        return "\n".join(shown)

    def _has_note(self, number: int, mark: str) -> bool:
        """Several notes may share a line."""
        return self.lines[number].startswith(mark) or f". {mark} " in self.lines[number]


def runs(ascending: Iterable[int]) -> list[range]:
    """The numbers, as stretches without a gap."""
    groups = ([n for _, n in run] for _, run in itertools.groupby(enumerate(ascending), lambda x: x[1] - x[0]))
    return [range(run[0], run[-1] + 1) for run in groups]
