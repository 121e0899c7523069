import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notebooks_app.formats.keys import respell
from notebooks_app.refusal import Refusal
from progressive import limits
from progressive.marking import MarkingSettings, Verdict, mark, read_answer
from progressive.marking.keys import _PLAIN, Key, find_problems, unreadable_keys
from tests.teachers_files import pairs, picture, read, workbook, worksheet, zipped

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)
SHEET = "application/vnd.oasis.opendocument.spreadsheet"
LAUGHS = '<?xml version="1.0"?><!DOCTYPE quiz [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><quiz>&b;</quiz>'


def ods(rows):
    return zipped(
        {
            "mimetype": SHEET,
            "content.xml": f"<a><body><spreadsheet><table>{rows}</table></spreadsheet></body></a>",
        }
    )


def unpacks_past_the_limit():
    with (
        zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("big", "w") as member,
    ):
        for _ in range(limits.UNPACKED_BYTES // 2**20 + 1):
            member.write(bytes(2**20))
    return file.getvalue()


FILES = {
    "empty": lambda: b"\xef\xbb\xbf\r\n",
    "larger than 20 MB": lambda: bytes(limits.UPLOAD_BYTES + 1),
    "200 MB unpacked": unpacks_past_the_limit,
    "more than 20,000": lambda: "Question,Answer\n" + "Halve 8.,4\n" * 50_000,
    "20,000 questions": lambda: ods(
        '<table-row number-rows-repeated="999999999"><c><p>Why?</p></c></table-row>'
    ),
    "XML entities": lambda: LAUGHS,
    "old Office file": lambda: OLE,
    "password": lambda: OLE + "EncryptedPackage".encode("utf-16-le"),
    "protected": lambda: zipped({"mimetype": SHEET, "META-INF/manifest.xml": "<encryption-data/>"}),
    "PDF": lambda: b"%PDF-1.7\n1. Halve 8.",
    "save it as .docx": lambda: rb"{\rtf1 1. Halve 8.}",
    "damaged": lambda: worksheet()[:5000],
    "broken at line 2": lambda: "<quiz>\n<question></quiz>",
    "not Moodle XML": lambda: "<html><body>1. Halve 8.</body></html>",
    "cannot be imported": picture,
    "kind of file": lambda: zipped({"notes.txt": "1. Halve 8."}),
}


@pytest.mark.parametrize("words", FILES)
def test_file_that_cannot_be_read_is_refused_with_the_cause(words):
    with pytest.raises(Refusal, match=words):
        read(FILES[words](), "questions.csv")


def test_empty_rows_of_a_sheet_cost_nothing():
    empty = '<table-row number-rows-repeated="999999"><c number-columns-repeated="16384"/></table-row>'
    reading = read(ods(f"{empty}<table-row><c><p>Halve 8.</p></c><c><p>4</p></c></table-row>"))
    assert [item.where for item in reading.items] == ["Row 1000000"]


def test_question_past_the_limit_is_skipped_and_the_rest_are_read():
    reading = read(workbook({"A": [("Question", "Answer"), ("x" * 10_001, 1), ("Halve 8.", 4)]}))
    assert pairs(reading) == [("Halve 8.", "4")]
    assert "limit is 10,000" in reading.skipped[0].reason


def test_json_lines_keep_every_digit_and_report_bad_lines():
    reading = read(
        '{"Question": "Find 2^70.", "Answer": 1180591620717411303424, "topic": ["powers"], "level": 3}\n\n'
        '{"problem": "Halve 9.", "solution": "Divide.", "answer": "9 / 2\\n#### 4.50"}\n'
        '{"question": "Cut off\n[1]\n{"answer": 3}\n',
        "set.jsonl",
    )
    assert pairs(reading) == [("Find 2^70.", "1180591620717411303424"), ("Halve 9.", "4.50")]
    assert [each.where for each in reading.skipped] == ["Line 4", "Line 5", "Line 6"]
    assert (reading.items[0].draft.tags, "level, solution" in reading.notes[0]) == (("powers",), True)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.from_regex(_PLAIN, fullmatch=True), st.booleans(), st.booleans())
def test_plain_key_that_skips_the_worker_is_one_that_it_reads(text, comma, has_unit):
    key = Key(text, comma and "." not in text, has_unit)
    assert unreadable_keys([key]) == find_problems([key])


def test_keys_checked_together_read_as_they_do_alone():
    texts = ["12", "-0", "3/4", "3 +", "x = 2 or x = 3", "1,2,", "(" * 60, "9" * 1001, "isosceles", "2 @ 3"]
    alone = {Key(text): problem for text in texts if (problem := read_answer(text).problem)}
    assert unreadable_keys(map(Key, texts)) == alone != {}


@pytest.mark.parametrize(
    ("point", "comma"),
    [("3.5 cm", "3,5 cm"), ("1.250", "1,250"), ("(1.5, 2)", "(1,5; 2)"), ("2, -7", "2; -7")],
)
def test_key_keeps_its_value_when_its_decimal_mark_changes(point, comma):
    assert (respell(point, comma=True), respell(comma, comma=False)) == (comma, point)
    assert mark(comma, comma, MarkingSettings(decimal_comma=True)).verdict is Verdict.CORRECT


def test_thousands_are_not_turned_into_decimals():
    assert (respell("1,250.5", comma=True), respell("1.250,5", comma=False)) == ("1250,5", "1250.5")


def test_list_with_no_spaces_is_not_turned_into_a_decimal():
    assert respell("1,2,3,6", comma=False) == "1,2,3,6"


@pytest.mark.parametrize(
    ("fields", "key"),
    [
        (r'"solution": "We get $\\boxed{\\frac{1}{2}}$."', r"\frac{1}{2}"),
        (r'"answer": "Divide.\n####0.5"', "0.5"),
        ('"answer": "", "key": 0.5', "0.5"),
        ('"answer": NaN', ""),
    ],
)
@pytest.mark.parametrize("around", ["%s", '{"title": "Halves", "items": [%s]}', "[\n%s,\n]"])
def test_json_gives_its_key_or_a_warning(around, fields, key):
    reading = read(around % f'{{"question": "Halve 1.",\n{fields}}}', "set.json")
    assert (pairs(reading), bool(reading.items[0].warnings)) == ([("Halve 1.", key)], not key)


def test_gift_needs_no_space_before_its_answer():
    assert pairs(read("Halve 8{#4}\n\nHalve 6{=3}", "quiz.txt")) == [("Halve 8", "4"), ("Halve 6", "3")]
