import io
import subprocess
from datetime import date, time

import pytest

from notebooks_app.refusal import Refusal
from progressive.marking import Form, MarkingSettings, Verdict, mark
from tests.teachers_files import pairs, picture, read, warnings, workbook

ROWS = [("Café au lait costs £3. What do 4 cost?", "£12"), ("Work out 3 × 5², and halve it.", "37.5")]
BODY = "\n".join(f'"{question}",{key}' for question, key in ROWS)
CLEAN = f"Question,Answer\n{BODY}\n"


@pytest.mark.parametrize(
    "data",
    [
        *(
            CLEAN.encode(name)
            for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "cp1252")
        ),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "PROBLEM;key\n" + "\n".join(";".join(row) for row in ROWS),
        "sep=;\nQuestions;Correct answer\n" + "\n".join(";".join(row) for row in ROWS),
        " question_text \tAns.\n" + "\n".join("\t".join(row) for row in ROWS),
        f"Year 8 questions, term 2,\n,\n\nQuestion,Answer\n,\n{BODY}\n,\n\n",
        f"Questions\nQuestion,Answer\n{BODY}",
        f"Starter,Right\n{BODY}",
        f"Question,Solution\n{BODY}",
        BODY,
        f"```csv\n{CLEAN}```",
        f"{CLEAN}Total,49.5",
        CLEAN.replace("?", "?\0"),
        f"Homework 3\n{BODY}",
        "Question,Answer,Text\n" + "\n".join(f'{n},{key},"{text}"' for n, (text, key) in enumerate(ROWS, 1)),
        "\n".join(f"{n};{text};{key}" for n, (text, key) in enumerate(ROWS, 1)),
        CLEAN.replace('\n"Work', '\nQuestion,Answer\n"Work'),
    ],
)
def test_csv_as_people_save_it_reads_as_a_clean_one(data):
    reading = read(data, "questions.csv")
    assert (pairs(reading), reading.skipped, warnings(reading)) == (ROWS, [], [])


@pytest.mark.parametrize("name", ["questions.xlsx", "questions.txt", "questions.xls", "questions"])
def test_content_and_not_the_name_says_what_a_file_is(name):
    assert pairs(read(CLEAN, name)) == ROWS
    assert pairs(read(workbook({"A": [("Question", "Answer"), *ROWS]}), f"{name}.csv")) == ROWS


def test_bad_rows_are_skipped_by_number_and_spoil_no_others():
    reading = read(
        'Question,Answer\n,7\n"Halve 9,4.5\nAdd 1, 2,3\n"Two\nlines?",5\n"Pi" is near?,3\n', "q.csv"
    )
    assert pairs(reading) == [('"Halve 9', "4.5"), ("Two\nlines?", "5"), ('"Pi" is near?', "3")]
    assert [each.where for each in reading.skipped] == ["Row 2", "Row 4"]
    assert "no question" in reading.skipped[0].reason


@pytest.mark.parametrize(
    "key",
    ["04-Mar", "Mar-04", "3-Apr-25", "03/04/2025", "2025-03-04", "04. Mrz", "04.03.2025", "1.23457E+17",
     "123456789012345000", "#DIV/0!", "03:04", "(5)", "3 +* 4", "(1, 2"],
)  # fmt: skip
def test_changed_or_unreadable_key_in_csv_is_flagged_and_not_taken(key):
    reading = read(f'Question,Answer\nHalve it.,"{key}"', "q.csv")
    assert pairs(reading) == [("Halve it.", "")]
    assert key in warnings(reading)[0]


@pytest.mark.parametrize(
    "key",
    ["3/4", "1 1/2", "4 March", "123456789012345678", "1000000000000000000", "6.02e23", "3:4", "15:45", "-5"],
)
def test_sound_key_in_csv_is_kept_as_typed(key):
    assert pairs(read(f"Question,Answer\nHalve it.,{key}", "q.csv")) == [("Halve it.", key)]


def test_apostrophe_that_guards_a_cell_is_taken_off():
    reading = read("Question,Answer\n'=2+3?,'-2x\nFind 20!,'2432902008176640000", "q.csv")
    assert pairs(reading) == [("=2+3?", "-2x"), ("Find 20!", "2432902008176640000")]


CELLS = [
    (42, "42"), (0, "0"), (0.1 + 0.2, "0.3"), (1e-7, "0.0000001"), (123456789012345, "123456789012345"),
    ((0.35, "0%"), "35%"), ((0.125, "0%"), "12.5%"), ((18.5, '"£"#,##0.00'), "£18.50"),
    ((-4, "[$$-409]#,##0.00;[Red]-0"), "-$4.00"), ((9.5, "#,##0.00\\ [$€-407]"), "9.50 €"),
    ((1 / 3, "# ?/?"), "1/3"), ((10 / 3, "0.00"), "3.33"), ((14, '0" cm"'), "14 cm"),
    ((6.02e23, "0.00E+00"), "6.02e23"), ("123456789012345000", "123456789012345000"),
    ((date(2025, 3, 4), "d-mmm"), ""), ((time(3, 4), "h:mm"), ""), (12345678901234567890, ""),
    (10**15 + 1, ""), (123456789.123456789, ""),
]  # fmt: skip


@pytest.mark.parametrize(("cell", "key"), CELLS)
def test_cell_gives_the_key_that_was_meant_or_a_flag(cell, key):
    reading = read(workbook({"A": [("Question", "Answer"), ("Halve it.", cell)]}))
    assert (pairs(reading), len(warnings(reading))) == ([("Halve it.", key)], 0 if key else 1)


def test_formulas_raised_text_images_and_a_far_cell():
    def finish(book):
        sheet = book.worksheets()[0]
        sheet.write_rich_string("A2", "Work out 10", book.add_format({"font_script": 1}), "3", ".")
        sheet.write_formula("B2", "=10^3", None, 1000)
        sheet.write_formula("B3", "=1/0", None, "#DIV/0!")
        sheet.write_formula("B4", "=2+2", None, "")
        sheet.insert_image("C3", "shape.png", {"image_data": io.BytesIO(picture()), "description": "A box"})
        sheet.write("XFD1048576", "stray")

    reading = read(workbook({"A": [("Question", "Answer"), (), ("Area?",), ("2 + 2",)]}, finish))
    assert pairs(reading) == [("Work out 10³.", "1000"), ("Area?", ""), ("2 + 2", "")]
    assert [figure.description for figure in reading.items[1].draft.figures] == ["A box"]
    assert ["error" in warnings(reading)[0], "no value yet" in warnings(reading)[1]] == [True, True]
    assert "Row 1048576" in reading.notes[-1]


def test_every_sheet_with_a_header_is_read_and_the_others_are_reported():
    header = ("Question", "Answer")
    data = workbook(
        {"Read me": [("Set by 8B",)], "A": [header, ROWS[0]], "Empty": [], "B": [header, ROWS[1]]}
    )
    reading = read(data)
    assert pairs(reading) == ROWS
    assert [item.where for item in reading.items] == ["Sheet “A”, row 2", "Sheet “B”, row 2"]
    assert [each.where for each in reading.skipped] == ["Sheet “Read me”"]
    assert pairs(read(data, sheets=((1, False),))) == ROWS[1:]


def test_sheet_of_answers_is_joined_by_number():
    questions = [("No.", "Question"), *((n, text) for n, (text, _) in enumerate(ROWS, 1))]
    reading = read(workbook({"Q": questions, "Key": [("Question", "Answer"), (2, 37.5), (1, "£12"), (3, 9)]}))
    assert (pairs(reading), [each.where for each in reading.skipped]) == (ROWS, ["Sheet “Key”, row 4"])


def test_teacher_can_overrule_the_columns_and_the_header():
    text = "Question,Answer,Revised\nHalve 9.,4,4.5"
    assert pairs(read(text, "q.csv", columns=((0, 1, "none"), (0, 2, "key")))) == [("Halve 9.", "4.5")]
    assert len(read(text, "q.csv", header_rows=((0, 0),)).items) == 2


@pytest.mark.parametrize(
    "text",
    [
        "Number,Part,Opening,Question,Answer\n1,a,Take 4.,Double it.,8\n1,b,Take 4.,Halve it.,2",
        "No,Question,Answer\n1,Take 4.,\n1a,Double it.,8\n1(b),Halve it.,2",
        "Question,Answer\nTake 4. (a) Double it. (b) Halve it.,(a) 8 (b) 2",
    ],
)
def test_parts_in_a_sheet(text):
    found = [
        (item.draft.stem, item.draft.part, item.draft.text, item.draft.key)
        for item in read(text, "q.csv").items
    ]
    assert found == [("Take 4.", "a", "Double it.", "8"), ("Take 4.", "b", "Halve it.", "2")]


def test_marking_columns_are_read_and_solutions_are_reported():
    header = "Q,A,Tags,Other answers,Tolerance,Unit,Decimal places,Form,Round as asked,By hand,Solution"
    reading = read(
        f'{header}\nShow that it fits.,3 cm,"Area, Year 8","30 mm\n0.03 m",2%,cm,1,lowest_terms,no,no,So.\n'
        "Halve 9.,4.5,,(1,roughly,blorps^^,some,pretty,,,",
        "q.csv",
    )
    good, bad = (item.draft for item in reading.items)
    assert good.marking == MarkingSettings(1, None, "2%", "cm", Form.LOWEST_TERMS, ("30 mm", "0.03 m"))
    assert (good.tags, good.rounding_from_text, good.by_hand) == (("area", "year 8"), False, False)
    assert (bad.key, bad.marking, len(warnings(reading))) == ("4.5", MarkingSettings(), 5)
    assert [each.where for each in reading.skipped] == ["Column K (Solution)"]


@pytest.mark.parametrize(
    ("rows", "comma"),
    [
        ("Halve 7.;3,5", True),
        ("Double 0,625.;1,250", True),
        ("Halve 7.;3.5", False),
        ("Double 625.;1,250", None),
        ("Solve x² - 5x + 6 = 0.;2,3", None),
        ("Move (1,2) up by 1.;(1,3)", None),
    ],
)
def test_decimal_commas_are_noticed(rows, comma):
    assert read(f"Question;Answer\n{rows}", "q.csv").decimal_comma is comma


def test_numbers_among_decimal_commas_are_written_alike():
    reading = read(workbook({"A": [("Frage", "Antwort"), ("7 cm : 2", "3,5 cm"), ("9 : 8", 1.125)]}))
    assert [key for _, key in pairs(reading)] == ["3,5 cm", "1,125"]


def test_formula_that_a_program_wrote_does_not_give_the_key_zero():
    reading = read(
        workbook({"A": [("Question", "Answer"), ("What is 6 × 7?", "=6*7"), ("Take 5 from 5.", 0)]})
    )
    assert pairs(reading) == [("What is 6 × 7?", ""), ("Take 5 from 5.", "0")]
    assert "no value yet" in warnings(reading)[0]


@pytest.mark.parametrize("key", ["4 Mar", "Mar 4", "March 4, 2025"])
def test_date_in_words_is_a_key_only_to_a_question_about_days(key):
    reading = read(f"Question;Answer\nHalve 3/2.;{key}\nName the day after 3 March.;{key}", "q.csv")
    assert [found for _question, found in pairs(reading)] == ["", key]


@pytest.mark.parametrize("header", ["Option A,Option B,Option C", "A,B,C", "choice_1,choice_2,choice_3"])
def test_columns_of_choices_stay_with_their_question(header):
    reading = read(f"Question,{header},Correct answer\nWhat is 2 + 2?,3,4,5,B", "q.csv")
    assert (pairs(reading), reading.notes) == ([("What is 2 + 2?\nA) 3\nB) 4\nC) 5", "B")], [])


def test_csv_from_excel_for_mac_keeps_its_signs():
    rows = [("What is 30° ÷ 2?", "15"), ("A café sells 4 at £3. What does it take?", "£12")]
    assert (
        pairs(read("\r".join(map(",".join, [("Question", "Answer"), *rows])).encode("mac_roman"), "q.csv"))
        == rows
    )


def test_keys_that_may_be_lists_do_not_make_a_comma_the_decimal_mark():
    rows = 'Halve 7.,3.5\nFind x and y.,"2,3"\nName two sides.,"4,8"\nAdd 1000 and 250.,"1,250"'
    assert read(f"Question,Answer\n{rows}", "q.csv").decimal_comma is False


@pytest.mark.slow
def test_xls_is_read_as_the_same_xlsx_is(require_program, tmp_path):
    def finish(book):
        sheet = book.worksheets()[1]
        sheet.write_rich_string("B2", "😀 Work out 10", book.add_format({"font_script": 1}), "3", ".")
        sheet.write_formula("C2", "=10^3", None, 1000)
        sheet.write_formula("C3", "=1/0", None, "#DIV/0!")
        sheet.write_formula("C4", "=2>1", None, True)
        sheet.merge_range("A2:A4", "Powers")
        book.worksheets()[2].hide()

    formatted = [(f"Halve {number}.", cell) for number, (cell, _key) in enumerate(CELLS)]
    others = [("Topic", "Question", "Answer"), (), ("", "Share 1 by 0."), ("", "Is 2 over 1?")]
    header = ("Question", "Answer")
    new = workbook({"A": [(), header, *formatted], "B": others, "C": [header, ROWS[0]]}, finish)
    (tmp_path / "old.xlsx").write_bytes(new)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [require_program("soffice"), profile, "--headless", "--convert-to", "xls", "old.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    reading = read(data := (tmp_path / "old.xls").read_bytes(), "old.xls")
    assert [key for _question, key in pairs(reading)] == [*(key for _, key in CELLS), "1000", "", "true"]
    assert pairs(reading)[-3][0] == "😀 Work out 10³."
    expected = read(new)
    assert [(item.where, item.draft) for item in reading.items] == [
        (item.where, item.draft) for item in expected.items
    ]
    assert (warnings(reading), reading.skipped) == (warnings(expected), expected.skipped)
    with pytest.raises(Refusal, match="cannot be read"):
        read(data[:512] + data[-1500:], "old.xls")


@pytest.mark.parametrize(("cell", "given"), [("x = 2\ny = 3", "x = 2, y = 3"), ("1\n1/2", "0.5, 1")])
def test_values_on_lines_of_their_own_are_several_answers(cell, given):
    ((_question, key),) = pairs(read(f'Question,Correct value\nSolve it.,"{cell}"', "q.csv"))
    assert mark(key, given).verdict is Verdict.CORRECT


def test_second_column_of_questions_is_listed_as_skipped():
    reading = read("Question,Answer,,Question,Answer\nHalve 8.,4,,Halve 6.,3", "q.csv")
    assert [each.where for each in reading.skipped] == ["Column D (Question)"]
