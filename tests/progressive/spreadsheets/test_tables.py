import io
from datetime import date, datetime, time

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from progressive.limits import CELL_CHARS, TABLE_COLUMNS, TABLE_ROWS
from progressive.spreadsheets import BadTable, Kind, Table, read_table, read_table_file

SHOP = (("Item", "Price"), ("Café", "1.5"), ("Pad", "1200"))


@pytest.mark.parametrize(
    "text",
    [
        "Item,Price\nCafé,1.5\nPad,1200",
        "Item, Price,,\r\nCafé, 1.5,,\r\nPad, 1200,,\r\n,,,\r\n",
        'Item,Price\n"Café","1.5"\nPad,"1,200"',
        "Item\tPrice\nCafé\t1.5\nPad\t1,200\n",
        "Item;Price\nCafé;1,5\nPad;1.200",
        "sep=;\nItem;Price\nCafé;1,5\nPad;1 200",
        "| Item | Price |\n| --- | ---: |\n| Café | 1.5 |\n| Pad | 1200 |",
        "Item   Price\nCafé   1.5\nPad    1200",
    ],
)
def test_a_table_reads_the_same_however_it_is_laid_out(text):
    assert read_table(text).rows == SHOP


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_file_reads_the_same_in_any_encoding(encoding):
    assert read_table_file("Item,Price\nCafé,1.5\nPad,1200".encode(encoding)).rows == SHOP


def test_the_first_line_is_row_1_even_if_it_is_empty_or_a_title():
    table = read_table("\nSales\n\nPen,3\nPad,4")
    assert [(cell.address, cell.value) for cell in table.cells[4]] == [("A5", "Pad"), ("B5", 4)]


@pytest.mark.parametrize(
    ("typed", "kind", "value"),
    [
        ("$1,250.50", Kind.NUMBER, 1250.5),
        ("(12.50)", Kind.NUMBER, -12.5),
        ("−3", Kind.NUMBER, -3),
        ("7.5 %", Kind.NUMBER, 0.075),
        ("4,50 €", Kind.NUMBER, 4.5),
        ("1.5e3", Kind.NUMBER, 1500),
        ("2024-03-01", Kind.DATE, 45352),
        ("1 March 2024", Kind.DATE, 45352),
        ("13/03/2024", Kind.DATE, 45364),
        ("03/13/24", Kind.DATE, 45364),
        ("6:00 PM", Kind.TIME, 0.75),
        ("true", Kind.BOOLEAN, True),
        ("007", Kind.TEXT, "007"),
        ("3/4", Kind.TEXT, "3/4"),
        ("'12", Kind.TEXT, "12"),
        ("=SUM(A1:A2)", Kind.TEXT, "=SUM(A1:A2)"),
    ],
)
def test_a_cell_means_what_its_author_meant(typed, kind, value):
    cell = read_table(f"x\t{typed}").cells[0][1]
    assert (cell.kind, cell.value) == (kind, value)


def test_a_date_that_reads_two_ways_is_refused_unless_something_settles_it():
    with pytest.raises(BadTable, match=r"B1 holds 01/02/2024.*2024-02-01 or 2024-01-02"):
        read_table("a,01/02/2024")
    assert read_table("a,01/02/2024", day_first=False).rows[0][1] == "2024-01-02"
    assert read_table("a,01/02/2024\nb,25/02/2024").rows[0][1] == "2024-02-01"


def test_a_number_that_reads_two_ways_is_refused_unless_something_settles_it():
    with pytest.raises(BadTable, match=r"B1 holds 1\.234"):
        read_table("a;1.234")
    assert read_table("a;1.234", decimal_comma=True).rows[0][1] == "1234"


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "holds no table"),
        (b'a,"b\nc,d\n', "never closed"),
        (b"%PDF-1.7\nstream", "not a CSV or XLSX"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\1", "not a CSV or XLSX"),
        (b"PK\x03\x04broken", "damaged"),
        (b"\xd0\xcf\x11\xe0rest", "old Excel"),
        (b"1\n" * (TABLE_ROWS + 1), "2,000 rows"),
        (b"1," * (TABLE_COLUMNS + 1), "52 columns"),
        (b"x" * (CELL_CHARS + 1), "Cell A1 has 1,001"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_table_is_refused_with_the_reason(data, words):
    with pytest.raises(BadTable, match=words):
        read_table_file(data)


def test_a_workbook_keeps_its_places_kinds_and_formats():
    book = openpyxl.Workbook()
    book.active.sheet_state = "hidden"
    book.active["A1"] = "not this sheet"
    sheet = book.create_sheet()
    for column, value in enumerate(
        [0.075, 4.5, date(2024, 3, 1), datetime(2024, 3, 1, 9, 30), time(9, 30), True, "12"], 2
    ):
        sheet.cell(2, column, value)
    sheet["B2"].number_format, sheet["C2"].number_format = "0%", '"£"0.00'
    book.save(file := io.BytesIO())
    row = ("", "7.5%", "£4.50", "2024-03-01", "2024-03-01 09:30", "9:30", "TRUE", "'12")
    assert read_table_file(file.getvalue()).rows == (("",) * 8, row)


def test_a_workbooks_formula_gives_its_saved_value_and_is_refused_without_one():
    def workbook(*value):
        with xlsxwriter.Workbook(file := io.BytesIO()) as book:
            book.add_worksheet().write_formula("A1", "=6*7", None, *value)
        return file.getvalue()

    assert read_table_file(workbook(42)).rows == (("42",),)
    with pytest.raises(BadTable, match="A1 has a formula with no value"):
        read_table_file(workbook())


CELLS = st.sampled_from(
    ["", "Pen", "a, b", "a;b", 'say "hi"', "1.5", "-1200", "20%", "2024-03-01", "'12", "TRUE"]
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.lists(CELLS, max_size=3), max_size=4), st.booleans())
def test_a_table_written_for_editing_reads_back_equal(rows, decimal_comma):
    table = Table.of(rows)
    assert read_table(table.as_text(decimal_comma=decimal_comma), decimal_comma=decimal_comma) == table
