import base64
import csv
import io
import json
import zipfile

import docx
import nbformat
import pytest
from lxml import etree
from python_calamine import CalamineWorkbook

from notebooks_app.actions.notebooks import add_notebook
from notebooks_app.actions.questions import add_question, edit_question
from notebooks_app.actions.solutions import withdraw
from notebooks_app.drafts import Draft
from progressive.marking import Form, MarkingSettings
from tests.authoring import published
from tests.tutor.exporting.sample import STEM, triangle
from tutor.exporting.files import SUFFIXES

PRODUCT = str(123456789012 * 98765432)


def table(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_only_a_published_solution_of_the_present_wording_goes_out(sample, export, client):
    pens, big, *_ = sample.questions.all()
    rows = table(export(sample, "csv"))
    assert [bool(row["Solution"]) for row in rows[:4]] == [True, True, False, True]
    assert rows[1]["Answer"] == PRODUCT
    assert rows[7]["Solution"].endswith("*Checked by the teacher, not computed.*")
    withdraw(pens)
    edit_question(big, Draft("A farm has 2 trays of 3 seeds. How many?"), sample)
    rows = table(export(sample, "csv"))
    assert [(row["Answer"], row["Solution"], row["Hints"]) for row in rows[:2]] == [
        ("$70", "", ""),
        ("",) * 3,
    ]
    page = client.get(f"/notebooks/{sample.pk}/export/").text
    assert "8 have no verified solution" in page
    assert "1 has no key either" in page


def test_every_cell_of_a_spreadsheet_is_text(sample, export):
    rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(export(sample, "xlsx"))).get_sheet_by_index(0).to_python()
    )
    assert {type(cell) for row in rows for cell in row} == {str}
    assert (rows[2][4], rows[3][4], rows[9][3][:6]) == (PRODUCT, "3/4", "=2*3*4")
    assert table(export(sample, "csv"))[8]["Question"].startswith("'=2*3*4")


@pytest.mark.parametrize(
    ("choice", "labels"),
    [
        ({"numbers": "8; 2 – 3"}, "1 2 3"),
        ({"numbers": "7-"}, "1 2"),
        ({"tag": "shape"}, "1a 1b 1c"),
        ({"verified_only": "on", "numbers": "2-8"}, "1 2a 3"),
    ],
)
def test_chosen_questions_are_numbered_from_one(sample, export, choice, labels):
    assert [row["Number"] + row["Part"] for row in table(export(sample, "csv", **choice))] == labels.split()


def test_a_choice_that_cannot_be_met_says_why_and_keeps_what_was_typed(question, client):
    for numbers, reason in {"1-9": "There is no question 9", "one": "“one” is not a number"}.items():
        page = client.get(f"/notebooks/{question.notebook_id}/export/", {"numbers": numbers, "format": "csv"})
        assert reason in page.text
        assert f'value="{numbers}"' in page.text


def test_an_empty_notebook_says_what_to_do(notebook, client):
    for page in ("export/?format=docx", "print/"):
        assert "no questions yet" in client.get(f"/notebooks/{notebook.pk}/{page}").text


def test_odd_text_breaks_no_format(teacher, export):
    notebook = add_notebook(teacher, "a/b: <\x0b]]>")
    text = "\x0c<b>]]> & $\\frac{1$ $\\sqrt$ $x^$ $\\left($ $\\text{<i>\x01}$"
    text += "\n\n---\n\n> - a\n\n```\nb\n```\n\n|a|\n|-|"
    add_question(notebook, Draft(text, "\x01(((", part="%\x02", tags=("\x03",)))
    add_question(notebook, Draft("- \n- \n\n[link](https://example.org)", "1" * 1000))
    published(teacher, add_question(notebook, Draft(text)), "// \x01<b>\nconst answer = 1 + 1;")
    for name in SUFFIXES:
        assert export(notebook, name)


def test_word_gets_equations_numbering_and_images(sample, export):
    document = docx.Document(io.BytesIO(export(sample, "docx")))
    body = document.element.body
    assert body.xpath("(//m:f)[1]//m:t/text()") == ["1", "2"]
    assert body.xpath("//m:oMathPara//m:rad/m:deg//m:t/text()") == ["3"]
    assert body.xpath("//m:oMathPara//m:sSup/m:e/m:d//m:t/text()") == ["x", "+", "1"]
    assert body.xpath("//wp:docPr/@descr") == ["A right-angled triangle"]
    assert body.xpath("//w:numPr/w:ilvl/@w:val") == list("00001110000")
    texts = [paragraph.text for paragraph in document.paragraphs]
    assert texts.count(STEM) == 1
    assert texts[2] == "A pen costs $5 and a bag costs $10. What do 12 pens and a bag cost?"


def test_the_word_key_and_solutions_are_numbered_as_the_worksheet(sample, export):
    key, solutions = (docx.Document(io.BytesIO(export(sample, f"docx-{n}"))) for n in ("key", "solutions"))
    for document in (key, solutions):
        assert document.element.body.xpath("//w:numPr/w:ilvl/@w:val") == list("00001110000")
    assert [each.text for each in key.paragraphs[:4]] == [sample.name, "Answer key", "$70", PRODUCT]
    texts = [each.text for each in solutions.paragraphs]
    assert texts[2].startswith("A pen costs $5")
    assert "Price of a pen" in texts[3]


@pytest.mark.parametrize("format", ["docx", "worksheet"])
def test_a_file_for_students_is_the_same_whatever_the_answers(notebook, teacher, export, format):
    def contents():
        data = export(notebook, format)
        if format == "worksheet":
            return data
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            # Word's lists are told apart by random numbers.
            return {name: package.read(name) for name in package.namelist() if "numbering" not in name}

    question = add_question(notebook, Draft("What is 6 times 7?"))
    unanswered = contents()
    edit_question(
        question, Draft(question.text, "42", MarkingSettings(other_answers=("forty-two",))), notebook
    )
    question.refresh_from_db()
    published(teacher, question, "const answer = 6 * 7;")
    assert contents() == unanswered


def moodle_questions(data):
    return etree.fromstring(data).xpath("question[@type != 'category']")


def test_moodle_gets_images_feedback_and_essays(sample, export):
    pens, _, fraction, area, *_, proof, _, _ = moodle_questions(export(sample, "moodle"))
    assert "$5 and a bag costs $10" in pens.findtext("questiontext/text")
    assert r"5 \times 12 + 10 = 70" in pens.findtext("generalfeedback/text")
    assert len(pens.findall("hint")) == len(sample.questions.first().solution.worked.hints)
    assert r"\(\frac{1}{2} + \frac{1}{4}\)" in fraction.findtext("questiontext/text")
    file = area.find("questiontext/file")
    assert f"@@PLUGINFILE@@/{file.get('name')}" in area.findtext("questiontext/text")
    assert base64.b64decode(file.text) == triangle().data
    assert proof.get("type") == "essay"
    assert "Checked by the teacher, not computed." in proof.findtext("generalfeedback/text")


@pytest.mark.parametrize(
    ("key", "settings", "expected"),
    [
        ("1,250", {}, ["numerical", "1250", "0"]),
        ("-3.5", {"tolerance": "2%"}, ["numerical", "-3.5", "0.07"]),
        ("24 cm²", {}, ["numerical", "24", "0", "cm²"]),
        ("x = 4", {"other_answers": ("5",)}, ["numerical", "4", "0", "5", "0"]),
        ("$18.50", {}, ["numerical", "18.50", "0", "$"]),
        ("12", {"required_unit": "kg"}, ["numerical", "12", "0", "kg"]),
        ("2/3", {"decimal_places": 2}, ["numerical", "0.67", "0"]),
        ("1250", {"significant_figures": 2}, ["numerical", "1300", "0"]),
        ("1.234,5", {"decimal_comma": True}, ["numerical", "1234.5", "0"]),
        ("3/4", {}, ["shortanswer", "3/4", "0.75"]),
        ("1/3", {}, ["shortanswer", "1/3"]),
        ("3/4", {"required_form": Form.LOWEST_TERMS}, ["shortanswer", "3/4"]),
        (PRODUCT, {}, ["shortanswer", PRODUCT]),
        ("5x", {}, ["shortanswer", "5x"]),
        ("5 million", {}, ["shortanswer", "5 million"]),
        ("2*x + 1", {}, ["shortanswer", r"2\*x + 1", r"2\*x+1"]),
        ("", {}, ["essay"]),
    ],
)
def test_moodle_marks_as_a_number_only_what_it_can(teacher, export, key, settings, expected):
    notebook = add_notebook(teacher, "Keys", decimal_comma=settings.get("decimal_comma", False))
    add_question(notebook, Draft("What is it?", key, MarkingSettings(**settings)))
    (question,) = moodle_questions(export(notebook, "moodle"))
    assert question.xpath("@type | answer/*/text() | units/unit/unit_name/text()") == expected


def test_the_jupyter_notebook_is_valid_and_its_cells_run(sample, export):
    data = export(sample, "jupyter")
    nbformat.validate(json.loads(data))
    cells = nbformat.reads(data.decode(), as_version=4).cells
    setup, *programs = (cell.source for cell in cells if cell.cell_type == "code")
    exec(setup, scope := {})
    assert [eval(program, scope) for program in programs] == ["70", PRODUCT, "24"]
    text = "\n".join(cell.source for cell in cells)
    for expected in (
        r"costs \\$5 and",
        r"$\frac{1}{2} + \frac{1}{4}$",
        r"$5 \times 12 + 10 = 70$",
        r"2\*3\*4",
    ):
        assert expected in text
    assert sum("attachments" in cell for cell in cells) == 1
