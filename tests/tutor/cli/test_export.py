import json
from pathlib import Path

import docx
import pytest
import typer
from typer.testing import CliRunner

from notebooks_app.actions.notebooks import add_notebook
from notebooks_app.actions.notes import save_note
from tests.tutor.exporting.sample import sample_notebook
from tutor.cli.export import export
from tutor.exporting.archive.container import unpack


@pytest.fixture
def run(teacher, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tutor.cli.export.open_site", lambda: None)
    app = typer.Typer()
    app.command()(export)

    def run(*arguments):
        result = CliRunner().invoke(app, arguments, standalone_mode=False)
        return result.exception.format_message() if result.exception else result.stdout

    return run


def test_the_default_is_a_new_archive_with_no_notes_unless_they_are_asked_for(run, teacher, question):
    save_note(teacher, question, base="", text="Mine")
    said = json.loads(run("--json"))
    assert said == {"file": "Arithmetic.progtutor.zip", "format": "archive", "questions": 1, "unverified": 1}
    assert unpack(Path(said["file"]).read_bytes()).questions[0].notes == ()
    assert "exists already" in run()
    run("--private")
    assert (
        unpack(Path("Arithmetic - Private.progtutor.zip").read_bytes()).questions[0].notes[0].text == "Mine"
    )
    assert "--private is for an archive" in run("--private", "--format", "csv")


def test_a_word_worksheet_its_key_and_its_solutions_are_three_files(run, teacher):
    sample_notebook(teacher)
    run("--out", "worksheet.docx", "--title", "Quiz")
    for format in ("docx-key", "docx-solutions"):
        run("--format", format, "--title", "Quiz")
    with_the_answer = {
        path.name: any("$70" in each.text for each in docx.Document(path.name).paragraphs)
        for path in Path().iterdir()
    }
    assert with_the_answer == {
        "worksheet.docx": False,
        "Quiz - Answer key.docx": True,
        "Quiz - Solutions.docx": True,
    }


def test_the_files_name_chooses_the_format_and_a_worksheet_stands_alone(run, teacher):
    sample_notebook(teacher)
    run("YEAR 9: MIXED REVISION", "--out", "a.CSV", "--questions", "2-3")
    assert len(Path("a.CSV").read_text(encoding="utf-8").split("lowest_terms")) == 2
    run("--out", "sheet.html", "--tag", "shape")
    page = Path("sheet.html").read_text(encoding="utf-8")
    assert ("data:image/png;base64," in page, "@page" in page, "A pen" in page) == (True, True, False)


def test_each_mistake_says_what_to_do(run, teacher, question):
    assert "give --format as docx" in run("--out", "a.pdf")
    assert "Cannot write" in run("--out", "no/folder.csv")
    assert "There is no question 2" in run("--questions", "2")
    assert "Only a worksheet" in run("--format", "csv", "--copies", "2")
    other = add_notebook(teacher, "Arithmetic")
    assert f"{other.pk} “Arithmetic” (Owner)" in run("Arithmetic")
    assert "no notebook “Algebra”" in run("Algebra")
    assert "no questions yet" in run(str(other.pk))
    assert not list(Path().iterdir())
