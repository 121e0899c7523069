import pytest

from progressive.solutions.checks import errors_in, warnings_in
from progressive.solutions.drafting import draft
from progressive.solutions.filling import fill, key_of
from progressive.solutions.script import Script
from tests.authoring import basis_of

SHIRTS = "Mia buys 3 shirts at $12.50 each and a hat for $7. How much does she pay?"


def worked(question, program, key="", **settings):
    basis = basis_of(question, program, key, **settings)
    script = draft(basis)
    assert errors_in(script, basis) == []
    assert [problem for problem in warnings_in(script, basis) if problem.place.section == "hints"] == []
    return fill(script, basis)


@pytest.mark.parametrize(
    ("comment", "words"),
    [
        ("Cost of 3 shirts", "Cost of 3 shirts"),
        ("Cost of the shirts: 3 * 12.50 = 38.50", "Cost of the shirts"),
        ("Cost of the shirts (3 x 12.5 = 37.5)", "Cost of the shirts"),
        ("The shirts cost 3 × $12.50 = $36", "The shirts cost"),
        ("Cost of the shirts = 36", "Cost of the shirts"),
        ("Cost of the shirts, which is 36 dollars", "Cost of the shirts"),
        ("The shirts come to $37.50 together", "The shirts come to $[step 2] together"),
        ("The shirts come to 36 together", "Shirt cost"),
        ("The shirts come to thirty-six together", "Shirt cost"),
        ("Cost on day 2", "Cost on day 2"),
        ("Cost per day 9", "Shirt cost"),
        ("Cost for class 36", "Shirt cost"),
        ("The shirts cost Rs36", "Shirt cost"),
        ("Cost = n*p*q**3", "Cost = n × p × q^3"),
        ("Final Answer: what do they cost?", "What do they cost?"),
        ("See [step 9] for the cost", "See for the cost"),
    ],
)
def test_a_number_that_the_model_typed_is_referred_to_its_step_or_taken_out(comment, words):
    program = (
        f"const shirts = 3;\n// {comment}\nconst shirtCost = shirts * 12.5;\nconst answer = shirtCost + 7;"
    )
    assert draft(basis_of(SHIRTS, program)).steps[1].words == words


@pytest.mark.parametrize(
    ("question", "answer", "key", "sentence"),
    [
        (SHIRTS, "44.5", "", "She pays $44.50."),
        ("How many eggs did Ann's hens lay in May?", "90", "", "Ann's hens laid 90 eggs in May."),
        ("Tom has 9. How many red marbles are left?", "4", "", "There are 4 red marbles left."),
        ("If it rains, how many bags will he need to buy?", "4", "", "He will need to buy 4 bags."),
        ("How many cups does she need to make 4 cakes?", "8", "", "She needs 8 cups to make 4 cakes."),
        ("How many boxes does he carry?", "1", "", "The number of boxes is 1."),
        ("How many did she start with?", "8", "", "The answer is 8."),
        ("Find the area of the field.", "84", "84 m²", "The area of the field is 84 m²."),
        ("What is the distance?", "500", "0.5 km", "The distance is 500."),
        ("What is 6 times 7?", "42", "", "6 times 7 is 42."),
        ("A rope of 9 m is cut. How long is each piece?", "3", "", "The answer is 3 m."),
        ("It takes 2 hours and 5 minutes. How long is that?", "125", "", "The answer is 125."),
        ("What percentage of 40 is 10?", "25", "", "The answer is 25%."),
        ("A pen costs £3. What is the total cost?", "12", "", "The total cost is £12."),
        ("Find the mass in kg, to 2 d.p.", "10 / 3", "", "The mass is 3.33 kg, to 2 decimal places."),
        ("Find the sine.", "Math.sin(2)", "", "The sine is about 0.90929742…."),
        ("Solve x^2 = 9.", 'solve("x^2 = 9")', "", r"The solutions are \(x = -3 \text{ or } x = 3\)."),
        ("How many tennis balls were lost?", "4", "", "4 tennis balls were lost."),
        ("How many tennis balls went missing?", "4", "", "The answer is 4 tennis balls."),
        ("A card is 14 cm by 9 cm. Work out its area.", "126", "", "Its area is 126 cm²."),
        ("A card is 2 m by 9 cm. Work out its area.", "1800", "", "Its area is 1800."),
        ("A field is 200 m by 900 m. Find its area in hectares.", "18", "", "Its area in hectares is 18."),
        ("A cube has 3 feet sides. Find the volume.", "27", "", "The volume is 27 cubic feet."),
        ("It goes 180 km in 2.5 hours. What is its speed?", "72", "", "Its speed is 72 km per hour."),
        ("It goes 18 km in 15 minutes. What is its speed?", "72", "", "Its speed is 72."),
        ("Two are 48° and 67°. Find the third angle.", "65", "", "The third angle is 65°."),
        ("It was 4°C and rose by 3°C. What is the temperature?", "7", "", "The temperature is 7°C."),
        (
            "A cake takes 30 ounces of sugar. How much sugar does he use?",
            "60",
            "",
            "He uses 60 ounces of sugar.",
        ),
        ("Find the time in the two days in minutes.", "720", "", "The time in the two days is 720 minutes."),
        ("Wie viele Äpfel bleiben?", "4", "4 Äpfel", "The answer is 4 Äpfel."),
        ("A firm has $1,200. How much money is left?", "123456", "", "There is $123,456 left."),
    ],
)
def test_the_final_sentence_answers_the_question_with_its_unit(question, answer, key, sentence):
    assert worked(question, f"const answer = {answer};", key).conclusion == sentence


def test_hints_lead_to_the_last_calculation_without_its_result():
    program = """const shirts = 3, price = 12.5, hat = 7;
    // Cost of the shirts
    const cost = shirts * price;
    // What she pays
    const total = cost + hat;
    const answer = total;"""
    solution = worked(SHIRTS, program)
    assert [step.value.text for step in solution.steps] == ["3", "12.5", "7", "37.5", "44.5"]
    assert solution.hints[1] == "Start by working out the cost of the shirts. You need to multiply."
    assert "[37.5](#step-4)" in solution.cited_hints[2]
    assert solution.hints[3] == r"You are nearly there. Work out \(37.5 + 7\)."


@pytest.mark.parametrize(
    ("program", "answer"),
    [
        ("const a = 9 * 2, b = 7 * 2; const answer = Math.max(a, b);", "18"),
        ("const a = 9 * 2; const answer = a + 0;", "18"),
        ("const a = 200 / 7; const answer = Math.round(a * 100) / 100;", "28.57"),
    ],
)
def test_no_hint_shows_a_step_that_already_has_the_answer(program, answer):
    assert answer not in " ".join(worked("Use 9, 7, 2 and 200.", program).hints)


def test_no_hint_shows_the_share_that_a_percentage_is():
    program = "const left = 40 - 30;\nconst share = left / 40;\nconst answer = share * 100;"
    hints = " ".join(worked("Of 40 pupils, 30 go. What percentage stay?", program).hints)
    assert ("10" in hints, "0.25" in hints, "frac" in hints) == (True, False, False)


def test_a_long_program_gets_a_short_ladder():
    lines = [f"const {'v' * (n + 1)} = {'v' * n or 5} + 5;" for n in range(60)]
    solution = worked("Add 5 again and again.", "\n".join([*lines, f"const answer = {'v' * 60};"]))
    assert (len(solution.steps), len(solution.hints)) == (60, 5)


def test_a_loop_is_told_in_words_and_a_function_is_no_step():
    program = """function square(n) { return n * n; }
    let total = 0;
    for (let n = 1; n <= 12; n++) {
      // Add the next square
      total += square(n);
    }
    const answer = total;"""
    solution = worked("Find the sum of the first 12 squares.", program)
    assert [step.words for step in solution.steps] == [
        "Total",
        "Total, after repeating this: add the next square",
    ]
    assert "table" in solution.hints[-1]


def test_algebra_gets_hints_about_its_method():
    hints = worked("Solve x² − 7x + 12 = 0.", 'const answer = solve("x^2 - 7*x + 12 = 0");').hints
    assert len(hints) == 3
    assert "factorise" in hints[1]


def test_an_equation_in_a_hint_is_not_taken_for_its_solution():
    solution = worked("Two lines meet. Where?", 'const answer = solve(["3*x + 2*y = 16", "5*x - y = 5"]);')
    assert "= 16" in solution.hints[-1]


def test_a_division_that_does_not_cancel_still_gets_its_hint():
    program = "const fund = 1000, people = 7;\nconst answer = fund / people;"
    assert "You need to divide." in worked("Share 1000 among 7, to 2 d.p.", program).hints


def test_rounding_is_a_step_and_a_decimal_comma_is_kept_throughout():
    basis = basis_of("Teile 2,5 durch 3.", "const answer = 2.5 / 3;", decimal_comma=True, decimal_places=3)
    solution = fill(draft(basis), basis)
    assert solution.steps[0].working == r"\frac{2{,}5}{3}"
    assert (solution.steps[1].words, solution.steps[1].value.text) == ("Round to 3 decimal places", "0,833")
    assert (key_of(basis), solution.cited_conclusion[:31]) == ("0,833", "The answer is [0,833](#step-2),")


@pytest.mark.parametrize(
    ("typed", "filled"),
    [
        ("$[step 1]^2$ and $[step 2]$", r"$\left(-3\right)^2$ and ${\frac{1}{3}}$"),
        ("5 - [step 1]", "5 - (−3)"),
        ("From $[step 3] to $[step 1].", "From $2.50 to −$3."),
        ("[ Step 2 ] and [step 9]", r"\(\frac{1}{3}\) and [step 9]"),
    ],
)
def test_a_value_keeps_its_meaning_where_it_is_inserted(typed, filled):
    basis = basis_of("?", "const a = -3, b = 1 / 3, answer = 2.5;")
    assert fill(Script(draft(basis).steps, typed), basis).conclusion == filled


@pytest.mark.parametrize(
    ("question", "formula", "key", "shown", "last_words"),
    [
        ("Work out 3/4 + 2/5.", "3/4 + 2/5", "1 3/20", "1 3/20", "The answer"),
        ("Work out 3/4 + 2/5.", "3/4 + 2/5", "23/20", "23/20", "The answer"),
        ("Work out 3/4 + 2/5.", "3/4 + 2/5", "1.15", "1.15", "The answer"),
        ("Work out 1/4 - 5/3. Give it as a mixed number.", "1/4 - 5/3", "", "-1 5/12", "The answer"),
        ("Write 0.35 as a fraction.", "0.35", "", "7/20", "Write it as a fraction"),
        ("Ann sold 40 out of 160. What percentage?", "40 / 160", "25%", "25", "Write it as a percentage"),
        ("Write 0.00045 in standard form.", "0.00045", "", "4.5 × 10^-4", "Write it in standard form"),
        ("Work out 3000 × 200.", "3000 * 200", "6 x 10^5", "6 × 10^5", "The answer"),
    ],
)
def test_the_answer_is_written_as_the_key_or_the_question_has_it(question, formula, key, shown, last_words):
    basis = basis_of(question, f"const answer = {formula};", key)
    solution = worked(question, basis.program, key)
    last = solution.steps[-1]
    assert (solution.answer.text, last.value.text, last.words) == (shown, shown, last_words)
    assert solution.answer.latex + "%" * ("%" in key) in solution.conclusion
    assert (key_of(basis), warnings_in(draft(basis), basis)) == (key or shown, [])


@pytest.mark.parametrize(
    ("comment", "hint"),
    [
        ("Calculate the total cost", "You are looking for the total cost."),
        ("Cost = price * shirts", "You are looking for the cost."),
        ("Sale price", "You are looking for the sale price."),
        ("Multiply price", "This is what you need: Multiply price."),
    ],
)
def test_a_hint_names_what_its_step_finds(comment, hint):
    assert worked(SHIRTS, f"// {comment}\nconst answer = 3 * 12.5;").hints[1].startswith(hint)


def test_a_hint_does_not_call_a_fraction_a_division():
    assert worked("Add 3/4 and 2/5.", "const answer = 3/4 + 2/5;").hints[1] == "You need to add."
