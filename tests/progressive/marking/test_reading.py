import pytest
import sympy
from latex2mathml.converter import convert

from progressive.marking import MarkingSettings, Unreadable, parser, read_answer
from progressive.marking.algebra_text import read_expression, read_relation, write_expression

x, y = sympy.symbols("x y")


@pytest.mark.parametrize(
    ("typed", "latex"),
    [
        ("6/8", r"\frac{6}{8}"),
        ("2+3*4", r"2+3 \times 4"),
        ("1/2x", r"\frac{1}{2} x"),
        ("x/2y", r"\frac{x}{2 y}"),
        ("(x+1)/(x-1)", r"\frac{x+1}{x-1}"),
        ("3 2/5", r"3\frac{2}{5}"),
        ("sqrt(8)", r"\sqrt{8}"),
        ("2^(n+1)", "{2}^{n+1}"),
        ("4.70e5", r"4.70 \times {10}^{5}"),
        ("1,250", r"1\,250"),
        ("0.1666...", r"0.1\overline{6}"),
        ("-$35", r"-\$35"),
        ("54 cm²", r"54\ \text{cm}^{2}"),
        ("35%", r"35\%"),
        ("x<=2 or x=5", r"x \le  2\ \text{or}\ x = 5"),
        ("[2, inf)", r"\left[2,\ \infty \right)"),
        ("3:45 pm", r"\text{15:45}"),
        ("isosceles", r"\text{isosceles}"),
        ("9^9^9^9", "{9}^{{9}^{{9}^{9}}}"),
    ],
)
def test_the_preview_keeps_the_structure_typed(typed, latex):
    reading = read_answer(typed)
    assert (reading.latex, reading.problem) == (latex, "")
    assert "\\" not in convert(reading.latex)


def test_the_preview_follows_the_decimal_comma():
    reading = read_answer("(1,5; 2)", MarkingSettings(decimal_comma=True))
    assert reading.latex == r"\left(1{,}5;\ 2\right)"


def test_the_preview_says_where_reading_stops():
    reading = read_answer("2(x + 1")
    assert (reading.latex, reading.position) == ("", 1)
    assert "never closed" in reading.problem


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2x**2 + 3*x", 2 * x**2 + 3 * x),
        ("2 x -1", 2 * x - 1),
        ("x*2+-3", 2 * x - 3),
        ("Math.sqrt(x) * Math.PI", sympy.sqrt(x) * sympy.pi),
        ("Math.pow(x + 1, 2)", (x + 1) ** 2),
        ("Math.log(x) + log(100)", sympy.log(x) + 2),
        ("0.1xy", x * y / 10),
        ("3m", 3 * sympy.Symbol("m")),
        ("x1 + width * cost", sympy.Symbol("x1") + sympy.Symbol("width") * sympy.Symbol("cost")),
    ],
)
def test_a_program_s_expression_is_read(text, expected):
    assert read_expression(text) == expected


def test_a_relation_is_read_unevaluated():
    assert read_relation("2 == 2") == sympy.Eq(2, 2, evaluate=False)
    assert set(read_relation("1 < x <= 5").args) == {sympy.Lt(1, x), sympy.Le(x, 5)}


@pytest.mark.parametrize(
    ("read", "text"),
    [(read_expression, "x = 1"), (read_expression, "1, 2"), (read_relation, "x + 1"), (read_relation, "> 1")],
)
def test_the_wrong_kind_of_text_is_refused(read, text):
    with pytest.raises(Unreadable):
        read(text)


def test_an_expression_is_written_as_a_person_types_it():
    assert [write_expression(e) for e in (sympy.sqrt(8), x**2 + 1)] == ["2*sqrt(2)", "x^2 + 1"]


@pytest.mark.parametrize("text", ["12", " -4.5", "£3", "14 cm", "6π", "3x", "3 ÷ 4", "2 : 3", "x ≥ 7"])
def test_a_short_answer_is_read_as_the_grammar_would_read_it(text, monkeypatch):
    def read():
        tree = parser.parse.__wrapped__(text)
        return tree, [node.position for node in tree.walk()]

    short = read()
    monkeypatch.setattr(parser, "SHORTCUTS", {})
    assert short == read()
