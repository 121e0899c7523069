import io
import json
from dataclasses import replace
from datetime import datetime

import docx
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import etree

from notebooks_app.actions.copying import copy_notebook
from notebooks_app.actions.imports import plan_import
from notebooks_app.actions.questions import add_questions, edit_question
from notebooks_app.drafts import Draft
from notebooks_app.formats.readers import read_file
from notebooks_app.formats.sheets.table_sheet import as_stored
from notebooks_app.formats.source import Source
from notebooks_app.models import Notebook, Question
from notebooks_app.solutions.selectors import verified_version
from progressive.spreadsheets import Table, read_table
from tests.libreoffice import recalculated
from tests.spreadsheet_questions import ALSO_RIGHT, KEY, SPENDING, TABLE, publish_formula
from tests.study import words_of

ODD = Table((("", "a|b *c* [d]", '$5 "or" $6'), ("'007", "=1+1", "two\nlines"), ("20%", "£4.50", "TRUE")))
DATES = read_table("Start,Days\n2024-02-27,3")
DRAFTS = [
    SPENDING,
    Draft("Take the share of the price.", "=A3*B3", table=ODD),
    Draft("When does it end?", "=A2+B2", table=DATES),
    Draft("Find the monthly payment on 9000 at 6% over 60 months.", "=PMT(0.06/12,60,-9000)", table=Table()),
    Draft(
        "Find the dearest.",
        "=INDEX(A:A,MATCH(MAX(C:C),C:C,0))",
        stem="A week's spending.",
        part="a",
        table=TABLE,
    ),
    Draft("Add up row 2.", "=SUM(2:2)", stem="A week's spending.", part="b", table=TABLE),
    replace(SPENDING, key="=SUM(C2:C)*2", table=Table(TABLE.rows[:3])),
]


@pytest.fixture
def sheets(teacher, notebook):
    for question in add_questions(notebook, DRAFTS):
        publish_formula(teacher, Question.objects.get(pk=question.pk), question.key)
    return notebook


def drafts_of(notebook):
    return [Draft.of(question) for question in notebook.questions.all()]


def test_paper_has_each_grid_once_and_its_formula_as_text(sheets, client):
    def printed(sheet):
        return words_of(client.get(f"/notebooks/{sheets.pk}/print/", {"sheet": sheet}).text)

    worksheet = printed("worksheet")
    assert worksheet.count("A B C 1 Item Kind Cost") == 3
    assert '1 a|b *c* [d] $5 "or" $6 2 007 =1+1 two lines' in worksheet
    assert "SUMIF" not in worksheet
    assert f"{KEY} gives 7.15" in printed("key")
    assert "=A3*B3 The formula gives 0.9" in printed("solutions")


def test_word_moodle_and_jupyter_carry_the_table_and_the_formula(sheets, export):
    document = docx.Document(io.BytesIO(export(sheets, "docx")))
    assert [cell.text for cell in document.tables[0].rows[4].cells] == ["4", "Apples", "food", "4.75"]
    assert KEY not in [paragraph.text for paragraph in document.paragraphs]
    assert KEY in [each.text for each in docx.Document(io.BytesIO(export(sheets, "docx-key"))).paragraphs]

    first = etree.fromstring(export(sheets, "moodle"))[1]
    assert first.get("type") == "essay"
    assert "Apples" in first.findtext("questiontext/text")
    assert KEY in words_of(first.findtext("graderinfo/text"))

    cells = json.loads(export(sheets, "jupyter"))["cells"]
    assert {cell["cell_type"] for cell in cells} == {"markdown"}
    assert "| Apples | food | 4.75 |" in "".join(cells[1]["source"])


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_rows_of_questions_come_back_with_their_tables(sheets, export, format):
    reading = read_file(Source(f"sent.{format}", export(sheets, format)))
    assert [item.draft for item in plan_import(reading, None).new] == DRAFTS
    assert len(plan_import(reading, sheets).already_there) == len(DRAFTS)


def test_a_rows_unusable_formula_is_left_out_with_the_reason():
    [item] = read_file(Source("q.csv", b'Question,Answer,Spreadsheet table\nAdd.,=SUM(A1:,"1\n2"\n')).items
    assert (item.draft.key, item.draft.table.rows) == ("", (("1",), ("2",)))
    assert "cannot be used" in item.warnings[0]


def test_a_copy_keeps_tables_and_solutions(sheets, colleague):
    copy = copy_notebook(colleague, sheets, "Mine")
    assert drafts_of(copy) == DRAFTS
    assert verified_version(copy.questions.first()).worked.formula == KEY


def test_an_archive_brings_back_every_versions_table_with_runs_and_solutions(
    sheets, export, press, teacher, colleague, colleagues_client
):
    first = sheets.questions.first()
    press(f"/questions/{first.pk}/run-formula/", formula=ALSO_RIGHT)
    edit_question(first, replace(SPENDING, table=Table(TABLE.rows[:4])), sheets)
    upload = SimpleUploadedFile("sheets.progtutor.zip", export(sheets, "archive"))
    preview = colleagues_client.post("/import/", {"file": upload}).url
    assert "Apples" in colleagues_client.get(preview).text
    colleagues_client.post(f"{preview}confirm/")
    restored = Notebook.objects.get(owner=colleague)
    assert drafts_of(restored) == drafts_of(sheets)
    first, second, *_ = restored.questions.all()
    assert [version.table.height for version in first.versions.order_by("number")] == [5, 4]
    assert first.runs.first().rounds.get().record.answer.text == "7.15"
    assert verified_version(second).worked.formula == "=A3*B3"


def test_libreoffice_works_out_the_live_formulas_also_after_a_change(
    sheets, export, require_program, tmp_path
):
    data, changes = export(sheets, "workbook"), {("Question 1", "B3"): "food", ("Question 3", "B2"): 10}
    books = recalculated(
        require_program("soffice"), tmp_path, {"same": (data, {}), "changed": (data, changes)}
    )

    def result(book, number):
        sheet = books[book][f"Question {number}"]
        [label] = [cell for row in sheet.iter_rows() for cell in row if cell.value == keys[number]]
        return label.offset(row=1).value

    keys = dict(zip([1, 2, 3, 4, "5 (a)", "5 (b)", 6], (draft.key for draft in DRAFTS), strict=True))
    assert [result("same", number) for number in (1, 2, 4, "5 (b)")] == pytest.approx(
        [7.15, 0.9, 173.9952138, 2.4]
    )
    assert result("same", 6) == 11
    assert result("same", 3) == datetime(2024, 3, 1)
    assert result("same", "5 (a)") == "Pens"
    assert (result("changed", 1), result("changed", 3)) == (pytest.approx(10.25), datetime(2024, 3, 8))
    assert [cell.value for cell in books["same"]["Question 2"][2][:2]] == ["007", "=1+1"]


def test_names_are_marked_as_a_file_needs_them():
    assert as_stored('=LET(N,C2,IF(TRUE,N*2,"N"))') == '=LET(_xlpm.N,C2,IF(TRUE,_xlpm.N*2,"N"))'
