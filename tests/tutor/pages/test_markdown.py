import re

import pytest

from tutor.pages.markdown import render, render_line
from tutor.pages.maths import typeset


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 and $10.",
        "Between $5-$10, or $1,200.50/$3.",
        "She has $5 and he has 7$.",
        "Work out 2*3*4 and (1+2)*3*(4+5).",
        "Is 2**3 less than 3**2?",
        "a*b*c and 5 * 6 * 7",
    ],
)
def test_money_and_times_signs_stay_text(text):
    assert render(text) == f"<p>{text}</p>\n"


@pytest.mark.parametrize(
    "text",
    [
        "$x^2$",
        "$2x + 1$",
        "$1 + xy = 4$",
        "$5 \\times 3$",
        "$$x$$",
        "\\(x\\)",
        "So \\[\nx\n\\]",
        "For $5, find $x$.",
        "$3$ and 4",
    ],
)
def test_maths_is_typeset(text):
    assert render(text).count("<math") == 1


@pytest.mark.parametrize("environment", ["aligned", "align", "gather", "eqnarray*", "cases"])
def test_equations_keep_their_rows(environment):
    html = render(f"$$\\begin{{{environment}}}x+y&=3\\\\x-y&=1\\end{{{environment}}}$$")
    assert (html.count("<mtr"), "&amp;" in html) == (2, False)


def test_long_numbers_are_set_in_groups_of_three():
    assert re.findall("<mn>(.*?)</mn>", render("$1234567 + 2024$")) == ["1\u2009234\u2009567", "2024"]


def test_percent_sign_hides_nothing():
    assert "<mn>80</mn>" in render("$20% \\times 80$")


def test_broken_latex_is_shown_as_typed():
    assert "x^" in render("$x^$")


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "[x](javascript:alert(1))",
        "![x](http://example.com/a.png)",
        "$\\text{<script>alert(1)</script>}$",
        "$\\text{</mtext><img src=x onerror=alert(1)>}$",
        "$\\href{javascript:alert(1)}{x}$",
        "```js\n</code><script>alert(1)</script>\n```",
        "$$x$$ (<img src=x>)",
    ],
)
def test_markup_cannot_get_into_the_page(text):
    assert not re.search(r'<script|<img|href="javascript', render(text) + render_line(text))


def test_emphasis_and_code_still_work():
    assert "<em>one</em> <strong>two</strong>" in render("*one* **two**")
    assert '<span class="kd">const</span>' in render("```js\nconst a = 1;\n```")


def test_line_has_no_link_or_block():
    assert render_line("See\n\n[this](http://example.com)") == "See this"
    assert 'display="inline"' in render_line("$$x$$")


@pytest.mark.parametrize(
    ("latex", "spaced"),
    [
        (r"\sin x", True),
        (r"\log_2 8", True),
        (r"\cos^{2}\theta", True),
        (r"\sin(x)", False),
        (r"\log_2", False),
    ],
)
def test_function_stands_apart_from_an_argument_with_no_brackets(latex, spaced):
    assert ("<mspace" in typeset(latex)) is spaced


def test_decimal_comma_has_no_gap_after_it():
    assert "<mo>" not in typeset("3{,}5")
