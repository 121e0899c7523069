from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from latex2mathml.converter import convert

from progressive.marking import MarkingSettings, Verdict, final_answer, mark, propose_rounding, read_answer
from progressive.marking.algebra_text import read_expression, write_expression
from progressive.marking.equality import equal
from progressive.marking.expressions import expression
from progressive.marking.judging import judge
from progressive.marking.parser import parse
from progressive.marking.rounding import write_decimal
from progressive.marking.typeset import typeset

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=80)

leaves = st.one_of(
    st.fractions(-999, 999, max_denominator=12).map(sympy.Rational),
    st.sampled_from([*sympy.symbols("x y a n"), sympy.pi, sympy.sqrt(2), sympy.I, sympy.E]),
)
calls = st.builds(
    lambda function, letter: function(letter),
    st.sampled_from([sympy.sin, sympy.cos, sympy.exp, sympy.sqrt, sympy.Abs]),
    st.sampled_from(sympy.symbols("x y")),
)
expressions = st.recursive(
    leaves | calls,
    lambda inner: st.one_of(
        st.builds(lambda a, b: a + b, inner, inner),
        st.builds(lambda a, b: a * b, inner, inner),
        st.builds(lambda a, b: a / b if b != 0 else a, inner, inner),
        st.builds(lambda a, n: a**n if a != 0 else a, inner, st.integers(-2, 3)),
    ),
    max_leaves=6,
)
pieces = st.sampled_from(
    [
        *"0123456789xyemi+-*/^()[]{}|,.;:=<>!%$£°²½√π±∞ _&\\'",
        *(" or ", " and ", " to ", " cm", " hours", " pm", " million", "sin", "log", "half", "..."),
        *(r"\frac", r"\sqrt", r"\text{", r"\left(", r"\begin{pmatrix}", r"\\", r"\end{pmatrix}", r"\cup"),
    ]
)
texts = st.lists(pieces, max_size=12).map("".join) | st.text(max_size=20)
decimals = st.decimals(-(10**25), 10**25, places=6)


@seeded
@given(expressions)
def test_writing_then_reading_gives_the_same_value(value):
    text = write_expression(value)
    assert equal(read_expression(text), value)
    assert equal(expression(parse(text)), value)


@seeded
@given(expressions)
def test_the_preview_reads_back_as_the_same_value(value):
    assert equal(expression(parse(typeset(parse(write_expression(value))))), value)


@seeded
@given(expressions)
def test_sympy_s_own_latex_is_read(value):
    assert equal(expression(parse(sympy.latex(value))), value)


@seeded
@given(expressions, st.integers(0, 60))
def test_no_difference_is_too_small_to_count(value, places):
    text = write_expression(value)
    assert mark(text, f"{text} + 10^-{places}").verdict is Verdict.INCORRECT


@settings(seeded, max_examples=200)
@given(texts, texts)
def test_no_text_crashes_the_marker(first, second):
    for key in (first, "2x + 1", "3 cm"):
        result = mark(key, second, question=first)
        assert "could not be checked" not in result.reason
        assert result.position is None or 0 <= result.position <= len(second)
    reading = read_answer(second)
    assert reading.problem or convert(reading.latex)
    propose_rounding(first)
    final_answer(second)


@seeded
@given(decimals, st.sampled_from(["f", ",f", ".9f", "040f"]), st.sampled_from(["f", ",f"]), st.booleans())
def test_the_shortcut_for_plain_numbers_agrees_with_the_worker(number, key_style, style, differs):
    key, typed = format(number, key_style), format(number + differs, style)
    assert mark(key, typed) == judge(key, typed, MarkingSettings(), "")
    assert (mark(key, typed).verdict is Verdict.CORRECT) != differs


@seeded
@given(st.decimals(-9999, 9999, places=4), st.integers(0, 5))
def test_rounding_is_half_away_from_zero(number, places):
    rounded = number.quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    assume(rounded)
    assert write_decimal(Fraction(number), places) == f"{rounded:f}"
