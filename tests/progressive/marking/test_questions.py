import json
from pathlib import Path

import pytest

from progressive.marking import MarkingSettings, propose_rounding


@pytest.mark.parametrize(
    ("question", "places"),
    [
        ("How many dollars does each get, to 7 decimal places?", 7),
        ("Find x (2 d.p.).", 2),
        ("Find x to 1dp", 1),
        ("17.5 / 3 to 2 d.p.", 2),
        ("Work out 22 ÷ 7. Give your answer correct to three decimal places.", 3),
        ("What is the mean? Round to one decimal.", 1),
        ("What is the mean? (Round to 2 decimals.)", 2),
        ("What is the area? Answer to $2$ decimal places.", 2),
        ("Find the interest to the nearest cent.", 2),
        ("Find the cost to the nearest penny.", 2),
        ("Find the cost in pence, to the nearest penny.", 0),
        ("To the nearest tenth, how far is it?", 1),
        ("How far is it, to the nearest tenth of a mile?", 1),
        ("Express your answer as a decimal to the nearest hundredth.", 2),
        ("Round 4.567 to the nearest whole number.", 0),
        ("Round 4,567 to the nearest hundred.", -2),
        ("Round 45,678 to the nearest 1,000.", -3),
        ("Round 45,678 to the nearest ten thousand.", -4),
        ("Find the angle to the nearest degree.", 0),
        ("Find the angle to the nearest 0.1°.", 1),
        ("How much is it, to the nearest $10?", -1),
        ("What is the mean, rounded to the nearest integer?", 0),
        ("A rod is 4.6 m, correct to 1 decimal place. Find a third of it to 3 decimal places.", 3),
        ("Taking π as 3.14 to 2 d.p., find the area to the nearest whole number.", 0),
        ("If the rate is 5%, what is the total to the nearest dollar?", 0),
        ("If the rate is 5% what is the total to the nearest dollar?", 0),
    ],
)
def test_decimal_places_are_proposed(question, places):
    assert propose_rounding(question) == MarkingSettings(decimal_places=places)


@pytest.mark.parametrize(
    "question",
    [
        "Find x to 3 significant figures.",
        "Calculate the volume. Give your answer to 3 s.f.",
        "Find x (3sf)",
        "Write 0.04567 correct to three sig figs.",
        "Solve x^2 = 7, giving your answers to 3 significant digits.",
    ],
)
def test_significant_figures_are_proposed(question):
    assert propose_rounding(question) == MarkingSettings(significant_figures=3)


@pytest.mark.parametrize(
    "question",
    [
        "",
        "What is 3.25 + 4.5?",
        "A rod is 4.6 m long, correct to 1 decimal place. What is its lower bound?",
        "A rod measures 46 cm to the nearest cm. How long are 3 rods?",
        "The crowd was 45,000 to the nearest thousand. Each paid $5. How much was paid?",
        "A number rounded to 2 decimal places is 3.47. Write the error interval.",
        "When rounded to the nearest ten, a number is 70. What is the smallest it can be?",
        "Given that √2 = 1.414 to 3 decimal places, find 10√2.",
        "Use π = 3.14 (2 d.p.) to find the area.",
        "Find the area, taking π as 3.142 to 3 decimal places.",
        "Prices are rounded to the nearest dollar. A pen costs $3. What do 4 cost?",
        "How many significant figures does 0.0450 have?",
        "How many numbers with 2 decimal places lie between 1 and 2?",
        "The nearest town is 5 km away. How far is the round trip?",
        "The nearest one is 5 km away. How far is the round trip?",
        "Round 47 to the nearest 5.",
        "Find the time to the nearest 10 minutes, in hours.",
        "Do not round to 2 decimal places.",
    ],
)
def test_no_rounding_is_proposed_where_none_is_asked_of_the_answer(question):
    assert propose_rounding(question) == MarkingSettings()


def test_the_big_number_questions_ask_for_the_places_of_their_keys():
    path = Path(__file__).parents[2] / "cases" / "big-numbers.jsonl"
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        places = len(row["answer"].partition(".")[2]) if row["topic"] == "quotient" else None
        assert propose_rounding(row["question"]).decimal_places == places
