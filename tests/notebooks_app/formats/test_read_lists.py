import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.teachers_files import pairs, read, warnings

TWO = [("What is 6 × 7?", "42"), ("Halve 9.", "4.5")]


@pytest.mark.parametrize(
    "label",
    [
        "{}. ",
        "{}) ",
        "({}) ",
        "Q{} ",
        "Q{}. ",
        "Q.{} ",
        "Question {}: ",
        "Question {}\n",
        "{}.\t",
        "{}.",
        "**{}.** ",
        "## Question {}\n\n",
        "Problem {} - ",
        "{} ",
        "1.{} ",
        "  {}: ",
        "#{} ",
        "{}\t",
    ],
)
def test_any_usual_numbering_is_read(label):
    text = "\n".join(
        f"{label.format(n)}{question}\nAnswer: {key}" for n, (question, key) in enumerate(TWO, 1)
    )
    reading = read(text)
    assert (pairs(reading), reading.skipped, warnings(reading)) == (TWO, [], [])


@pytest.mark.parametrize(
    "answer",
    [
        "\nAns: {}",
        "\n\n  ANSWER = {}",
        "\n**Answer:** {}",
        "\n**Answer**: {}",
        " Answer: {}",
        " (Answer: {})",
        " [Ans: {}]",
        "\nA: {}",
        "\nAnswer:\n{}",
        "\nKey: {} [2 marks]",
        "\nAns. {}",
        "\nSolution: {}",
        "\nAnswer: ________\nAnswer: {}",
        "\t{}",
    ],
)
def test_answer_beside_its_question_is_the_key(answer):
    text = "\n".join(f"{n}. {question}{answer.format(key)}" for n, (question, key) in enumerate(TWO, 1))
    assert pairs(read(text)) == TWO


@pytest.mark.parametrize(
    "key",
    [
        "Answers\n1. 42\n2. 4.5",
        "ANSWER KEY:\n\n2) 4.5\n1) 42",
        "Answers: 1. 42  2. 4.5",
        "## Mark scheme\nQ1 42\nQ2 4.5",
        "Key\n1) 42, 2) 4.5",
        "--- Answers ---\n1 42\n2 4.5",
        "Answers\n42\n4.5",
        "\n1. 42\n2. 4.5",
        "Answers\n3. 42\n4. 4.5",
        "Year 7 quiz – answers\n1.\t42\t2.\t4.5",
        "Solutions\n1. Answer: 42\n2. Answer: 4.5",
        "Answers (teacher only)\nA1. 42\nA2. 4.5",
    ],
)
def test_key_at_the_end_is_matched_by_number(key):
    reading = read(f"Year 7 quiz\nName: ______\n\n1. What is 6 × 7?\n2. Halve 9.\n\n{key}\n")
    assert (pairs(reading), reading.skipped, reading.title) == (TWO, [], "Year 7 quiz")
    assert "Name" in reading.notes[1]


@pytest.mark.parametrize(
    "text",
    [
        "1. A box is 2 by 3.\n(a) Area?\nAnswer: 6\n(b) Perimeter?\nAnswer: 10",
        "1. A box is 2 by 3.\n  a) Area?\n  b) Perimeter?\nAnswer: (a) 6 (b) 10",
        "1. A box is 2 by 3.\na. Area?\nb. Perimeter?\nAnswers:\n(a) 6\n(b) 10",
        "1. A box is 2 by 3.\n(a) Area?\n(b) Perimeter?\nAnswer:\n(a) 6\n(b) 10",
        "1. A box is 2 by 3. (a) Area? (b) Perimeter?\nAnswers\n1. (a) 6, (b) 10",
        "1. A box is 2 by 3.\n(a) Area?\n(b) Perimeter?\nAnswers\n1a) 6\n1b) 10",
        "1. A box is 2 by 3.\n1(a) Area?\n1(b) Perimeter?\nAnswers\n1(a) 6\n1(b) 10",
        "1. A box is 2 by 3.\n(a) Area?\n(b) Perimeter?\nAnswers\n1. a. 6\n   b. 10",
        "1. A box is 2 by 3.\n(a) Area?\n(b) Perimeter?\nAnswers\n1a 6\n1b 10",
        "1. A box is 2 by 3.\n(a) Area? Answer: 6 (b) Perimeter? Answer: 10",
    ],
)
def test_each_part_gets_its_own_key(text):
    found = [(item.draft.stem, item.draft.part, item.draft.text, item.draft.key) for item in read(text).items]
    assert found == [("A box is 2 by 3.", "a", "Area?", "6"), ("A box is 2 by 3.", "b", "Perimeter?", "10")]


@pytest.mark.parametrize(
    "question",
    [
        "A jug holds\n2.5 litres.\n\nHow many millilitres is that?",
        "A tree was planted in the spring of\n1998. How old was it in 2020?",
        "If f(a) = 3 and f(b) = 5, find f(a) + f(b).",
        "Round 2.567 to 1 d.p. Give your answer: no working is needed.",
        "Which is prime?\nA) 4\nB) 5",
        "Which of these is prime?\n(a) 4\n(b) 5",
        "Find the mean.\n| x | f |\n| --- | --- |\n| 1 | 4 |",
        "Find the product, sum, and difference of 8 and 2.",
        "Two lines meet.\nFind the angle between these lines.",
        r"Expand $(x - a)(x - b)$ and then (y - a)(y - b).",
        "Find the median.\n1 | 2 5 7\nKey: 1|2 means 12",
        "A pen costs $5 and a book $10. Find the total.",
    ],
)
def test_what_only_looks_like_a_label_stays_in_the_question(question):
    assert pairs(read(f"1. {question}\n2. Halve 9.")) == [(question, ""), ("Halve 9.", "")]


def test_key_of_a_chart_is_no_answer_key():
    reading = read("1. How many cars are there?\nKey\n● is 4 cars\n2. What is 6 × 7?\nAnswers\n1. 8\n2. 42")
    assert [key for _, key in pairs(reading)] == ["8", "42"]


def test_list_inside_a_question_starts_no_questions():
    reading = read(
        "Question 1\nFollow the steps.\n1. Take 5.\n2. Double it.\nWhat is left?\nQuestion 2\nHalve 9."
    )
    assert [text for text, _ in pairs(reading)] == [
        "Follow the steps.\n1. Take 5.\n2. Double it.\nWhat is left?",
        "Halve 9.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Section A\n1. What is 6 × 7?\nSection B\n1. Halve 9.\nAnswers\nSection A\n1. 42\nSection B\n1. 4.5",
        "Exercise 1\n1. What is 6 × 7?\nAnswers\n1. 42\nExercise 2\n1. Halve 9.\nAnswers\n1. 4.5",
        "1. What is 6 × 7?\n\nMore on fractions\n2. Halve 9.\nAnswers\n1. 42\n2. 4.5",
        "1. What is 6 × 7?\t\t2. Halve 9.\nAnswers\n1. 42\n2. 4.5",
        "1. What is 6 × 7?\nSolution: Add 6 to 36.\nAnswer: 42\n2. Halve 9.\nAnswer: 4.5",
        "Q: What is 6 × 7?\nA: 42\n\nQ: Halve 9.\nA: 4.5",
        "Quiz\nWhat is 6 × 7?\nAnswer: 42\nHalve 9.\nAnswer: 4.5",
        "Quiz: answer key\n\n1. What is 6 × 7?\nAnswer: 42\n2. Halve 9.\nAnswer: 4.5",
        "What is 6 × 7?\t42\nHalve 9.\t4.5",
        "| Question | Answer |\n| --- | --- |\n| What is 6 × 7? | 42 |\n| Halve 9. | 4.5 |",
    ],
)
def test_sections_and_lists_without_numbers_are_read(text):
    assert pairs(read(text)) == TWO


def test_bare_maths_gets_the_instruction_above_it():
    reading = read("Solve:\n1. 2x = 8\nSimplify each of these.\n2. 3a + 4a\n3. Halve 9.")
    assert [text for text, _ in pairs(reading)] == [
        "Solve:\n2x = 8",
        "Simplify each of these.\n3a + 4a",
        "Halve 9.",
    ]


def test_text_for_several_questions_opens_each_of_them():
    shared = "Use this for questions 2 and 3.\n\nA box is 2 by 3."
    reading = read(f"1. Halve 9.\nAnswer: 4.5\n\n{shared}\n\n2. Area?\n3. Perimeter?\n4. Halve 8.")
    texts = ["Halve 9.", f"{shared}\n\nArea?", f"{shared}\n\nPerimeter?", "Halve 8."]
    assert ([text for text, _ in pairs(reading)], warnings(reading)) == (texts, [])


def test_answer_that_fits_no_question_is_reported_with_its_line():
    reading = read("1. Halve 9.\n2.\nAnswers\n1. 4.5\n2. 7\n3. 8")
    assert pairs(reading) == [("Halve 9.", "4.5")]
    assert sorted(each.where for each in reading.skipped) == ["Line 2, question 2", "Line 6"]


def test_one_answer_for_two_parts_is_the_key_of_neither():
    reading = read("1. Take 4.\n(a) Double it.\n(b) Halve it.\nAnswers\n1. 8")
    assert [key for _, key in pairs(reading)] == ["", ""]
    assert "“8” does not say which part" in warnings(reading)[0]


def test_working_below_a_key_is_reported():
    reading = read("1. Halve 9.\nAnswer: 4.5\nDivide 9 by 2.")
    assert pairs(reading) == [("Halve 9.", "4.5")]
    assert "Divide 9 by 2." in warnings(reading)[0]


@pytest.mark.parametrize(
    ("question", "key", "by_hand"),
    [
        ("Prove that √2 is irrational.", "", True),
        ("n is odd. Show that n² is odd.", "", True),
        ("Construct the bisector of AB.", "", True),
        ("Sketch y = x².", "", True),
        ("Draw y = 2x and find its gradient.", "2", False),
        ("The graphs show that sales rose 5%. Find 5% of 80.", "4", False),
        ("Find 5% of 80. Show your working.", "", False),
        ("What is the chance to draw a red ball from 3 red and 2 blue?", "", False),
    ],
)
def test_proofs_and_constructions_are_checked_by_hand(question, key, by_hand):
    assert read(f"1. {question}\nAnswer: {key}").items[0].draft.by_hand is by_hand


def test_model_answer_of_a_proof_is_reported_whole():
    reading = read("1. Prove that 2n + 2 is even.\nAnswer: It is 2(n + 1),\nwhich has the factor 2.")
    assert reading.items[0].draft.key == ""
    assert "It is 2(n + 1),\nwhich has the factor 2." in warnings(reading)[0]


PIECES = [
    "1.",
    "2)",
    "Q3",
    "(a)",
    "b)",
    "(i)",
    "(ii)",
    "Answer:",
    "Answers",
    "Section A",
    "\n",
    "\n",
    "\n\n",
    "\t",
    "7",
    "Find x?",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_no_jumble_of_labels_loses_the_first_question(pieces):
    reading = read("1. What is 6 × 7?\n" + " ".join(pieces))
    assert "What is 6 × 7?" in reading.items[0].draft.whole_text


@pytest.mark.parametrize(
    "text",
    [
        "1. What is 6 × 7?\n2. Halve 9.\n\nAnswer key:\n1 - 42\n2 - 4.5",
        "1. What is 6 × 7?\n2. Halve 9.\n\nAnswers\n1 = 42\n2 → 4.5",
        "1. What is 6 × 7?\nThe answer is 42.\n2. Halve 9.\nAnswer 4.5",
        "1. What is 6 × 7? A: 42\n2. Halve 9. Solution: 4.5",
        "1. What is 6 × 7? -> 42\n2. Halve 9. Answer - 4.5.",
        "1. What is 6 × 7?\n- Answer: 42\n2. Halve 9.\n• Answer: 4.5",
        "1. What is 6 × 7? 2. Halve 9.\nAnswers: 1. 42 2. 4.5",
    ],
)
def test_answer_in_any_usual_wording_leaves_the_question(text):
    reading = read(text)
    assert (pairs(reading), reading.skipped, warnings(reading)) == (TWO, [], [])


@pytest.mark.parametrize(
    ("typed", "kept", "key"),
    [
        ("A: 4\nB: 5\nC: 6\nAnswer: B", "A) 4\nB) 5\nC) 6", "B"),
        ("A: 4  B: 5\nAnswer: B", "A: 4  B: 5", "B"),
        ("A: 4\nB: 5", "A) 4\nB) 5", ""),
        ("A. 4\nB. 5\nAnswer: B. 5", "A. 4\nB. 5", "5"),
        ("a) 4\nb) 5\nc) 6\nAnswer: b) 5", "(a) 4\n(b) 5\n(c) 6", "5"),
        ("(a) 4 (b) 5 (c) 6\nAnswer: 5", "(a) 4\n(b) 5\n(c) 6", "5"),
        ("a) 4\nb) 5\nc) 6", "(a) 4\n(b) 5\n(c) 6", ""),
    ],
)
def test_choices_are_neither_the_key_nor_parts(typed, kept, key):
    reading = read(f"1. What is 2 + 3?\n{typed}\n2. Halve 9.\nA: 4.5")
    assert (pairs(reading), warnings(reading)) == ([(f"What is 2 + 3?\n{kept}", key), TWO[1]], [])


def test_bullets_start_questions_where_there_are_no_numbers():
    reading = read("- What is 6 × 7?\n  Answer: 42\n• Halve 9.\n* Find 10% of 50.")
    assert pairs(reading) == [TWO[0], ("Halve 9.", ""), ("Find 10% of 50.", "")]


@pytest.mark.parametrize(
    "question",
    [
        "Mix it. Solution: 20% of 50 ml is acid. How much?",
        "There are 3 stars.\nKey: 1 star = 2 people\nHow many are there?",
        "Follow this:\n1) add 3\n2) double\nWhat does 5 give?",
    ],
)
def test_words_and_lists_of_a_question_stay_in_it(question):
    reading = read(f"1. {question}\n2. Halve 9.\nAnswers\n1. 16\n2. 4.5")
    assert (pairs(reading), warnings(reading)) == ([(question, "16"), TWO[1]], [])


def test_remark_in_brackets_is_no_part_of_the_key():
    reading = read("1. Halve 9.\nAnswer: 4.5 (divide by two)")
    assert (pairs(reading), "divide by two" in warnings(reading)[0]) == ([TWO[1]], True)
