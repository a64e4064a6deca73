"""The calculate tool: arithmetic and dates, done by code."""

import ast
import datetime
import decimal
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import msgspec

from factwright_actors.search.tools.cite import RELEVANCE
from factwright_actors.search.tools.outputs import Output, Remark
from factwright_actors.search.workspace import Mistake, Workspace
from factwright_core.domain.results import Evidence
from factwright_core.runtime.context import Context

_LONGEST = 1_000
_DIGITS = 6
_DAY = re.compile(r"""["']?\b(\d{4}-\d\d-\d\d)\b["']?""")
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**"})
_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


class Calculate(msgspec.Struct, frozen=True):
    """{"expression": "...", "shows": "..."}
    Works out + - * / ^ with brackets, and keeps the result as evidence. Write numbers without separators or units. One
    day minus another, each as YYYY-MM-DD, gives days. In "shows", say what the result is. Cite the figures too, and
    wait for the result if your report depends on it."""

    expression: str
    shows: str = ""

    async def run(self, ctx: Context, work: Workspace) -> list[Output]:
        said = f"{self.expression.strip()} = {evaluate(self.expression)}"
        item = Evidence(
            id="", kind="calculation", url=None, quote=said, takeaway=self.shows.strip() or None, relevance=RELEVANCE
        )
        return [Remark(f"{said}, kept as {work.keep(item)}.")]


def evaluate(expression: str) -> str:
    """In decimals, so that 0.1 + 0.2 is 0.3. Nothing is ever executed."""
    try:
        if len(expression) > _LONGEST:
            raise ValueError
        source = _DAY.sub(r"'\1'", " ".join(expression.translate(_SIGNS).split()))
        with decimal.localcontext(decimal.Context(prec=28, Emax=30, Emin=-30)):
            value = _value(ast.parse(source, mode="eval").body)
            return str(value) if isinstance(value, datetime.date) else _written(+value)
    except ArithmeticError:
        raise Mistake(f"{expression[:80]!r} has no result: it divides by zero, or is out of range.") from None
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise Mistake(
            f"{expression[:80]!r} cannot be worked out. Use only numbers without separators, days, + - * / ^ and ( )."
        ) from None


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Constant(str() as day):
            return datetime.date.fromisoformat(day)
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            return Decimal(str(number))
        case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(operand))
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            one, other = _value(left), _value(right)
            if isinstance(one, datetime.date) and isinstance(other, Decimal):
                other = datetime.timedelta(int(other))
            result = _OPERATORS[type(sign)](one, other)
            return Decimal(result.days) if isinstance(result, datetime.timedelta) else result
    raise ValueError


def _written(number: Decimal) -> str:
    """To six significant digits or two decimal places, whichever says more."""
    if not number.is_finite():
        raise OverflowError
    return f"{round(number, max(2, _DIGITS - 1 - number.adjusted())).normalize():f}"
