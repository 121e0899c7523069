"""Each command as a process of its own."""

import json
import math
from fractions import Fraction
from pathlib import Path

import pytest

from tests.provider import Refuse
from tests.server import fence

pytestmark = pytest.mark.slow

CASES = Path(__file__).parents[2] / "cases"
QUESTION = "What is 6 times 7?"
RIGHT, WRONG, BROKEN = "const answer = 6 * 7;", "const answer = 6 + 7;", "const answer = six * 7;"


@pytest.fixture
def file(tmp_path):
    def write(*rows, encoding="utf-8"):
        path = tmp_path / "rows.jsonl"
        path.write_text(
            "".join(f"{r if isinstance(r, str) else json.dumps(r)}\n" for r in rows), encoding=encoding
        )
        return path

    return write


def test_solve_scores_and_stores_its_run(installation, provider):
    provider.script(fence(BROKEN), fence(WRONG), fence(RIGHT))
    (result,) = installation.json("solve", QUESTION, "--expect", "42")
    scores = {"prog": pytest.approx(math.exp(-2)), "vprog": pytest.approx(math.exp(-1))}
    assert result == {"status": "solved", "answer": "42", "program": RIGHT, "r": 2, "h": 2, **scores}
    rows = installation.json("export-training", "--format", "failures")
    assert [(row["question"], row["program"]) for row in rows] == [(QUESTION, BROKEN), (QUESTION, WRONG)]


@pytest.mark.parametrize(
    ("reply", "status", "code", "prog"),
    [(RIGHT, "unjudged", 0, None), (BROKEN, "failed", 1, 0), (Refuse(401), "paused", 1, None)],
)
def test_solve_exits_by_its_status(installation, provider, reply, status, code, prog):
    provider.script(reply)
    (result,) = installation.json("solve", QUESTION, "-R", 1, status=code)
    assert (result["status"], result["prog"], len(provider.requests)) == (status, prog, 1)


def test_execute_gives_a_line_for_each_case(installation):
    cases = [json.loads(line) for line in (CASES / "programs.jsonl").read_text().splitlines()]
    results = installation.json("execute", "--cases", CASES / "programs.jsonl")
    for case, result in zip(cases, results, strict=True):
        if case.get("error"):
            assert (result["answer"], bool(result["error"])) == (None, True), case
        else:
            assert (Fraction(result["answer"]), result["exact"]) == (Fraction(case["answer"]), True), case


def test_execute_shows_steps_and_fails_on_an_error(installation, file):
    shown = installation.run("execute", file("// A third", "const a = 1 / 3;", encoding="utf-16")).stdout
    assert "1. A third: 1/3" in shown
    (result,) = installation.json("execute", file("const a = 1;", "a.b.c;"), status=1)
    assert result["error"].startswith("Line 2:")


def test_mark_takes_negative_answers_settings_and_cases(installation, file):
    assert installation.json("mark", "-3/4", "-0.75")[0]["verdict"] == "correct"
    assert "lowest terms" in installation.run("mark", "3/4", "6/8", "--form", "lowest_terms").stdout
    cases = file({"expected": 5, "given": "6"}, {"expected": "5", "given": "5 +"})
    assert [row["verdict"] for row in installation.json("mark", "--cases", cases)] == [
        "incorrect",
        "unreadable",
    ]


def test_evaluate_reports_the_key_as_judge_apart(installation, provider, file):
    rows = file(*[{"question": QUESTION, "answer": "42"}] * 3)
    provider.script(fence(WRONG), fence(RIGHT))
    (report,) = installation.json("evaluate", rows, "--limit", 2)
    expected = {
        "total": 2,
        "correct": 1,
        "accuracy": 0.5,
        "mean_prog": None,
        "mean_vprog": 1,
        "judge": "none",
    }
    assert {name: report[name] for name in expected} == expected
    provider.script(fence(WRONG), fence(RIGHT), fence(RIGHT))
    (report,) = installation.json("evaluate", rows, "--limit", 2, "--judge", "key")
    assert (report["correct"], report["mean_prog"]) == (2, pytest.approx((math.exp(-1) + 1) / 2))


def test_evaluate_never_asks_the_model_about_candidates(installation, provider, file):
    big = '{"Question": "2 to the 70?", "Answer": 1180591620717411303424, "candidates": ["2 ** 70"]}'
    rows = file(
        big,
        "",
        {"question": QUESTION, "answer": "#### 42", "candidates": [BROKEN, RIGHT]},
        encoding="utf-8-sig",
    )
    (report,) = installation.json("evaluate", rows, "--judge", "key")
    assert (report["total"], report["correct"], provider.paths) == (2, 1, [])


def test_direct_answers_are_read_from_prose(installation, provider, file):
    provider.script("6 × 7 = 42. The answer is 42.", "The answer is 41.")
    (report,) = installation.json("evaluate", file(*[{"question": QUESTION, "answer": "42"}] * 2), "--direct")
    assert (report["correct"], report["mean_vprog"]) == (1, None)
    assert "javascript" not in str(provider.requests).lower()


def test_outage_is_not_counted_as_a_wrong_answer(installation, provider, file):
    provider.script(fence(RIGHT), Refuse(401))
    done = installation.run("evaluate", file(*[{"question": QUESTION, "answer": "42"}] * 2), "--json")
    assert (done.returncode, done.stdout) == (1, "")
    assert "Stopped after 1 of 2" in done.stderr


def test_doctor_names_what_is_wrong(installation, provider):
    provider.script("Hello.", Refuse(401))
    assert installation.json("doctor")[0]["ok"]
    (report,) = installation.json("doctor", status=1)
    assert [check["name"] for check in report["checks"] if not check["ok"]] == ["model"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["solve", " "], "empty"),
        (["solve", "x" * 10_001], "limit is 10,000"),
        (["solve", "Why?", "-R", "0"], "-R"),
        (["solve", "Why?", "--expect", "3 +* 4"], "key cannot be read"),
        (["execute"], "either"),
        (["execute", "missing.js"], "Cannot read missing.js"),
        (["evaluate", "rows.jsonl"], "Line 2 of rows.jsonl"),
        (["mark", "--cases", "rows.jsonl"], 'no "expected"'),
        (["export-training", "--format", "failures", "--out", "no/such/folder"], "Cannot write"),
        (["reset-password", "nobody"], "no user nobody"),
        (["mark", "3", "--jsno"], "No such option"),
        (["nonsense"], "No such command"),
    ],
)
def test_bad_input_gets_a_one_line_error(installation, file, arguments, words):
    file({"question": QUESTION, "answer": "42"}, "{oops")
    done = installation.run(*arguments)
    assert (done.returncode > 0, done.stdout, done.stderr.count("\n")) == (True, "", 1)
    assert words in done.stderr


def test_data_folder_is_made_when_the_secret_key_comes_from_a_variable(installation):
    installation.environment["PROGTUTOR_SECRET_KEY"] = "0123456789abcdef" * 4
    done = installation.run("adapters")
    assert done.returncode == 0, done.stderr


def test_unusable_data_folder_gets_a_one_line_error(installation):
    (installation.folder / "data").write_text("a file, not a folder")
    assert installation.run("solve", QUESTION).stderr.startswith("Error: Cannot use the data folder")
