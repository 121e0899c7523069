"""LibreOffice works out each formula too, from nothing but the table."""

import io
import json
from datetime import datetime
from pathlib import Path

import pytest
import xlsxwriter

from progressive.spreadsheets import Kind, evaluate_formula, read_table
from progressive.spreadsheets.table import meaning
from progressive.spreadsheets.values import days_of
from tests.libreoffice import recalculated

CASES = Path(__file__).parents[2] / "cases"
TASKS = [json.loads(line) for line in (CASES / "formulas.jsonl").read_text().splitlines()]
FUNCTIONS = (CASES / "formula-functions.txt").read_text(encoding="utf-8").splitlines()
SHOP = read_table(
    "Item,Qty,Price,Sold,Region\nPen,3,1.50,2024-03-01,North\nPad,10,2.25,2024-04-18,South\n"
    "Ink,0,7.10,2024-05-02,North\nCap,,0.10,2024-01-31,South\nRuler,3,0.95,2024-03-16,North"
)


@pytest.mark.slow
def test_libreoffice_gives_the_same_results(require_program, tmp_path):
    cases = [(read_table(task["table"]), task["formula"]) for task in TASKS] + [
        (SHOP, one) for one in FUNCTIONS
    ]
    with xlsxwriter.Workbook(file := io.BytesIO(), {"use_future_functions": True}) as book:
        for table, formula in cases:
            sheet = book.add_worksheet()
            for cell in (cell for row in table.cells for cell in row):
                sheet.write(cell.address, cell.value)
            sheet.write_formula("J20", formula)
    theirs = recalculated(require_program("soffice"), tmp_path, {"all": (file.getvalue(), {})})["all"]
    ours = [evaluate_formula(formula, table).execution for table, formula in cases]
    assert [one.answer.text for one in ours[: len(TASKS)]] == [task["result"] for task in TASKS]
    assert len(TASKS) == 60
    differences = [
        (formula, execution.error or execution.answer.text, sheet["J20"].value)
        for (_, formula), execution, sheet in zip(cases, ours, theirs.worksheets, strict=True)
        if not (execution.answer and same(execution.answer.text, sheet["J20"].value))
    ]
    assert not differences, "\n".join(map(str, differences))


def same(text, value):
    if isinstance(value, str):
        return text == value
    kind, ours = meaning(text)
    number = days_of(value) if isinstance(value, datetime) else value
    return (kind is Kind.BOOLEAN) == isinstance(value, bool) and ours == pytest.approx(number, rel=1e-9)
