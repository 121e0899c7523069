"""An answer whose decimals never end, from the program to the student's mark and the exported key."""

import pytest
from lxml import etree

from notebooks_app.actions.questions import add_question
from notebooks_app.actions.solutions import publish
from notebooks_app.drafts import Draft
from notebooks_app.formats.moodle.write import write_moodle
from notebooks_app.formats.prose import marking_markdown
from notebooks_app.models import Question
from progressive.marking import MarkingSettings, mark
from tests.school import answer, work_on
from tests.server import fence
from tutor.classroom.actions.assignments import Plan, assign
from tutor.classroom.marking import scheme_of, scheme_of_question
from tutor.classroom.models import Work
from tutor.exporting.handouts import handout_of

LADDER = "A ladder of 5 m leans at 40° to the ground. Work out how high it reaches."
SINE = "const length = 5;\nconst angle = 40;\nconst answer = length * Math.sin(angle * Math.PI / 180);"
CIRCLE = "A circle has a radius of 7 cm. Find its area."
AREA = "const radius = 7;\nconst answer = Math.PI * radius ** 2;"


def accepted(question, *typed):
    scheme = scheme_of_question(Question.objects.get(pk=question.pk))
    return [text for text in typed if scheme.mark(text).verdict == "correct"]


@pytest.mark.parametrize(
    ("key", "typed", "said"),
    [
        ("3.21393804843", "3.21", "Correct."),
        ("3.21393804843", "3.214", "Correct."),
        ("3.21393804843", "3.21393804", "Correct."),
        ("3.21393804843", "3.2139380484326966316", "Correct."),
        ("3.21393804843", "5 sin 40°", "Correct."),
        ("3.21393804843", "3.2", "Nearly. Give at least 3 significant figures."),
        ("3.21393804843", "3.22", "Close. Check how you rounded the last digit."),
        ("3.21393804843", "3.213", "Close. Check how you rounded the last digit."),
        ("3.21393804843", "3.210", "Close, but you may have rounded too early."),
        ("3.21393804843", "-3.21", "Check the sign."),
        ("3.21393804843", "5 sin 40", "Not the right answer."),
        ("3.21393804843", "3.21 or 3.214", "Give one answer only."),
        ("3.21393804843 m", "321 cm", "Correct."),
        ("3.20041234567", "3.2", "Correct. Remember the final zeros"),
        ("12345.6789012", "12300", "Correct."),
        ("12345.6789012", "12000", "Nearly."),
        ("9.99612345678", "10.0", "Correct."),
        ("pi", "22/7", "Not the right answer."),
        ("5, sqrt(2)", "5.2, 1.41", "Not the right answer."),
    ],
)
def test_tolerance_in_figures_takes_each_correct_rounding_and_no_other(key, typed, said):
    assert mark(key, typed, MarkingSettings(tolerance="3 s.f.")).reason.startswith(said)


@pytest.mark.parametrize("key", ["", "3.2139380484326966316", "3.213938048 m"])
def test_student_is_right_with_three_figures_or_the_exact_form(classroom, verified, ana, ben, key):
    item = assign([classroom], Plan("Ladders", [verified(LADDER, key, SINE)]))[0].items.get()
    assert [answer(ana, item, text).verdict for text in ("3.2", "3.21")] == ["incorrect", "correct"]
    assert answer(ben, item, "5 sin 40°").verdict == "correct"


@pytest.mark.parametrize(
    ("text", "key", "right"),
    [
        (CIRCLE, "", ["49π", "154", "153.9"]),
        (CIRCLE, "49π", ["49π"]),
        (f"{CIRCLE} Give your answer in terms of π.", "", ["49π"]),
        (f"{CIRCLE} Leave π in your answer.", "", ["49π"]),
        (f"{CIRCLE} Give your answer to 1 decimal place.", "", ["153.9"]),
    ],
)
def test_closed_form_takes_roundings_unless_the_question_or_key_is_exact(verified, text, key, right):
    assert accepted(verified(text, key, AREA), "49π", "154", "153.9", "150", "153.8") == right


def test_exact_value_that_the_program_only_approximates_can_be_matched(verified):
    question = verified("Find the exact value of x, if e^x = 2.", "", "const answer = Math.log(2);")
    assert accepted(question, "ln 2", "0.693") == ["ln 2"]


@pytest.mark.parametrize(
    ("program", "right", "wrong"),
    [
        ("const answer = Math.round(5000 * Math.sin(1));", "4207", "4210"),
        ("const answer = 123456.789 * 987.654;", "121932591.483006", "122000000"),
        ("const answer = 10 / 3;", "10/3", "3.33"),
    ],
)
def test_answer_that_ends_or_is_a_fraction_stays_exact(verified, program, right, wrong):
    assert accepted(verified("How many?", "", program), right, wrong) == [right]


@pytest.mark.parametrize(
    ("text", "value", "right", "wrong"),
    [
        ("Invest £1000 at 3.7% for 12 years. How much is there?", "1000 * 1.037 ** 12", "£1546.48", "1546.4"),
        ("Invest $1000 at 5% for 3 years. How much is there?", "1000 * 1.05 ** 3", "1157.63", "1157.62"),
        ("A town of 12000 grows 3% a year. Find it in 8 years.", "12000 * 1.03 ** 8", "15201", "15202"),
        ("Work out $0.12345 \\times 0.6789$.", "0.12345 * 0.6789", "0.083810205", "0.0838"),
        ("Work out $1001 \\div 16$.", "1001 / 16", "62.5625", "62.6"),
    ],
)
def test_decimal_that_ends_too_late_to_write_out_may_be_rounded(verified, text, value, right, wrong):
    assert accepted(verified(text, "", f"const answer = {value};"), right, wrong) == [right]


def test_tutor_is_held_back_from_any_length_of_the_answer(verified):
    scheme = scheme_of_question(verified(LADDER, "", SINE))
    heights = ("3.2139380484326966316", "3.21393804843", "3.21", "3.83")
    assert [scheme.is_stated_in(f"It reaches {each} m.", ()) for each in heights] == [True, True, True, False]


def test_each_of_several_values_may_be_rounded(verified):
    roots = verified("Solve x^2 - 2x - 1 = 0.", "", "const answer = solve('x^2 - 2*x - 1 = 0', 'x');")
    assert accepted(roots, "x = 2.41 or x = -0.414", "1 ± √2", "2.41, -0.41") == [
        "x = 2.41 or x = -0.414",
        "1 ± √2",
    ]
    named = verified("Find a and b.", "", "const answer = {a: Math.sin(1), b: Math.sqrt(3)};")
    assert accepted(named, "a = 0.841, b = 1.73", "a = 1.73, b = 0.841") == ["a = 0.841, b = 1.73"]


@pytest.mark.parametrize(("text", "program"), [(LADDER, SINE), (CIRCLE, AREA)])
def test_own_numbers_are_marked_the_same_way(classroom, verified, ana, text, program):
    question = verified(text, "", program, variants=True)
    item = assign([classroom], Plan("Own", [question], own_numbers=True))[0].items.get()
    Work.objects.create(item=item, student=ana, seed="one")
    work = work_on(ana, item)
    value = work.variant["worked"]["answer"]
    number = float(value["decimal"] or value["text"])
    assert (work.variant["text"] != text, work.variant["marking"]["tolerance"]) == (True, "3 s.f.")
    work.variant["marking"]["tolerance"] = ""  # As numbers that were given out earlier have it.
    Work.objects.filter(pk=work.pk).update(variant=work.variant)
    assert scheme_of(work).mark(f"{number * 1.02:.4g}").verdict == "incorrect"
    assert answer(ana, item, f"{number:.4g}").verdict == "correct"


@pytest.mark.parametrize(
    ("text", "old", "program", "new", "right"),
    [
        (LADDER, "3.8 m", SINE, "3.21393804843 m", ["3.21"]),
        (CIRCLE, "44", AREA, "49*pi", ["154", "49π"]),
        (CIRCLE, "14π", AREA, "49*pi", ["49π"]),
    ],
)
def test_key_is_wrong_writes_a_key_that_students_can_match(
    teacher, notebook, model, press, do_jobs, text, old, program, new, right
):
    question = add_question(notebook, Draft(text, old))
    model.script(*[fence(program)] * 10)
    press(f"/questions/{question.pk}/solve/")
    do_jobs()
    press(f"/rounds/{question.runs.get().rounds.first().pk}/correct-key/")
    question = Question.objects.get(pk=question.pk)
    assert (question.key, accepted(question, "3.21", "3.2", "154", "49π")) == (new, right)
    assert publish(teacher, question).key == new


@pytest.mark.parametrize(
    ("text", "program", "rounded", "right", "wrong"),
    [
        (LADDER, SINE, "3.21", [3.21, 3.214, 3.2139380484], [3.2, 3.213, 3.22]),
        (CIRCLE, AREA, "154", [154, 153.94, 153.93804003], [150, 153.8]),
    ],
)
def test_printed_key_and_moodle_take_the_same_roundings(
    notebook, verified, text, program, rounded, right, wrong
):
    handout = handout_of(notebook, [(1, verified(text, "", program))])
    assert f"accept {rounded}, or any correct rounding" in marking_markdown(handout.entries[0].draft, False)
    answers = etree.fromstring(write_moodle(handout)).findall("question[@type='numerical']/answer")
    ranges = [(float(each.findtext("text")), float(each.findtext("tolerance"))) for each in answers]
    assert [n for n in right + wrong if any(abs(n - value) <= margin for value, margin in ranges)] == right
