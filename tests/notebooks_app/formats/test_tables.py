import csv
import io
import zipfile

import pytest
from python_calamine import CalamineWorkbook

from notebooks_app.formats.tables import csv_bytes, unguarded, xlsx_bytes
from notebooks_app.refusal import Refusal

AWKWARD = [
    "=1+1",
    "+x",
    "-3/4",
    "@a",
    " =2",
    "'=3",
    "'tis",
    "3/4",
    "12345678901234567890",
    "<r>a<b</r>",
    "é\n√",
]


def read_csv(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_csv_guards_what_could_be_a_formula_but_not_a_plain_number():
    rows = read_csv(csv_bytes([["=1+1", "-3/4", "@a", "\t+x", "-3", "-2,5", -4, None]]))
    assert rows == [["'=1+1", "'-3/4", "'@a", "'\t+x", "-3", "-2,5", "-4", ""]]


def test_the_guard_can_be_taken_off_again():
    assert [unguarded(cell) for cell in read_csv(csv_bytes([AWKWARD]))[0]] == AWKWARD


def test_xlsx_keeps_text_as_text_and_numbers_as_numbers():
    data = xlsx_bytes({"Marks": [AWKWARD, [*AWKWARD[1:], 7]]})
    sheet = CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_name("Marks")
    assert sheet.to_python() == [AWKWARD, [*AWKWARD[1:], 7]]
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")


def test_any_name_makes_a_sheet():
    data = xlsx_bytes({"7/8: a": [["x"]], "7 8  A": [["x"]], "'" * 40: [["x"]]})
    assert CalamineWorkbook.from_filelike(io.BytesIO(data)).sheet_names == ["7 8  a", "Sheet2", "Sheet3"]


def test_text_too_long_for_a_cell_is_refused_rather_than_cut():
    with pytest.raises(Refusal, match="Row 2"):
        xlsx_bytes({"Long": [["Text"], ["x" * 40_000]]})
