"""Arithmetic and date differences that a model asks for, done by code."""

import ast
import datetime
import decimal
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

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


def evaluate(expression: str) -> str:
    """In decimals, so that 0.1 + 0.2 is 0.3. Nothing is ever executed. A ValueError says what is wrong."""
    try:
        if len(expression) > _LONGEST:
            raise ValueError
        source = _DAY.sub(r"'\1'", " ".join(expression.translate(_SIGNS).split()))
        with decimal.localcontext(decimal.Context(prec=28, Emax=30, Emin=-30)):
            value = _value(ast.parse(source, mode="eval").body)
            return str(value) if isinstance(value, datetime.date) else _written(+value)
    except ArithmeticError:
        raise ValueError(f"{expression[:80]!r} has no result: it divides by zero, or is out of range.") from None
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise ValueError(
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
