import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from progressive.calculations import false_calculations, states_answer

# Each text with its right result, then a wrong one.
CLAIMS = [
    ("So 7 × 8 = @.", "56", "54"),
    ("3 x 4 = @ eggs", "12", "14"),
    ("3x4=@", "12", "7"),
    ("2 + 3 * 4 = 2 + 12 = @", "14", "20"),
    ("3 times 4 is @.", "12", "13"),
    ("Three times four is @.", "twelve", "fourteen"),
    ("Half of 10 is @.", "5", "6"),
    ("15% of 80 is @", "12", "15"),
    ("two thirds of 12 equals @", "8", "9"),
    ("Subtract 3 from 10 to get @.", "7", "6"),
    ("If you multiply 6 by 7, you get @.", "42", "48"),
    ("The sum of 8 and 9 is @.", "17", "16"),
    ("Work out 12 - 5, which is @.", "7", "8"),
    ("It costs $4.50 + $2.25 = $@ in all.", "6.75", "6.65"),
    ("$15/hour x 84 hours = $@", "1260", "1240"),
    ("£1.20 + 45p = £@", "1.65", "46.2"),
    ("10,000 goal steps – 2,000 remaining steps = @ steps", "8,000", "7,000"),
    ("30 (first step) + 15 (second step) = @ minutes", "45", "40"),
    ("3 m + 50 cm = @ cm", "350", "53"),
    ("2.5 km = @ m", "2500", "250"),
    ("1 hour 30 minutes is @ minutes.", "90", "130"),
    ("2 hours × 60 = @ minutes", "120", "100"),
    ("3 cm × 4 cm = @ cm²", "12", "14"),
    ("1 m² = @ cm²", "10000", "100"),
    ("120 km ÷ 2 h = @ km/h", "60", "50"),
    ("1/2 + 1/3 = @", "5/6", "2/5"),
    ("6 ÷ 1/2 = @", "12", "3"),
    ("2 1/2 + 1¾ = @", "4.25", "3.75"),
    ("3/4 = @%", "75", "34"),
    ("25% = @", "0.25", "0.025"),
    ("20/50 × 100 = @%", "40", "25"),
    (r"$\frac{3}{4} \times 20 = @$", "15", "16"),
    (r"\(1{,}250 \div 5 = \boxed{@}\)", "250", "25"),
    (r"$$12 \text{ pens} \cdot \$3 = \$@$$", "36", "38"),
    ("**4 × 6** = **@**", "24", "26"),
    ("1. First, (3 + 4 = @).", "7", "8"),
    ("- 3 + 4 = @", "7", "8"),
    ("3(4 + 5) = @", "27", "17"),
    ("-3² = @", "-9", "9"),
    ("2^{10} = @", "1024", "1000"),
    ("5 squared is @", "25", "10"),
    ("The square root of 81 is @.", "9", "8"),
    (r"\sqrt[3]{27} = @", "3", "9"),
    ("√2 ≈ @", "1.41", "1.42"),
    ("π × 5² = @", "78.5", "31.4"),
    ("sin 30° = @", "0.5", "0.6"),
    ("5! = @", "120", "25"),
    ("17 ÷ 5 = 3 remainder @", "2", "3"),
    ("17 ÷ 5 = 3 r @", "2", "4"),
    ("10 ÷ 3 = @", "3.33", "3"),
    ("2 ÷ 3 = @", "0.67", "0.66"),
    ("0.5 × 0.5 = @", "0.25", "0.3"),
    ("0.1 + 0.2 = @", "0.3", "0.31"),
    ("19 × 21 ≈ @", "400", "300"),
    ("100 ÷ 7 is about @", "14", "16"),
    ("3:45 pm + 30 minutes = @ pm", "4:15", "4:05"),
    ("14:20 - 13:45 = @ minutes", "35", "75"),
    ("4:6 = 2:@", "3", "4"),
    ("2 × 1.5 million = @", "3,000,000", "300,000"),
    ("4 × 5 + 2\n= 20 + 2\n= @", "22", "24"),
    ("7 por 8 es @", "56", "54"),
    ("7 × 8 = @, not 52.", "56", "54"),
    ("It is not true that 7 × 8 = 52, for 7 × 8 = @.", "56", "54"),
    ("You correctly found 7 × 8 = @. Check the next line.", "56", "54"),
    ("2(x + 3) = 2x + @", "6", "3"),
    ("(x + 3)^2 = x^2 + @", "6x + 9", "9"),
    ("3x + 2x = @x", "5", "6"),
    ("Careful: 14 × 36 is not @.", "494", "504"),
    ("20% more than 50 is @", "60", "70"),
    ("3 less than 10 is @", "7", "6"),
    ("40% of her $75 is $@", "30", "35"),
    ("There are @ minutes in an hour.", "60", "100"),
    ("4(x + 3) becomes 4x + @", "12", "3"),
    ("We @ the distance (210 km) by the speed (70 km/h) to get the time (3 hours).", "divide", "multiply"),
    ("so 0.5 > @", "0.45", "0.55"),
]


@pytest.mark.parametrize(("text", "right", "wrong"), CLAIMS)
def test_a_calculation_is_reported_only_when_it_is_false(text, right, wrong):
    assert false_calculations(text.replace("@", right)) == []
    assert len(false_calculations(text.replace("@", wrong))) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Solve 2x + 3 = 11.",
        "2m + 3 = 11",
        "3(x + 1) = 2x + 7",
        "x = 5, so y = 7",
        "? + 5 = 12 and 3 × __ = 12",
        "the cost + 5 = 12",
        "1 box = 12 eggs",
        "10% = £8, and 1/4 of the class = 7",
        "Day 2 = 3 + 4",
        "2 teas + 3 buns = £7",
        "3 + 4 is 2 more than 5.",
        "1 year = 52 weeks",
        "Pages 10-12 are 3 pages, and 3:5 is 8 parts.",
        "1101 + 1 = 1110 in binary",
        "(x-2)(x+3) = x^2 + 4, so x = 10",
        "The total time taken in the two days is 720 minutes",
        "Week 1:600/2=300 and day 2:56/2=28",
        "It is 438 + 6th score = 558.",
        "120 / 15 = 8 groups of 15 minutes",
        "13 / 6 = 2 full turns, because 4 / 3 = 1 and 1/3",
        "She made 2+2+2 = 6 dozen, so 25 - 5 = 20%",
        "1/7 is equal to $24/4",
        "5 pm-6 pm is one hour, and 11 a.m. - 2 hours = 9 a.m.",
        ".4(80) + .6(90) = 86 and 14 / 1 / 4 = 56",
        "4 pounds - 6 ounces = 58 ounces",
        "7 × 8 = 54 is not right.",
        "Is 7 × 8 = 54?",
        "7 × 8 ≠ 54, and 7 × 8 is not 54.",
        "22 ÷ 5 = 5, rounding up",
        r"\log_2 8 = 3 and 17 mod 5 + 1 = 3",
        "5 / 0 = 0",
    ],
)
def test_what_claims_nothing_is_not_reported(text):
    assert false_calculations(text) == []


def test_only_what_the_student_wrote_may_be_quoted():
    doubted = "You wrote 7 × 8 = 54. Check that again."
    assert not false_calculations(doubted, written=["7x8=54"])
    assert false_calculations(doubted, written=["7x8=56"])
    assert false_calculations("You got it right: 7 × 8 = 54. Check the rest.", written=["7x8=54"])
    assert false_calculations("You wrote 54, and 7 × 8 = 54. Check it.", written=["7x8=54"])


def test_the_span_and_the_true_value_are_given():
    text = "First 2 + 2 = 4. Then 2.5 km = 250 m, and 1/2 + 1/3 = 2/5."
    found = false_calculations(text)
    assert [(text[each.start : each.end], each.true_value) for each in found] == [
        ("2.5 km = 250 m", "2500"),
        ("1/2 + 1/3 = 2/5", "5/6"),
    ]


def test_decimal_commas_are_read_and_written():
    assert false_calculations("1.250 + 2,5 = 1.252,5 und 12 : 4 = 3", decimal_comma=True) == []
    assert false_calculations("1,5 · 3 = 3,5", decimal_comma=True)[0].true_value == "4,5"


@pytest.mark.parametrize(
    "text",
    [
        "9^9^9^9 = 1",
        "(" * 5000 + "1=2",
        "1" * 9000 + "+1=2",
        "99999! = 2",
        "1e999999 = 2*3",
        "-" * 9000 + "1=2",
    ],
)
def test_what_is_too_large_is_left_undecided(text):
    assert false_calculations(text) == []


PIECES = [
    *"0123456789+-*/^=().,:%$ {}x√²½≈!\n",
    " of ",
    " is ",
    r"\frac",
    " km",
    " half ",
    "sin",
    "e",
    " r ",
    "...",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.booleans())
def test_no_text_raises(text, comma):
    for found in false_calculations(text, decimal_comma=comma):
        assert text[found.start : found.end] == found.text
    assert states_answer(text + "\nThe answer is 731.", "731")
