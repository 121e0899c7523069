import io
import json
import random
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest

from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft
from notebooks_app.formats.handout import Entry, Handout
from notebooks_app.formats.sheets.workbook import write_solution, write_workbook
from notebooks_app.refusal import Refusal
from progressive.sandbox import shared_sandbox
from progressive.solutions.drafting import draft
from tests.authoring import approved, basis_of, published
from tests.libreoffice import recalculated
from tutor.pages import markdown

# Each is tried with a = 7.5 and b = 2, and again after those cells are changed to each of OTHER_INPUTS.
STEPS = [
    "const answer = a % b;",
    "const answer = Math.trunc(a) % Math.trunc(b * 2);",
    "const answer = (a / 25) % 0.1;",
    "const answer = Math.round(a);",
    "const answer = Math.round(a * 0.134 * 100) / 100;",
    "const answer = round(a) + round(a / b, 1);",
    "const answer = Math.floor(a * 0.58 * 100) + Math.ceil(a / b) * 1000;",
    "const answer = -(b ** 2) + (-b) ** 2 * 10 - -a;",
    "const answer = b ** 3 ** 2 - (b ** 3) ** 2;",
    "const answer = Math.pow(-a, 2) / (b * a) - (a - b) + b ** -1;",
    "let x = a; x += b; x *= x; x--; x = x / b; const answer = x;",
    "let x = a; const before = x; x = b; const answer = before - x;",
    "const answer = a > b && !(b === 0) ? a - b : b - a * 3;",
    "const answer = a * 0.1 + 0.2 === 0.95 ? 1 : 2;",
    "const answer = Number((a / b / 7).toFixed(3)) + roundSignificant(a * 1234, 2);",
    "const answer = Math.sqrt(a * a) + Math.cbrt(a ** 3) + Math.hypot(a, b) + Math.log(9) + Math.log2(9);",
    "const answer = Math.atan2(a, b) + Math.sin(a) * Math.PI + Math.abs(b);",
    "const x = [a, b, 4, a * b]; const answer = mean(x) + median(x) + Math.max(...x) * x.length + x[1];",
    "const xs = [3, -9, 4.5]; const answer = xs.reduce((s, x) => s + x, 0) * a + standardDeviation(xs);",
    "const answer = gcd(12, 18) * lcm(4, 6) + factorial(5) * a + combinations(6, 2) + permutations(5, 2);",
    "const answer = Number(BigInt(Math.trunc(a)) / 2n);",
    "const total = a * b; console.log('Total: ' + (total + 1));",
    "a / b",
]
OTHER_INPUTS = [(-2.5, 3), (9.25, -4)]


def program_of(steps, a=7.5, b=2):
    return f"const a = {a};\nconst b = {b};\n{steps}"


def sheet_of(question, program, **options):
    basis = basis_of(question, program)
    return openpyxl.load_workbook(io.BytesIO(write_solution(basis, draft(basis))), **options).active


def rows(sheet):
    """The cells beside each label."""
    return {
        row[0]: [cell for cell in row[1:] if cell is not None] for row in sheet.iter_rows(values_only=True)
    }


def exact(program):
    value = shared_sandbox().execute(program).answer
    return pytest.approx(float(Fraction(value.decimal or value.text)), rel=1e-9, abs=1e-9)


def random_steps(chance, depth=3):
    if not depth:
        return chance.choice(["a", "b", "3", "0.7", "(-b)"])
    left, right = random_steps(chance, depth - 1), random_steps(chance, depth - 1)
    shape = chance.choice(
        [
            "({} + {})",
            "({} - {})",
            "{} * {}",
            "({} / (Math.abs({}) + 1))",
            "(-({}) - ({}) ** 2)",
            "Math.min({}, {})",
        ]
    )
    return shape.format(left, right)


@pytest.mark.slow
def test_libreoffice_gets_what_the_program_gets_also_for_other_givens(require_program, tmp_path):
    chance = random.Random(9)
    steps = [*STEPS, *(f"const answer = {random_steps(chance)};" for _ in range(20))]
    bases = [basis_of("What is it?", program_of(each)) for each in steps]
    entries = [Entry(n, Draft("What is it?"), source=(basis, draft(basis))) for n, basis in enumerate(bases)]
    data = write_workbook(Handout("Cases", tuple(entries), markdown.render))
    names = [f"Question {n}" for n in range(len(steps))]
    inputs = {f"inputs{n}": pair for n, pair in enumerate([(7.5, 2), *OTHER_INPUTS])}
    changes = {
        key: (data, {(name, cell): value for name in names for cell, value in (("B5", a), ("B6", b))})
        for key, (a, b) in inputs.items()
    }
    books = recalculated(require_program("soffice"), tmp_path, changes)
    books["stored"], inputs["stored"] = openpyxl.load_workbook(io.BytesIO(data), data_only=True), (7.5, 2)
    for key, book in books.items():
        got = {each: rows(book[name])["Answer"][0] for each, name in zip(steps, names, strict=True)}
        assert got == {each: exact(program_of(each, *inputs[key])) for each in steps}, inputs[key]


def test_givens_are_numbers_and_steps_are_formulas_under_their_words():
    question = "Mia buys 3 shirts at $12.50 each. She gets 15% off. What does she pay, to 1 decimal place?"
    program = """// Shirts
    const n = 3;
    // Cost of the shirts
    const cost = n * 12.5;
    // What she pays
    const answer = cost * 0.85;"""
    found = rows(sheet_of(question, program))
    assert found["Shirts"] == [3]
    assert found["…shirts at $12.50 each…"] == [12.5]
    assert found["…She gets 15% off…"] == [15]
    assert found["Cost of the shirts"] == ["=B5*B6"]
    assert found["What she pays"] == ["=B10*(1-B7/100)"]
    assert found["Answer, to 1 decimal place"] == ["=ROUND(B11,1)"]


def test_a_constant_that_equals_a_given_does_not_change_with_it():
    program = "const base = 2;\nconst height = 9;\n// Area\nconst answer = base * height / 2;"
    found = rows(sheet_of("A triangle has base 2 and height 9. Find its area.", program))
    assert (found["The 2 in “Area”"], found["Area"]) == ([2], ["=B5*B6/B7"])


@pytest.mark.parametrize(
    ("program", "value", "note"),
    [
        ("const a = 123456789012; const answer = a * 98765432;", "12193263100103033184", "needs more than"),
        ("const a = 1; const answer = a / 3;", "1/3", "needs more than"),
        ("const a = 8; const answer = Math.sqrt(a);", "2*sqrt(2)", "needs more than"),
        ("const a = 100000000000000000001; const answer = a - 1e20;", "1", "too few on the way"),
        ("const a = 10; const answer = a ** 400;", "1" + "0" * 400, "beyond"),
    ],
    ids=["long", "recurring", "surd", "cancelled", "overflow"],
)
def test_a_value_beyond_15_digits_is_given_exactly_as_text(program, value, note):
    formula, text, said = rows(sheet_of("What is it?", program))["Answer"]
    assert (formula[0], text) == ("=", value)
    assert note in said
    assert "15 digits" in said


def test_a_given_beyond_15_digits_is_given_exactly_and_one_within_has_no_note():
    found = rows(
        sheet_of("What?", "const big = 1234567890123456; const round = 1e20; const answer = 0.1 * 3;")
    )
    assert found["Big"][1] == "1234567890123456"
    assert (len(found["Round"]), len(found["Answer"])) == (1, 1)


def test_every_long_answer_of_the_big_number_cases_is_in_its_sheet_exactly():
    cases = map(json.loads, (Path(__file__).parents[2] / "cases/big-numbers.jsonl").read_text().splitlines())
    for case in cases:
        digits = case["answer"].replace(".", "").strip("-0")
        answer = rows(
            sheet_of("What?", f"const a = {case['answer']}; const answer = a * 1;", data_only=True)
        )["Answer"]
        assert Fraction(str(answer[len(digits) > 15])) == Fraction(case["answer"])


def test_words_that_look_like_formulas_stay_text():
    sheet = sheet_of(
        "=1+1 is typed. What is twice 4?", "// =HYPERLINK(x)\nconst a = 4;\nconst answer = a + a;"
    )
    assert [(sheet[cell].value, sheet[cell].data_type) for cell in ("A1", "A5")] == [
        ("=1+1 is typed. What is twice 4?", "s"),
        ("=HYPERLINK(x)", "s"),
    ]


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        ("const answer = mode(9, 9, 2, 2, 5);", "several modes"),
        ("let answer = 0; for (let i = 1; i < 4; i++) answer += i;", "in a loop"),
        ('const answer = solve("2*x = 6");', "algebra or text"),
        ("const f = (x) => x + 1; const answer = f(2);", "a function of its own"),
        ("let answer = 1; if (answer > 0) answer = 2;", "different steps"),
        ("const a = 1.5; const answer = a.toFixed(0) + a.toFixed(0);", "joins text"),
        ("const answer = 6 & 3;", "“&”"),
        ("const answer = Math.sinh(1);", "“sinh”"),
        ("const answer = [1, 2];", "not one number"),
        ("const { a } = { a: 1 }; const answer = a;", "more than arithmetic"),
    ],
)
def test_a_solution_that_is_not_plain_arithmetic_says_why(program, reason):
    with pytest.raises(Refusal, match=f"cannot be put in spreadsheet formulas.*{reason}"):
        sheet_of("What is it?", program)


def test_the_solutions_page_offers_it_and_shows_a_refusal(client, teacher, question):
    address = f"/questions/{question.pk}/solution/workbook/"
    assert "no worked solution yet" in client.get(address, follow=True).text
    approved(teacher, question, "const six = 6;\nconst answer = six * 7;")
    assert address in client.get(f"/questions/{question.pk}/solution/").text
    assert rows(openpyxl.load_workbook(io.BytesIO(client.get(address).content)).active)["Six"] == [6]
    approved(teacher, question, "let answer = 0; while (answer < 42) answer += 6;")
    assert "in a loop" in client.get(address, follow=True).text


def test_a_notebooks_workbook_lists_the_questions_that_have_no_sheet(sample, export):
    book = openpyxl.load_workbook(io.BytesIO(export(sample, "workbook")))
    assert book.sheetnames == ["Contents", "Question 1", "Question 2", "Question 4 (a)"]
    listed = rows(book["Contents"])
    assert listed["Question 3"][1] == "It has no verified solution."
    assert "written by hand" in listed["Question 6"][1]


def test_a_notebook_with_nothing_for_a_workbook_says_so(client, teacher, notebook):
    published(teacher, add_question(notebook, Draft("Solve 2x = 6.")), 'const answer = solve("2*x = 6");')
    page = client.get(f"/notebooks/{notebook.pk}/export/", {"format": "workbook"}).text
    assert (
        "None of these solutions can be put in spreadsheet formulas. Question 1: It works with algebra"
        in page
    )
