import io
import json
import re
from dataclasses import replace

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from notebooks_app.actions.questions import add_question, edit_question
from notebooks_app.drafts import Draft
from notebooks_app.models import Question
from notebooks_app.solutions.selectors import verified_version
from progressive.spreadsheets import Table
from tests.spreadsheet_questions import (
    ALSO_RIGHT,
    FITS_ONLY_THE_EXAMPLE,
    KEY,
    SPENDING,
    TABLE,
    TEXT,
    TYPED,
    publish_formula,
)
from tests.study import words_of
from tutor.finetuning.models import Failure
from tutor.finetuning.selectors.failures import entries
from tutor.finetuning.targets import Targets
from tutor.scores.models import RunScore, Trial
from tutor.workspace.judged_programs import judged_programs


@pytest.fixture
def question(notebook):
    return add_question(notebook, SPENDING)


@pytest.fixture
def send(client, notebook):
    def send(path=f"/notebooks/{notebook.pk}/add/", **data):
        filled = {"text": TEXT, "notebook": notebook.pk, "is_spreadsheet": "on", "table": TYPED}
        return client.post(path, filled | data)

    return send


@pytest.fixture
def solve(press, model, question):
    def solve(*formulas, question=question):
        model.script(*(f"```\n{formula}\n```" for formula in formulas))
        press(f"/questions/{question.pk}/solve/")
        return question.runs.last()

    return solve


def outlined(page):
    return set(re.findall(r'data-cell="(\w+)" class="\w+ read"', page))


def workbook(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return SimpleUploadedFile("marks.xlsx", file.getvalue())


@pytest.mark.parametrize("typed", [KEY, 'sumif(b2:b5; "food"; c2:c5)'])
def test_a_pasted_table_and_a_formula_in_any_spelling_are_saved(send, typed):
    assert send(key=typed).status_code == 302
    assert Draft.of(Question.objects.get()) == replace(SPENDING, rounding_from_text=False)


def test_a_table_is_ignored_unless_the_box_is_ticked_and_may_be_empty(send):
    send(is_spreadsheet="", key="7")
    send(table="", key="=PMT(5%/12;60;-9000)")
    assert [question.table for question in Question.objects.all()] == [None, Table()]


def test_an_uploaded_table_stays_in_the_box_when_the_key_is_refused(send):
    page = send(table="", table_file=workbook(["Mark"], [7], [9]), key="=AVARAGE(A2:A3)").text
    assert "AVARAGE" in words_of(page)
    assert "Mark\n7\n9</textarea>" in page
    assert not Question.objects.exists()
    send(table_file=SimpleUploadedFile("marks.csv", b"Mark\r\n7\r\n9\r\n"), key="=AVERAGE(A2:A3)")
    assert Question.objects.get().table.rows == (("Mark",), ("7",), ("9",))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"table": "x\n" * 2001}, "more than 2,000 rows"),
        ({"table": "Due\n01/02/2024"}, "Cell A2 holds 01/02/2024"),
        ({"table_file": SimpleUploadedFile("scan.pdf", b"%PDF-1.7")}, "scan.pdf: This is not a CSV or XLSX"),
        ({"table_file": SimpleUploadedFile("none.csv", b"")}, "file is empty"),
        ({"key": "=SUM(C2:C5"}, "This key cannot be used"),
        ({"key": "=C2/C9"}, "#DIV/0!"),
        ({"key": '=WEBSERVICE("x")'}, "This key cannot be used"),
    ],
)
def test_bad_input_gets_a_reason_and_keeps_what_was_typed(send, data, message):
    page = send(**data).text
    assert message in words_of(page)
    assert TEXT in page
    assert data.get("table", TYPED) in page
    assert not Question.objects.exists()


def test_the_preview_shows_the_grid_the_keys_result_and_how_a_try_is_marked(send):
    page = send("/questions/preview/", key="=sum(c2:c3)", try_answer="=c3+c2").text
    assert outlined(page) == {"C2", "C3"}
    assert "=SUM(C2:C3) gives 5.5" in words_of(page)
    assert "Incorrect." in send("/questions/preview/", key=KEY, try_answer="=7.15").text
    assert "Correct." in send("/questions/preview/", key=KEY, try_answer=ALSO_RIGHT).text


def test_only_a_changed_table_makes_a_new_version(client, send, teacher, question):
    publish_formula(teacher, question, KEY)
    edit = f"/questions/{question.pk}/edit/"
    assert TYPED in client.get(edit).text
    same = {"key": KEY, "rounding_from_text": "on"}
    send(edit, **same)
    assert verified_version(Question.objects.get()).program == KEY
    send(edit, table=TYPED.replace("2.4", "2.5"), **same)
    assert [version.table.rows[1][2] for version in question.versions.order_by("number")] == ["2.4", "2.5"]
    assert verified_version(Question.objects.get()) is None


def test_a_formula_corrects_only_failures_on_its_own_table(send, solve, question):
    solve("=SUM(C2:C5)/C9", ALSO_RIGHT)
    assert [entry.standing for entry in entries(None)] == ["corrected"]
    send(
        f"/questions/{question.pk}/edit/", table=TYPED.replace("2.4", "2.5"), key=KEY, rounding_from_text="on"
    )
    solve(KEY)
    send(key=KEY, rounding_from_text="on")
    assert [entry.standing for entry in entries(None)] == ["outdated"]
    assert len({Targets(Question.objects.all()).first_of(each.pk) for each in Question.objects.all()}) == 2


def test_errors_and_a_formula_that_only_fits_the_example_go_back_to_the_model(client, solve, model, question):
    run = solve("=SUM(C2:C5)/C9", FITS_ONLY_THE_EXAMPLE, ALSO_RIGHT)
    assert (run.status, run.state.r, run.state.h) == ("solved", 2, 2)
    assert Failure.objects.count() == 2
    assert RunScore.objects.get().judging == "key"
    sent = json.dumps(model.requests)
    assert "Apples" in sent
    assert json.dumps(KEY)[1:-1] not in sent

    page = client.get(f"/questions/{question.pk}/").text
    words = words_of(page)
    assert "The formula gave an error" in words
    assert run.state.rounds[1].judgment.reason in words
    assert f"{ALSO_RIGHT[1:]} → 7.15" in words
    assert outlined(page) == {f"{column}{row}" for column in "BC" for row in range(2, 6)}
    for failure in Failure.objects.all():
        assert failure.round.program in words_of(client.get(f"/failures/{failure.pk}/").text)
    assert list(judged_programs()) == []


def test_with_no_key_a_result_that_ignores_the_table_is_flagged(client, press, notebook):
    question = add_question(notebook, replace(SPENDING, key=""))
    press(f"/questions/{question.pk}/run-formula/", formula="=2.4+4.75")
    [finding] = question.runs.get().state.rounds[0].execution.findings
    assert finding.kind == "ignores_table"
    assert finding.message in words_of(client.get(f"/notebooks/{notebook.pk}/review/").text)


def test_a_teachers_edit_is_tidied_and_becomes_a_worked_solution(client, press, solve, teacher, question):
    round = solve("=C2", "=C3", "=C4").rounds.first()
    press(f"/rounds/{round.pk}/edit/", program='=round(sumif(b:b;"food";c:c);9)')
    edited = question.runs.last().rounds.get()
    assert edited.program == '=ROUND(SUMIF(B:B,"food",C:C),9)'
    press(f"/rounds/{edited.pk}/approve/")
    press(f"/notebooks/{question.notebook_id}/publish/")
    worked = verified_version(Question.objects.get()).worked
    assert [step.formula.removeprefix("=") for step in worked.steps] == [
        'SUMIF(B:B,"food",C:C)',
        edited.program[1:],
    ]
    assert worked.conclusion == "The formula gives 7.15."
    assert worked.hints[:2] == (
        "Look at B1:B5 (Kind) and C1:C5 (Cost).",
        "You can do it with SUMIF and ROUND.",
    )
    solution = f"/questions/{question.pk}/solution/"
    assert edited.program in words_of(client.get(solution).text)
    assert edited.program in words_of(client.get(f"{solution}history/").text)
    assert "stays the same whatever the numbers" in client.get(f"{solution}variants/").text


def test_solve_all_and_the_queue_can_replace_a_wrong_key(client, press, model, notebook):
    question = add_question(notebook, replace(SPENDING, key="=SUM(C2:C5)"))
    model.default = f"```\n{KEY}\n```"
    press(f"/notebooks/{notebook.pk}/solve-all/")
    page = words_of(client.get(f"/notebooks/{notebook.pk}/review/").text)
    assert "Disagrees with the key" in page
    assert "Edit the formula" in page
    press(f"/rounds/{question.runs.get().rounds.first().pk}/correct-key/")
    question = Question.objects.get()
    assert (question.key, question.table, question.solution.program) == (KEY, TABLE, KEY)


def test_a_question_that_stops_being_a_spreadsheet_does_not_run_its_formula_again(
    teacher, question, notebook
):
    publish_formula(teacher, question, KEY)
    edit_question(question, Draft(TEXT, "7.15"), notebook)
    assert not question.runs.exists()


def test_compare_marks_by_the_reference_formula(client, model, do_jobs, notebook, question):
    model.default = f"```\n{ALSO_RIGHT}\n```"
    client.post(
        "/scores/compare/", {"notebook": notebook.pk, "usual": ["quick", "thorough"], "judge": "none"}
    )
    do_jobs()
    assert [(trial.answer, trial.pattern.outcome["correct"]) for trial in Trial.objects.all()] == [
        ("7.15", True)
    ] * 2


def test_an_explanation_is_given_the_table_and_the_formula(press, solve, model, question):
    solve(ALSO_RIGHT)
    model.script("It adds.")
    press(f"/questions/{question.pk}/explain/")
    context = model.requests[-1]["messages"][0]["content"]
    assert "4|Apples|food|4.75" in context
    assert ALSO_RIGHT in context


def test_a_long_table_is_shown_without_its_middle_and_its_text_is_escaped(client, notebook):
    table = Table((("<b>Mark</b>",), *((str(mark),) for mark in range(1500))))
    page = client.get(f"/questions/{add_question(notebook, Draft(TEXT, table=table)).pk}/").text
    assert "&lt;b&gt;Mark" in page
    assert "98 96 1401 more rows 1500 1498 1501 1499" in words_of(page)
