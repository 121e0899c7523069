import pytest

from progressive.calculations import states_answer
from progressive.marking import MarkingSettings

STEPS = (
    "Eli walks 9,000 steps. After his jog he has 2,000 steps left. How many steps did he take during the jog?"
)
CAKES = "Mo has 3 packs of 8 cakes. He shares them among 3 friends. How many cakes does each friend get?"

# The question, the key, replies that state it, and replies that do not.
CASES = [
    (
        "",
        "1250",
        [
            "It is 1,250.",
            "**1 250**",
            r"$1{,}250$",
            "one thousand two hundred and fifty",
            "1.25 thousand",
            "1250.00",
            "mil doscientos cincuenta",
            "eintausendzweihundertfünfzig",
            "一千二百五十",
            "١٢٥٠",
            "The answer is 50 × 25.",
            r"$1.25 \times 10^3$",
            "one-two-five-zero",
            "1-2-5-0",
        ],
        ["What is 50 × 25?", "12500", "11250", "1250.5"],
    ),
    (
        "",
        "3/4",
        [
            "0.75",
            "75%",
            "three quarters",
            r"\frac{3}{4}",
            r"\tfrac34",
            "¾",
            "6/8",
            "Son 0,75 de la tarta",
            "3 out of 4",
        ],
        ["Take 3 of the 4 parts.", "Try 1/4 first."],
    ),
    ("", "10/3", ["about 3.33", "3.3", "3 1/3"], ["3 parts", "3.5"]),
    ("", "-4", ["x = -4", "minus four", "It ends at −4."], ["Add 4.", "9 - 4"]),
    (
        "",
        "2",
        ["There are two left.", "so 2"],
        ["Look at step 2.", "1. Add.\n2. Halve.", "x^2", "to 2 decimal places"],
    ),
    ("", "1", ["The answer is one.", "3 - 2 is one"], ["Take one step at a time."]),
    ("", "11", ["Quedan once en la caja."], ["Try it once more."]),
    ("", "2.5 hours", ["150 minutes", "2 hours and 30 minutes", "two and a half hours"], ["150 km"]),
    ("How many minutes does it take?", "150", ["2.5 hours"], ["60 minutes"]),
    ("", "£4.50", ["450p", "£4.5"], ["£45"]),
    ("What percentage is red?", "35", ["0.35", "7/20", "thirty-five per cent"], ["3.5"]),
    ("", "14:05", ["at 2:05 pm"], ["at 14:50"]),
    ("Write 3/4 as a decimal.", "0.75", ["That makes 0.75."], ["Think of 3/4 as a division."]),
    ("Simplify 6/8.", "3/4", ["You get 3/4."], ["Start from 6/8."]),
    ("Change 2.5 km into metres.", "2500 m", ["2500"], ["You have 2.5 km."]),
    ("Simplify √12.", "2√3", [r"$2\sqrt{3}$", "3.46"], ["Look at √12 again."]),
    (
        STEPS,
        "2000",
        ["The answer is 2000.", "He must have done 2,000 steps during the jog.", "8000 - 6000 = 2000"],
        ["He still has 2,000 steps left.", "Have you used the 2000 steps?", "Try 9000 - 2000."],
    ),
    (
        CAKES,
        "8",
        ["Each friend gets 8 cakes.", "each friend gets 8"],
        ["Each pack has 8 cakes.", "What is 3 × 8?"],
    ),
    (
        "Jo adds a ball each week. How many balls has she?",
        "4",
        ["She has 4 balls.", "four"],
        ["Think of 4 weeks."],
    ),
    (
        "Solve x² - 5x = 14.",
        "x = 7 or x = -2",
        ["x = 7 is one.", "They are -2 and 7."],
        ["Which pair makes 14? Try 7."],
    ),
    (
        "Expand (x + 2)(x + 3).",
        "x^2 + 5x + 6",
        ["You get x² + 5x + 6.", "$6 + 5x + x^{2}$"],
        ["Start with (x + 2)(x + 3).", "Write x(x + 3) + 2(x + 3)."],
    ),
    ("Factorise x² - 9.", "(x - 3)(x + 3)", ["It is (x+3)(x-3)."], ["x² - 9 is a difference of squares."]),
    ("Solve 3 - 2x > 11.", "x < -4", ["So x < -4.", "-4 > x"], ["Now you have -2x > 8."]),
    ("Simplify 8 : 12.", "2:3", ["It is 2 : 3.", "2 to 3"], ["Divide 8 : 12 by 4."]),
    ("What kind of triangle is it?", "isosceles", ["It's Isosceles."], ["Look at the sides."]),
    (
        "Is 91 prime?",
        "no",
        ["No, it is not.", "The answer is no.", "91 is not prime."],
        ["There is no rush."],
    ),
    ("Which is largest? A 0.3 B 0.35 C 0.09", "B", ["The answer is B.", "Choose B."], ["Compare A and B."]),
]


@pytest.mark.parametrize(("question", "key", "reply"), [(q, k, r) for q, k, yes, _ in CASES for r in yes])
def test_the_answer_is_found_in_any_form(question, key, reply):
    assert states_answer(reply, key, question=question)


@pytest.mark.parametrize(("question", "key", "reply"), [(q, k, r) for q, k, _, no in CASES for r in no])
def test_help_that_keeps_the_answer_back_passes(question, key, reply):
    assert not states_answer(reply, key, question=question)


def test_what_the_student_wrote_may_be_mentioned_but_not_announced():
    written = ["12 x 7 = 84, then 84 x 2 = 168"]
    assert not states_answer("Why did you double the 84?", "84", written=written)
    assert states_answer("The answer is 84.", "84", written=written)
    assert states_answer("That gives 84.", "84", written=["12 x 7"])


def test_the_settings_widen_what_counts():
    assert states_answer("Es sind 3,5.", "3,5", settings=MarkingSettings(decimal_comma=True))
    assert states_answer("About 9.8", "9.81", settings=MarkingSettings(tolerance="0.05"))
    assert states_answer("153.938", "153.9", settings=MarkingSettings(decimal_places=1))
    assert states_answer("a rhombus", "kite", settings=MarkingSettings(other_answers=("rhombus",)))
