"""A variant's key is checked against arithmetic done here, on the numbers read back from its text."""

import re
from dataclasses import replace
from fractions import Fraction

import pytest

from progressive.marking import Verdict, mark
from progressive.program.syntax import parse
from progressive.records import from_json, to_json
from progressive.solutions.drafting import draft
from progressive.solutions.variants import (
    CannotVary,
    Part,
    Range,
    Source,
    Variant,
    VariantSettings,
    givens_of,
    make_variant,
)
from progressive.solutions.variants.copies import literals_in
from progressive.solutions.variants.formula import Formula
from tests.authoring import basis_of

SWEETS = "Share 84 sweets among 6 children. How many sweets does each get?"
SHARING = "// The 84 sweets\nconst sweets = 84;\nconst children = 6;\nconst answer = sweets / children;"


def source_of(question, program, key="", **settings):
    basis = basis_of(question, program, key, **settings)
    return Source(basis, draft(basis))


def variants(source, *ranges, count=3):
    return [make_variant(source, VariantSettings(ranges), str(seed)) for seed in range(count)]


def numbers(text):
    return [Fraction(found.replace(",", "")) for found in re.findall(r"\d(?:,?\d)*(?:\.\d+)?", text)]


@pytest.mark.parametrize(
    ("question", "program", "key", "truth"),
    [
        (SWEETS, SHARING, "14 sweets", lambda a, b: f"{a / b} sweets"),
        (
            "A $80.00 coat is 15% off. Price?",
            "const answer = 80 * (1 - 0.15);",
            "$68",
            lambda a, b: a * (100 - b) / 100,
        ),
        ("A $80 coat is 15% off. Price?", "const answer = 80 * 0.85;", "", lambda a, b: a * (100 - b) / 100),
        ("Add 1,250,000 t and 48,300 t.", "const answer = 1_250_000n + 48300n;", "", lambda a, b: a + b),
        ("35 pens at 40 cents, in dollars?", "const answer = 35 * 0.4;", "", lambda a, b: a * b / 100),
        ("Share 6 million by 40 towns.", "const answer = 6e6 / 40;", "", lambda a, b: a * 10**6 / b),
        (r"Find $14 \times 23$.", "const answer = 14 * 23;", "", lambda a, b: a * b),
        ("How many minutes in 9 hours?", "const answer = 9 * 60;", "", lambda a: a * 60),
        ("9 red of 24 balls. Chance?", "const answer = 9 / 24;", "3/8", lambda a, b: a / b),
        ("Median of 14, 19 and 21 cm?", "const answer = [14, 19, 21][1];", "", lambda *data: sorted(data)[1]),
        ("Solve 4x + 7 = 31.", 'const answer = solve("4*x + 7 = 31");', "x = 6", lambda a, b, c: (c - b) / a),
        (
            "Add the whole numbers up to 40.",
            "let answer = 0;\nfor (let n = 1; n <= 40; n++) answer += n;",
            "",
            lambda a: a * (a + 1) / 2,
        ),
    ],
)
def test_a_variant_has_new_numbers_and_their_exact_key(question, program, key, truth):
    for variant in variants(source_of(question, program, key)):
        assert variant.text != question
        assert re.sub(r"[\d.,]|\ban?\b|\bAn?\b", "", variant.text) == re.sub(
            r"[\d.,]|\ban?\b|\bAn?\b", "", question
        )
        assert mark(variant.key, str(truth(*numbers(variant.text)))).verdict is Verdict.CORRECT
        assert re.sub(r"[\d./]", "", variant.key) == re.sub(r"[\d./]", "", key)


@pytest.mark.parametrize("rounding", ["(@).toFixed(2)", "Math.round(@ * 100) / 100", "round(@, 2)", "@"])
def test_money_keeps_its_cents_however_the_program_rounds(rounding):
    program = f"const answer = {rounding.replace('@', '7 * 3.5')};"
    for variant in variants(source_of("Buy 7 pens at $3.50 each.", program, "$24.50")):
        count, price = re.fullmatch(r"Buy (\d+) pens at \$(\d\.\d\d) each\.", variant.text).groups()
        assert re.fullmatch(r"\$\d+(\.\d\d)?", variant.key)
        assert Fraction(variant.key[1:]) == int(count) * Fraction(price)


def test_the_words_follow_and_a_seed_repeats():
    source = source_of(SWEETS, SHARING)
    found = variants(source, count=6)
    assert len({variant.text for variant in found}) > 3
    assert variants(source, count=2) == found[:2]
    for variant in found:
        sweets, children = numbers(variant.text)
        assert sweets % children == 0
        assert variant.worked.steps[0].words == f"The {sweets} sweets"
        assert variant.worked.conclusion == f"Each gets {sweets / children} sweets."
        assert rf"\frac{{{sweets}}}{{{children}}}" in variant.worked.hints[-1]
        assert from_json(Variant, to_json(variant)) == variant


def test_what_is_whole_and_positive_inside_a_step_stays_so():
    source = source_of("Of 50 kg, 38 kg go; 4 share; 9 days.", "const answer = (50 - 38) / 4 * 9;")
    for variant in variants(source, count=8):
        total, gone, people, _ = numbers(variant.text)
        assert total > gone
        assert (total - gone) % people == 0


@pytest.mark.parametrize(
    ("others", "formula"),
    [
        ("4", "4 * 17 + 4 * 23"),
        ("4", "red * 17 + (cages - red) * 23"),
        ("four", "red * 17 + (cages - red) * 23"),
    ],
)
def test_a_total_that_the_question_also_breaks_down_stays(others, formula):
    question = f"Of 8 cages, 4 of them hold 17 mice and the other {others} have 23 rats. Count all."
    for variant in variants(source_of(question, f"const cages = 8, red = 4;\nconst answer = {formula};")):
        assert variant.text.startswith("Of 8 cages, 4 of them")


@pytest.mark.parametrize(
    ("question", "formula"),
    [
        ("A battery lost 9% an hour for 7 hours, and had 28% left. What was the charge?", "9 * 7 + 28"),
        ("He scored 100 on a test, and 14 less on the next. Find that score.", "100 - 14"),
    ],
)
def test_a_percentage_or_a_score_stays_within_a_hundred(question, formula):
    for variant in variants(source_of(question, f"const answer = {formula};"), count=8):
        assert max(numbers(f"{variant.text} {variant.key}")) <= 100


def test_ranges_are_kept_even_far_from_the_original():
    ranges = (Range(6, "84", "1000", "2000"), Range(22, "6", fixed=True))
    for variant in variants(source_of(SWEETS, SHARING), *ranges):
        sweets, children = numbers(variant.text)
        assert (1000 <= sweets <= 2000, sweets % 6, children) == (True, 0, 6)


def test_a_decimal_comma_is_read_and_written():
    source = source_of("1.200 Stifte zu 2,25 €.", "const answer = 1200 * 2.25;", decimal_comma=True)
    for variant in variants(source):
        count, price = re.fullmatch(r"(\d\.\d{3}|\d{3}) Stifte zu (\d,\d\d) €\.", variant.text).groups()
        expected = int(count.replace(".", "")) * Fraction(price.replace(",", "."))
        assert Fraction(variant.key.replace(",", ".")) == expected


@pytest.mark.parametrize(
    ("question", "formula", "fixed"),
    [
        ("Three cats eat 3 tins for 14 days.", "3 * 14", {"3": "repeated"}),
        ("A coat at £80 has 50% off. Its price?", "80 * 0.5", {"50": "repeated"}),
        ("6 boxes of 6 eggs and 17 more.", "6 * 6 + 17", {"6": "repeated"}),
        ("A 60 kg man runs 9 hours. How many minutes?", "9 * 60", {"60": "constant"}),
        ("A 12 m wall takes 7 dozen bricks.", "7 * 12", {"12": "repeated"}),
        ("There are 16 ounces in a pound. Convert 9 pounds.", "16 * 9", {"16": "fact"}),
        ("Take 3/4 of 48 kg.", "48 * 3 / 4", {"3": "notation", "4": "notation"}),
        (r"Take $\frac{3}{4}$ of 48 kg.", "48 * 3 / 4", {"3": "notation", "4": "notation"}),
        ("Pay with a $20 bill for 3 pens.", "20 - 3", {"20": "fact"}),
        (
            "0.75 bags each, as 1/4 stay away; 16 come.",
            "0.75 * 16",
            {"0.75": "tied", "1": "notation", "4": "notation"},
        ),
        ("If 1 crate has 48 jars, count 9 crates.", "48 * 9", {"1": "one", "48": "fact"}),
        ("Find 17^3.", "17 ** 3", {"3": "notation"}),
        ("Find 17 ÷ 9 to 3 decimal places.", "round(17 / 9, 3)", {"3": "notation"}),
        (
            "Of 30 pupils, 12 are boys and 18 girls; each has 7 pens.",
            "(12 + 18) * 7",
            {"30": "unused", "12": "tied", "18": "tied"},
        ),
        ("Her 3 marks are 14, 19 and 27. Share them.", "(14 + 19 + 27) / 3", {"3": "count"}),
        (
            "Sides 6 cm, 8 cm, 10 cm; 17 tiles. Area?",
            "6 * 8 / 2 * 17",
            {"6": "tied", "8": "tied", "10": "unused"},
        ),
        (
            "40% walk and 60% ride, of 250.",
            "250 * 0.6 - 250 * 0.4",
            {"40": "repeated", "60": "repeated", "250": "repeated"},
        ),
    ],
)
def test_a_number_in_doubt_stays_as_it_is(question, formula, fixed):
    found = givens_of(source_of(question, f"const answer = {formula};"))
    assert {n.given.numeral.text: n.given.fixed for n in found if n.given.fixed} == fixed


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda source: replace(source, has_figures=True), "image"),
        (lambda source: replace(source, script=replace(source.script, hints=("Try 60 + 24.",))), "60 typed"),
        (
            lambda source: replace(source, script=replace(source.script, conclusion="They get 14.")),
            "No new numbers",
        ),
        (lambda source: replace(source, basis=replace(source.basis, key="15")), "The key"),
        (
            lambda source: replace(source, later_parts=(Part("Hence find the rest.", refers_back=True),)),
            "later part",
        ),
        (lambda source: replace(source, later_parts=(Part("Eat 5.", "14 - 5"),)), "later part"),
        (lambda source: replace(source, stem=SWEETS[:33]), "None of"),
        (lambda source: source_of("Tom and 3 friends share 84.", "const answer = 84 / 4;"), "uses 4"),
        (lambda source: source_of(SWEETS, SHARING, "14", other_answers=("a fortnight",)), "other answers"),
    ],
)
def test_a_question_that_cannot_vary_says_why(change, reason):
    with pytest.raises(CannotVary, match=reason):
        variants(change(source_of(SWEETS, SHARING)))


def test_a_given_that_the_teacher_typed_in_words_of_their_own_is_held():
    source = source_of(SWEETS, SHARING)
    source = replace(source, script=replace(source.script, hints=("Since 6 is even, halve first.",)))
    assert {numbers(variant.text)[1] for variant in variants(source)} == {6}


@pytest.mark.parametrize(
    ("question", "formula", "key", "form"),
    [
        ("Share 13 pies among 4. Give a mixed number.", "13 / 4", "3 1/4", r"\d+ \d+/\d+"),
        ("Of 160 cakes, 40 are sold. What percentage?", "40 / 160", "25%", r"[\d.]+%"),
    ],
)
def test_a_variants_key_and_solution_keep_the_form_of_the_original(question, formula, key, form):
    for variant in variants(source_of(question, f"const answer = {formula};", key)):
        assert re.fullmatch(form, variant.key)
        assert variant.worked.answer.text == variant.key.removesuffix("%")


def test_quick_arithmetic_rounds_a_half_as_the_program_does():
    root = parse("const answer = Math.round(-5 / 2);")
    assert Formula(root, literals_in(root)).results({})[-1] == -3
