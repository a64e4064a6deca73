import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwright_actors.common.arithmetic import evaluate


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("0.1 + 0.2", "0.3"),
        ("(152 − 84) ÷ 84 × 100", "80.9524"),
        ("1.05 ^ 10", "1.62889"),
        ("123456789.126 * 10", "1234567891.26"),
        ("-1 / 30000", "-0.0000333333"),
        ("4000 * 25", "100000"),
        ("2024-03-01 - 2024-02-01", "29"),
        ("2024-02-01 + 29", "2024-03-01"),
    ],
)
def test_results(expression, result):
    assert evaluate(expression) == result


@pytest.mark.parametrize(
    "expression",
    [
        "",
        "1,400 / 2",
        "5%",
        "1 / 0",
        "0 / 0",
        "9 ^ 9 ^ 9",
        "1e999",
        "2024-02-30 + 1",
        "__import__('os')",
        "'a' * 9",
        "(" * 300,
    ],
)
def test_what_has_no_result_is_a_mistake(expression):
    with pytest.raises(ValueError, match=r"has no result|cannot be worked out"):
        evaluate(expression)


@given(st.integers(-(10**9), 10**9), st.integers(-(10**9), 10**9), st.integers(-999, 999))
def test_whole_numbers_are_exact(a, b, c):
    assert int(evaluate(f"({a} - {b}) * {c}")) == (a - b) * c


@given(st.text("0123456789+-*/^(). e'_,j", max_size=14))
def test_anything_gives_a_result_or_a_mistake(expression):
    with contextlib.suppress(ValueError):
        assert evaluate(expression).lstrip("-")[0].isdigit()
