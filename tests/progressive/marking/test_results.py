import pytest

from progressive.marking import Form, MarkingSettings, Verdict, mark_result, round_result, with_asked_rounding
from progressive.program.execution import Value

CORRECT, INCORRECT, UNDECIDED = Verdict.CORRECT, Verdict.INCORRECT, Verdict.UNDECIDED


@pytest.mark.parametrize(
    ("text", "settings", "shown"),
    [
        ("13/42", {"decimal_places": 7}, "0.3095238"),
        ("2.675", {"decimal_places": 2}, "2.68"),
        ("-5/2", {"decimal_places": 0}, "-3"),
        ("3", {"decimal_places": 2}, "3.00"),
        ("-0.001", {"decimal_places": 2}, "0.00"),
        ("1850", {"decimal_places": -2}, "1900"),
        ("9.996", {"significant_figures": 3}, "10.0"),
        ("0.00123456", {"significant_figures": 2}, "0.0012"),
        ("49*pi", {"decimal_places": 1}, "153.9"),
        ("2*sqrt(2)", {"decimal_places": 20}, "2.82842712474619009760"),
        ("54607857690619467/81283", {"decimal_places": 8}, "671823846199.32171549"),
        ("[1/3, sqrt(2)]", {"decimal_places": 2}, "[0.33, 1.41]"),
        ("(1/3, 2)", {"decimal_places": 1}, "(0.3, 2.0)"),
        ("x = 1 - sqrt(2) or x = 1 + sqrt(2)", {"decimal_places": 2}, "x = -0.41 or x = 2.41"),
        ("x > 1/3", {"decimal_places": 2}, "x > 0.33"),
        ("1/3 - sqrt(2)*i", {"decimal_places": 1}, "0.3 - 1.4*i"),
        ("(x - 2)*(x + 3)", {"decimal_places": 2}, "(x - 2)*(x + 3)"),
        ("true", {"decimal_places": 2}, "true"),
        ("3:45", {"decimal_places": 2}, "3:45"),
        ("13/42", {}, "13/42"),
    ],
)
def test_a_result_is_rounded_for_showing(text, settings, shown):
    assert round_result(Value(text), MarkingSettings(**settings)).text == shown


def test_a_rounded_result_drops_its_old_typesetting_and_is_exact_only_if_unchanged():
    settings = MarkingSettings(decimal_places=2)
    assert round_result(Value("1/3", True, r"\frac{1}{3}", "0.3333"), settings) == Value(
        "0.33", False, "0.33"
    )
    assert round_result(Value("1/2"), settings) == Value("0.50", True, "0.50")


def test_an_approximation_is_not_padded_with_digits_that_it_lacks():
    value = Value("0.841470984807897", exact=False)
    assert round_result(value, MarkingSettings(decimal_places=20)) == value
    assert round_result(value, MarkingSettings(decimal_places=3)).text == "0.841"


@pytest.mark.parametrize(
    ("expected", "text", "settings", "verdict"),
    [
        ("$1,234", "1234", {}, CORRECT),
        ("42", "41", {}, INCORRECT),
        ("40", "41", {}, INCORRECT),
        ("√8", "2*sqrt(2)", {}, CORRECT),
        ("35%", "0.35", {}, CORRECT),
        ("35%", "35", {}, CORRECT),
        ("3.33", "10/3", {}, UNDECIDED),
        ("3", "10/3", {}, UNDECIDED),
        ("153.9 cm²", "49*pi", {}, UNDECIDED),
        ("33.3%", "1/3", {}, UNDECIDED),
        ("12,300", "12345", {}, UNDECIDED),
        ("1.2e4", "12345", {}, UNDECIDED),
        ("0.33, 2", "[1/3, 2]", {}, UNDECIDED),
        ("x > 0.33", "x > 1/3", {}, UNDECIDED),
        ("3.34", "10/3", {}, INCORRECT),
        ("1/3", "0.33", {}, INCORRECT),
        ("3.33", "10/3", {"decimal_places": 2}, CORRECT),
        ("10/3", "3.33", {"decimal_places": 2}, CORRECT),
        ("3.34", "10/3", {"decimal_places": 2}, INCORRECT),
        ("154", "49*pi", {"significant_figures": 3}, CORRECT),
        ("3.3", "10/3", {"tolerance": "0.05"}, CORRECT),
        ("3,5", "3.5", {"decimal_comma": True}, CORRECT),
        ("1,234", "1.234", {"decimal_comma": True}, CORRECT),
        ("1234", "1.234", {"decimal_comma": True}, INCORRECT),
        ("14 cm", "14", {"required_unit": "cm"}, CORRECT),
        ("250 cm", "2.5", {"required_unit": "m"}, CORRECT),
        ("6 in", "4.5", {"required_unit": "cm"}, INCORRECT),  # found by fuzzing
        ("3/4", "0.75", {"required_form": Form.LOWEST_TERMS}, CORRECT),
        ("4.5 × 10^4", "45000", {"required_form": Form.STANDARD_FORM}, CORRECT),
        ("(x+3)(x-2)", "(x - 2)*(x + 3)", {"required_form": Form.FACTORISED}, CORRECT),
        ("(x+3)(x-2)", "x^2 + x - 6", {"required_form": Form.FACTORISED}, INCORRECT),
        ("x^2+x-6", "(x - 2)*(x + 3)", {"required_form": Form.EXPANDED}, INCORRECT),
        ("x = 3 or x = 2", "[2, 3]", {}, CORRECT),
        ("(2, 3)", "[2, 3]", {}, CORRECT),
        ("(3, 2)", "[2, 3]", {}, INCORRECT),
        ("x = 1, y = 2", "[1, 2]", {}, CORRECT),
        ("x = 1, y = 2", '{"y": 2, "x": 1}', {}, CORRECT),
        ("(1, 2)", "x = 1, y = 2", {}, CORRECT),
        ("(1, 2), (3, 4)", "[[3, 4], [1, 2]]", {}, CORRECT),
        (r"\begin{pmatrix} 2 \\ 3 \end{pmatrix}", "[2, 3]", {}, CORRECT),
        ("2:3", "[2, 3]", {}, CORRECT),
        ("x = 5", "[5]", {}, CORRECT),
        ("no solutions", "[]", {}, CORRECT),
        ("5", "[5, 6]", {}, INCORRECT),
        ("3 < x", "x > 3", {}, CORRECT),
        ("Yes", "true", {}, CORRECT),
        ("No", "true", {}, INCORRECT),
        ("5 km north", "5", {}, CORRECT),
        ("10^2000", "1" + "0" * 2000, {}, CORRECT),
        ("3 + * 4", "7", {}, UNDECIDED),
    ],
    ids=lambda part: str(part)[:30],
)
def test_an_exact_result_is_marked(expected, text, settings, verdict):
    assert mark_result(expected, Value(text), MarkingSettings(**settings)).verdict is verdict


@pytest.mark.parametrize(
    ("expected", "text", "settings", "verdict"),
    [
        ("1/2", "0.49999999999999994", {}, UNDECIDED),
        ("1/2", "0.5", {}, UNDECIDED),
        ("0", "1.2246467991473532e-16", {}, UNDECIDED),
        ("sqrt(3)/2", "0.866025403784439", {}, UNDECIDED),
        ("sqrt(3)/2", "0.866025503784439", {}, INCORRECT),
        ("0.866", "0.866025403784439", {}, UNDECIDED),
        ("0.866", "0.866025403784439", {"decimal_places": 3}, CORRECT),
        ("3456789012.35", "3456789012.34567", {"decimal_places": 2}, CORRECT),
        ("sqrt(3)/2", "0.866025403784439", {"decimal_places": 20}, UNDECIDED),
    ],
)
def test_an_approximate_result_is_marked(expected, text, settings, verdict):
    assert mark_result(expected, Value(text, exact=False), MarkingSettings(**settings)).verdict is verdict


def test_the_reason_tells_the_teacher_why_a_result_waits():
    assert "rounding" in mark_result("3.33", Value("10/3")).reason
    assert "approximation" in mark_result("1/2", Value("0.5", exact=False)).reason
    assert "key cannot be read" in mark_result("3 +", Value("3")).reason


def test_a_rounding_in_the_question_applies_once_it_is_a_setting():
    question = "Share 10 among 3, to 2 decimal places."
    asked = with_asked_rounding(MarkingSettings(), question)
    assert mark_result("3.33", Value("10/3"), asked, question=question).verdict is CORRECT
    assert mark_result("3.33", Value("10/3"), question=question).verdict is UNDECIDED
    assert mark_result("3.3", Value("10/3"), MarkingSettings(1), question=question).verdict is CORRECT


def test_a_numeric_result_is_never_a_copy_of_the_question():
    assert mark_result("0.375", Value("3/8"), question="Work out 3/8 as a decimal.").verdict is CORRECT
