import json
import subprocess
import sys
from pathlib import Path

import pytest

from progressive.limits import ANSWER_CHARS, ANSWER_NESTING
from progressive.marking import Form, MarkingSettings, Verdict, check_settings, mark

CASES = Path(__file__).parents[2] / "cases"


def settings_of(case):
    settings = case.get("settings", {})
    form = settings.get("required_form")
    lists = {"other_answers": tuple(settings.get("other_answers", ())), "required_form": form and Form(form)}
    return MarkingSettings(**settings | lists)


@pytest.mark.parametrize("path", sorted(CASES.glob("answers*.jsonl")), ids=lambda path: path.name)
def test_every_case_is_marked_as_labelled(path):
    cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    marks = [
        mark(case["expected"], case["given"], settings_of(case), question=case.get("question", ""))
        for case in cases
    ]
    mistakes = [
        (case, result)
        for case, result in zip(cases, marks, strict=True)
        if (result.verdict is Verdict.CORRECT) != case["verdict"] or "key cannot" in result.reason
    ]
    assert cases
    assert mistakes == []


@pytest.mark.parametrize("given", ["24 or 25", "not 24", "maybe 24", "24 or more", "24 ± 1", "24 = 25"])
def test_a_hedge_is_incorrect_and_not_unreadable(given):
    assert mark("24", given).verdict is Verdict.INCORRECT


@pytest.mark.parametrize(
    ("expected", "given", "settings"),
    [
        ("1 pint", "568 ml", {}),
        ("1 pint", "473.176473 ml", {}),
        ("9 litres", "2 gallons", {}),
        ("2 gallons", "9.09 litres", {"required_unit": "litres", "decimal_places": 2}),
        ("40 mpg", "14 km/l", {}),
        ("1 ton", "2240 lb", {}),
        ("1 ton", "1000 kg", {}),
        ("1 year", "365 days", {}),
        ("1 month", "4 weeks", {}),
    ],
)
def test_a_conversion_that_depends_on_the_country_or_the_calendar_is_undecided(expected, given, settings):
    assert mark(expected, given, MarkingSettings(**settings)).verdict is Verdict.UNDECIDED


@pytest.mark.parametrize(("expected", "given"), [("2 gallons", "2 litres"), ("3 years", "3 days")])
def test_an_amount_that_is_wrong_in_every_country_is_incorrect(expected, given):
    assert mark(expected, given).verdict is Verdict.INCORRECT


def test_a_hedge_does_not_learn_whether_it_held_the_key():
    assert mark("24", "24 or 25") == mark("24", "26 or 27")


@pytest.mark.parametrize(
    ("expected", "given", "settings", "words"),
    [
        ("3/4", "6/8", {"required_form": Form.LOWEST_TERMS}, "right value, not in lowest terms"),
        ("2(x-2)(x+2)", "2(x^2-4)", {"required_form": Form.FACTORISED}, "not fully factorised"),
        ("x^2+2x", "x(x+2)", {"required_form": Form.EXPANDED}, "expand"),
        ("4.5e4", "45000", {"required_form": Form.STANDARD_FORM}, "standard form"),
        ("14 km", "14 cm", {}, "check your units"),
        ("14 km", "14", {"required_unit": "km"}, "unit is missing"),
        ("14 km", "14000 m", {"required_unit": "km"}, "give it in km"),
        ("49pi", "153.86", {}, "rounded too early"),
        ("49pi", "153.86", {"decimal_places": 2}, "rounded too early"),
        ("12.3456", "12.36", {"decimal_places": 2}, "rounded too early"),
        ("12.3456", "12.346", {"decimal_places": 2}, "2 decimal places"),
        ("2/3", "0.67", {}, "exact value"),
        ("x = 2 or x = -7", "x = 2", {}, "not complete"),
        ("(4, -9)", "(-9, 4)", {}, "order"),
        ("x > 7", "x >= 7", {}, "included"),
        ("x > 7", "2x > 14", {}, "finish solving"),
    ],
)
def test_a_near_miss_is_explained_without_the_key(expected, given, settings, words):
    result = mark(expected, given, MarkingSettings(**settings))
    assert result.verdict is Verdict.INCORRECT
    assert words in result.reason.lower()
    assert expected not in result.reason


@pytest.mark.parametrize(
    ("expected", "given", "words"), [("14 cm", "14", "unit"), ("35%", "35", "percent"), ("$5", "5", "unit")]
)
def test_leaving_out_the_unit_is_accepted_with_a_reminder(expected, given, words):
    result = mark(expected, given)
    assert result.verdict is Verdict.CORRECT
    assert words in result.reason


@pytest.mark.parametrize(
    ("given", "position"),
    [
        ("", 0),
        ("2 + * 3", 4),
        ("2 +", 3),
        ("3(x + 1", 1),
        ("x + 1)", 5),
        ("12 # 4", 3),
        ("12 13", 3),
        ("4 + 1/0", 4),
        ("3,5", 1),
        (r"\frac{1}{2} \times \foo", 19),
        ("½ + ２ @", 6),
    ],
)
def test_an_unreadable_answer_says_where(given, position):
    result = mark("3.5", given)
    assert (result.verdict, result.position) == (Verdict.UNREADABLE, position)


def test_an_unreadable_key_is_blamed_and_not_quoted():
    result = mark("742 + * 3", "5")
    assert (result.verdict, result.position) == (Verdict.UNREADABLE, None)
    assert "key" in result.reason
    assert "742" not in result.reason


def test_a_character_that_cannot_be_stored_is_not_quoted():
    assert mark("1", "1\ud800").reason.startswith("An invisible character")


def test_typed_text_is_not_run_as_python(tmp_path):
    made = tmp_path / "made"
    assert mark("1", f"open({str(made)!r}, 'w')").verdict is Verdict.UNREADABLE
    assert not made.exists()


@pytest.mark.parametrize("given", ["9^9^9^9", "(10^9)!", "1e999999999999", "e^e^e^e^e^e"])
def test_a_number_too_large_to_work_out_is_undecided(given):
    result = mark("5", given)
    assert result.verdict is Verdict.UNDECIDED
    assert "too large" in result.reason


def test_work_that_passes_the_deadline_is_undecided_and_marking_goes_on():
    result = mark("(a+b+c+d+1)^90 (a-b)^90", "((a+b+c+d+1)(a-b)+0a)^89 (a^2-b^2+(c+d+1)(a-b))")
    assert result.verdict is Verdict.UNDECIDED
    assert "too long" in result.reason
    assert mark("1/2", "0.5").verdict is Verdict.CORRECT


@pytest.mark.parametrize(
    ("level", "value"), [("({})", "1"), ("(1+{})", "51"), ("(0+-1*-1{}^1)", "1"), (r"\frac{{1}}{{{}}}", "1")]
)
def test_fifty_nested_brackets_are_marked_and_one_more_is_refused(level, value):
    given = "(1)" if "^" in level else "1"
    for _ in range(ANSWER_NESTING - given.count("(")):
        given = level.replace("+-", "+ -").format(given)
    assert mark(value, given).verdict is Verdict.CORRECT
    assert str(ANSWER_NESTING) in mark(value, f"({given})").reason


def test_the_longest_answer_is_marked_and_a_longer_one_names_the_limit():
    assert mark("500", "+1" * (ANSWER_CHARS // 2)).verdict is Verdict.CORRECT
    assert "1,000 characters" in mark("1", "1" * (ANSWER_CHARS + 1)).reason


def test_the_question_typed_back_is_refused_even_if_it_is_the_key():
    question = "Work out 17 × 23."
    assert mark("17*23", "17 × 23", question=question).verdict is Verdict.INCORRECT
    assert mark("17*23", "391", question=question).verdict is Verdict.CORRECT


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"decimal_places": 500}, "decimal_places"),
        ({"significant_figures": 0}, "significant_figures"),
        ({"significant_figures": 2, "decimal_places": 2}, "significant_figures"),
        ({"tolerance": "a bit"}, "tolerance"),
        ({"tolerance": "-1"}, "tolerance"),
        ({"required_unit": "+"}, "required_unit"),
        ({"required_form": Form.EXACT, "decimal_places": 1}, "required_form"),
        ({"other_answers": ("3", "4 +")}, "other_answers"),
    ],
)
def test_a_bad_setting_is_reported_by_field(settings, field):
    assert list(check_settings(MarkingSettings(**settings))) == [field]


@pytest.mark.parametrize("unit", ["cm", "m", "km/h", "m^2", "$", "£", "%", "°", "°C", "p", "s", "apples"])
def test_common_units_can_be_required(unit):
    settings = MarkingSettings(required_unit=unit)
    assert check_settings(settings) == {}
    assert mark("7", f"7 {unit}", settings).verdict is Verdict.CORRECT
    assert mark("7", "7", settings).verdict is Verdict.INCORRECT


def test_a_form_is_not_asked_of_the_parts_of_a_vector_in_i_and_j():
    """Found by fuzzing."""
    settings = MarkingSettings(required_form=Form.LOWEST_TERMS)
    assert mark("(3, -1)", "3i - j", settings).verdict is Verdict.CORRECT


def test_bad_settings_leave_the_answer_to_a_teacher():
    assert mark("1", "1", MarkingSettings(tolerance="a bit")).verdict is Verdict.UNDECIDED


def test_the_caller_loads_no_heavy_library():
    code = (
        "import sys; from progressive.marking import mark;"
        "assert mark('1 km', '1000 m').verdict == 'correct';"
        "print(sorted({'sympy', 'pint', 'lark'} & set(sys.modules)))"
    )
    run = subprocess.run([sys.executable, "-c", code], cwd=CASES.parents[1], capture_output=True, check=True)
    assert run.stdout.strip() == b"[]"
