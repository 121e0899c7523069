import pytest

from progressive.tutoring import Lesson, check_working
from tests.lessons import lesson_of, pencils


def found(lesson, working):
    check = check_working(lesson, working)
    assert check.checked
    return check.mistake and (check.mistake.line, check.mistake.kind)


@pytest.mark.parametrize(
    ("working", "mistake"),
    [
        ("14 x 36 = 504\n504 - 185 = 319", None),
        ("14 x 36 = 504", None),
        ("14 x 36 = 504 - 185 = 319", None),
        ("10 x 36 = 360\n4 x 36 = 144\n360 + 144 = 504", None),
        ("14 x 36 = 504\n504 - 185 = 319\ncheck: 319 + 185 = 504", None),
        ("14 x 36 = 494\n494 - 185 = 309", (1, "arithmetic")),
        ("here is mine\n\n14 x 36 = 504\n\n504 - 185 = 329", (3, "arithmetic")),
        ("14 x 36 = 494 - 185 = 309", (1, "arithmetic")),
        ("14 x 36 - 185\n= 504 - 185\n= 321", (3, "arithmetic")),
        ("10 x 36 = 360\n4 x 36 = 124\n360 + 124 = 484", (2, "arithmetic")),
        ("14 x 63 = 882\n882 - 185 = 697", (1, "miscopied")),
        ("14 x 36 = 504\n504 - 158 = 346", (2, "miscopied")),
        ("14 x 36 = 504\n504 + 185 = 689", (2, "method")),
        ("14 + 36 = 50\n185 - 50 = 125", (1, "method")),
        ("p + 185 = 504\np = 504 + 185", (2, "equation")),
    ],
)
def test_the_first_wrong_line_of_a_word_problem_is_found(working, mistake):
    assert found(pencils(), working) == mistake


@pytest.mark.parametrize(
    ("question", "key", "working", "mistake"),
    [
        ("Solve 5x - 7 = 2x + 11.", "x = 6", "5x - 7 = 2x + 11\n3x = 18\nx = 6", None),
        ("Solve 5x - 7 = 2x + 11.", "6", "5x - 7 = 2x + 11\n3x = 4\nx = 4/3", (2, "equation")),
        ("Solve 5x - 7 = 2x + 11.", "6", "5x - 7 = 2x + 17\n3x = 24", (1, "miscopied")),
        ("Solve $x^2 - 5x = 14$.", "x = 7 or x = -2", "(x - 7)(x + 2) = 0\nx = 7 or x = -2", None),
        ("Solve $x^2 - 5x = 14$.", "7, -2", "x^2 - 5x - 14 = 0\n(x + 7)(x - 2) = 0", (2, "equation")),
        ("Solve 3 - 2x > 11.", "x < -4", "-2x > 8\nx < -4", None),
        ("Solve 3 - 2x > 11.", "x < -4", "-2x > 8\nx > -4", (2, "equation")),
        ("Solve x + y = 9 and x - y = 1.", "x = 5, y = 4", "2x = 10\nx = 5\ny = 6", (3, "equation")),
        ("Expand (x + 4)(x - 3).", "x^2 + x - 12", "x^2 - 3x + 4x - 12\nx^2 + x - 12", None),
        ("Expand (x + 4)(x - 3).", "x^2 + x - 12", "x^2 - 3x + 4x - 12\nx^2 - 7x - 12", (2, "arithmetic")),
        ("Expand (x + 4)(x - 3).", "x^2 + x - 12", "(x+4)(x-3) = x^2 - 12", (1, "arithmetic")),
    ],
)
def test_algebra_is_checked_against_the_question(question, key, working, mistake):
    assert found(Lesson(question, key), working) == mistake


def test_another_method_that_reaches_the_answer_is_accepted():
    lesson = lesson_of(
        "A coat costs £80. It is cut by 15%. What is the new price?",
        "£68",
        "const cut = 80 * 15 / 100;\nconst answer = 80 - cut;",
    )
    assert found(lesson, "100 - 15 = 85\n0.85 x 80 = 68") is None
    assert found(lesson, "100% = 80\n1% = 0.8\n15% = 12") is None
    assert found(lesson, "10% = £8\n1% = 80p") is None
    assert found(lesson, "80 / 10 = 8\n8 / 2 = 4\n8 + 4 = 12") is None


def test_a_total_below_a_list_of_sums_is_not_the_last_ones_result():
    assert not check_working(pencils(), "10x36\n4x36\n504").mistake


def test_the_corrected_value_is_never_given():
    mistake = check_working(pencils(), "14 x 36 = 504\n504 - 185 = 329").mistake
    assert mistake.text == "504 - 185 = 329"
    assert "319" not in repr(mistake)


def test_a_message_without_working_has_nothing_to_check():
    assert check_working(pencils(), "Why are there 14 boxes?").checked == 0
