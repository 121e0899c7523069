"""Each command as a process of its own."""

import json

import openpyxl
import pytest

pytestmark = pytest.mark.slow

ROWS = [["Pupil", "Mark"], ["Amir", 62], ["Bea", 48], ["Cleo", 75]]
CSV = "\n".join(f"{name},{mark}" for name, mark in ROWS)


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "marks.csv").write_text(CSV)
    return path


def test_evaluate_only_evaluates(installation, provider, table, tmp_path):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(workbook := tmp_path / "marks.xlsx")
    done = installation.json("formula", "--evaluate", "=round(b2/4;0)", "--table", workbook)
    assert done == [{"value": "16", "error": None}]
    (failed,) = installation.json("formula", "--evaluate", "=B2/C2", "--table", table, status=1)
    assert (failed["value"], failed["error"][:7]) == (None, "#DIV/0!")
    words = installation.run(
        "formula", "--evaluate", "=B4", "--table", table, "--expect", "=MAX(B2:B4)"
    ).stdout
    assert "=B4 gives 75\nThe result is right for this table, but" in words
    assert provider.requests == []


def test_formula_solves_and_stores_its_run(installation, provider, table):
    provider.script("=B4", "=LARGE(B2:B4,1)")
    (result,) = installation.json("formula", "The top mark?", "--table", table, "--expect", "=max(b2:b4)")
    assert [result[name] for name in ("status", "answer", "program", "h")] == [
        "solved",
        "75",
        "=LARGE(B2:B4,1)",
        2,
    ]
    assert [row["program"] for row in installation.json("export-training", "--format", "failures")] == ["=B4"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "either a question or --evaluate"),
        (["--evaluate", "=1", "--table", "missing.csv"], "Cannot read missing.csv"),
        (["Why?", "--expect", "=SUM("], "reference formula cannot judge"),
    ],
)
def test_bad_input_gets_one_line(installation, arguments, words):
    done = installation.run("formula", *arguments)
    assert (done.returncode > 0, done.stdout, done.stderr.count("\n")) == (True, "", 1)
    assert words in done.stderr


def test_evaluate_reports_how_formulas_are_written_and_what_they_give(
    installation, provider, table, tmp_path
):
    rows = [
        {"question": "Total?", "formula": "=SUM(B2:B4)", "table": ROWS},
        {"question": "Top?", "formula": "=MAX(B2:B4)", "table": CSV, "candidates": ["=LARGE(B2:B4,1)"]},
        {"question": "Top?", "formula": "=MAX(B2:B4)", "table": table.name, "candidates": ["=B4"]},
        {"question": "Mean?", "formula": "=AVERAGE(<range1>)"},
        {"question": "Total?", "formula": "=SUM(A1:A9)", "candidates": ["=SUM(C1:C2)"]},
        {"question": "Total?", "formula": "=SUM(A1:A9)", "candidates": ["=SUM(A1:A9"]},
    ]
    (file := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    provider.script("=sum(b2:b4)", "=AVERAGE(A1:A9)")
    (report,) = installation.json("evaluate", file)
    expected = {"total": 6, "correct": 3, "executed": 3, "execution_accuracy": 2 / 3}
    expected |= {"exact_match": 2 / 6, "edit_distance": (3 + 3 + 1 + 1) / 6, "malformed": 1 / 6}
    assert {name: report[name] for name in expected} == pytest.approx(expected)
    assert len(provider.requests) == 2
