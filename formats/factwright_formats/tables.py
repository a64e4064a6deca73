"""A table, as text for a terminal, Markdown, CSV or LaTeX."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Cell = str | int | float | None

_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
_BEFORE_FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@＝＋－＠])""")
"""Where lists are separated by semicolons, a spreadsheet starts a cell at each one, and at each line, quoted or not."""
_LONGEST_CELL = 32_767
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "†": r"$^\dagger$"}
_LATEX |= {x: f"${x}$" for x in "<>|"} | {x: f"\\{x}" for x in "&%$#_{}"}


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""

    def text(self) -> str:
        """Columns that are empty in every row are left out, here and in print."""
        lines, right = self._shown()
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        padded = [
            "  ".join(x.rjust(n) if flush else x.ljust(n) for x, n, flush in zip(line, widths, right, strict=True))
            for line in lines
        ]
        return "\n".join(filter(None, [*(line.rstrip() for line in padded), self.caption]))

    def markdown(self) -> str:
        (header, *rows), right = self._shown()
        lines = [header, ["---:" if flush else "---" for flush in right], *rows]
        body = "".join("| " + " | ".join(x.replace("|", "\\|") for x in line) + " |\n" for line in lines)
        return f"{body}\n{self.caption}\n" if self.caption else body

    def latex(self) -> str:
        """Needs the booktabs package."""
        lines, right = self._shown()
        header, *rows = (" & ".join(map(_escape_latex, line)) + r" \\" for line in lines)
        columns = "".join("r" if flush else "l" for flush in right)
        body = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
        caption = rf"\caption{{{_escape_latex(self.caption)}}}"
        return "\n".join([r"\begin{table}", r"\centering", caption, *body, r"\end{tabular}", r"\end{table}", ""])

    def csv(self) -> str:
        return "".join(map(csv_line, (self.header, *self.rows)))

    def _shown(self) -> tuple[list[list[str]], list[bool]]:
        """The cells as text, and which columns are numbers."""
        kept = [n for n in range(len(self.header)) if not self.rows or any(row[n] is not None for row in self.rows)]
        lines = [[_written(line[n]) for n in kept] for line in (self.header, *self.rows)]
        return lines, [any(isinstance(row[n], int | float) for row in self.rows) for n in kept]


def csv_line(cells: Iterable[Cell]) -> str:
    """With every digit, and safe to open in a spreadsheet."""
    csv.writer(line := io.StringIO()).writerow(escape_formulas(x) if isinstance(x, str) else x for x in cells)
    return line.getvalue()


def escape_formulas(text: str) -> str:
    """`text` with an apostrophe wherever a formula could begin."""
    return _BEFORE_FORMULA.sub("'", _CONTROLS.sub("", text))[:_LONGEST_CELL]


def _written(cell: Cell) -> str:
    return "" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else " ".join(str(cell).split())


def _escape_latex(words: str) -> str:
    return "".join(_LATEX.get(letter, letter) for letter in words)
