import io
import json
import zipfile
from dataclasses import fields, replace
from pathlib import Path

import pytest
from django.apps import apps
from django.forms.models import model_to_dict

from notebooks_app.actions import solutions
from notebooks_app.actions.notebooks import delete
from notebooks_app.actions.notes import save_note
from notebooks_app.actions.questions import edit_question
from notebooks_app.drafts import Draft
from notebooks_app.models import Note, Notebook, Question, QuestionVersion, SolutionVersion, WorkedSolution
from notebooks_app.refusal import Refusal
from notebooks_app.solutions.selectors import verified, verified_version
from progressive import loop
from progressive.teacher_checks import Checks
from tests.authoring import published
from tests.tutor.exporting.sample import PENS
from tutor.exporting.archive import is_archive, preview_archive, records, restore_archive, write_archive
from tutor.exporting.archive.container import unpack
from tutor.exporting.choice import Choice
from tutor.finetuning.models import Failure
from tutor.jobs.models import Job
from tutor.workspace.actions.runs import run_edited_program, start_run
from tutor.workspace.models import Explanation, Round, Run

VERSION_1 = Path(__file__).with_name("version-1.progtutor.zip")

# For each model, the record that carries it, and its fields that no record has under the same name.
# A new field or relation belongs in tutor/exporting/archive/records.py, or else here with its reason.
ELSEWHERE = {
    Notebook: (records.Manifest, {
        "questions": "the lines of the archive",
        "owner colleagues": "whoever imports it owns it, and shares it anew",
        "deleted": "a deleted notebook cannot be exported",
        "batches": "Solve all is work in progress",
    }),
    Question: (records.QuestionRecord, {
        "notebook": "its parent",
        "text stem figures key old_key marking rounding_from_text sheet version": "its last version",
    }),
    QuestionVersion: (records.WordingRecord, {"question": "its parent", "runs": "under the question"}),
    Note: (records.NoteRecord, {"question": "its parent", "author": "whoever imports it"}),
    Explanation: (records.ExplanationRecord, {"question": "its parent", "asked_by": "whoever imports it"}),
    Run: (records.RunRecord, {
        "question": "its parent",
        "prog vprog doubt": "worked out again from the rounds",
        "first_copy": "worked out again from when it started",
        "batch": "Solve all is work in progress",
    }),
    Round: (records.RoundRecord, {
        "run": "its parent",
        "edits": "the runs' edited_from",
        " ".join(field.name for field in fields(loop.Round)): "its record",
    }),
    Failure: (records.FailureRecord, {"round": "its parent"}),
    WorkedSolution: (records.SolutionRecord, {"question": "its parent"}),
    SolutionVersion: (records.SolutionVersionRecord, {"solution": "its parent"}),
}  # fmt: skip


@pytest.mark.parametrize("table", ELSEWHERE)
def test_every_field_is_carried_or_listed_as_left_out(table):
    record, elsewhere = ELSEWHERE[table]
    known = {"id", *record.model_fields, *" ".join(elsewhere).split()}
    # Classes with their work, and measurements of the model, stay with the installation.
    staying = [model for model in apps.get_models() if model._meta.app_label in {"classroom", "scores"}]
    assert {field.name for field in table._meta.get_fields() if field.related_model not in staying} <= known


@pytest.fixture
def lived_in(sample, teacher, colleague, solve, press, model, do_jobs):
    """The sample, with a history."""
    pens, big, fraction, *_, last = sample.questions.all()
    edit_question(pens, replace(Draft.of(pens), key="70", checks=Checks(whole=True)), sample)
    pens.refresh_from_db()
    run = solve("const answer = five;", PENS, question=pens)
    run_edited_program(teacher, run.rounds.last(), "const answer = 5 * 12 + 10;")
    do_jobs()
    published(teacher, pens, PENS, variants=True)
    WorkedSolution.objects.filter(question=pens).update(
        round_id=run.rounds.last().pk,
        variants={"ranges": [{"start": 13, "text": "5", "low": "2", "high": "9"}]},
    )
    solve("const answer = 123456789012 * 98765432;", question=big)
    save_note(teacher, pens, base="", text="Ask about VAT.")
    save_note(colleague, pens, base="", text="Not for the owner.")
    model.script("Because.")
    press(f"/questions/{fraction.pk}/explain/")
    delete(last)
    return sample


def contents(notebook, reader):
    """Every column of every row, with a reference to another row replaced by that row's place."""
    own = {"question__notebook": notebook}
    tables = {
        Question: notebook.questions.all(),
        QuestionVersion: QuestionVersion.objects.filter(**own).order_by("question", "number"),
        Note: Note.objects.filter(**own, author=reader),
        Explanation: Explanation.objects.filter(**own, asked_by=reader),
        Run: Run.objects.filter(**own),
        Round: Round.objects.filter(run__question__notebook=notebook).order_by("run", "number"),
        Failure: Failure.objects.filter(round__run__question__notebook=notebook),
        WorkedSolution: WorkedSolution.objects.filter(**own).order_by("question"),
        SolutionVersion: SolutionVersion.objects.filter(solution__question__notebook=notebook).order_by(
            "solution__question", "number"
        ),
    }
    places = {table: {row.pk: n for n, row in enumerate(rows)} for table, rows in tables.items()}

    def column(row, field):
        value = getattr(row, field.attname)
        if field.name == "variants":
            return row.variant_settings
        if field.name == "group":
            return [each.pk for each in tables[Question] if each.group == value].index(row.pk)
        target = Round if field.name == "round_id" else field.related_model
        return places[target][value] if target in places and value else value

    assert all(tables.values())
    return [
        {f.name: column(row, f) for f in table._meta.concrete_fields if f.name not in {"id", "notebook"}}
        for table, rows in tables.items()
        for row in rows
    ] + [[tag.name for tag in question.tags.all()] for question in tables[Question]]


def rezipped(data, change):
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        files = {name: package.read(name) for name in package.namelist()}
    change(files)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in files.items():
            package.writestr(name, content)
    return file.getvalue()


def with_first_question(data, change):
    def edit(files):
        first, rest = files["questions.jsonl"].split(b"\n", 1)
        change(question := json.loads(first))
        files["questions.jsonl"] = json.dumps(question).encode() + b"\n" + rest

    return rezipped(data, edit)


def test_an_archive_imports_back_with_nothing_lost(lived_in, teacher, export):
    data = export(lived_in, "archive", private="on")
    assert b"Not for the owner" not in zipfile.ZipFile(io.BytesIO(data)).read("questions.jsonl")
    delete(lived_in)
    restored = restore_archive(teacher, data)
    assert (restored.added, restored.already_there, restored.notes) == (9, 0, ())
    for row, original in zip(contents(restored.notebook, teacher), contents(lived_in, teacher), strict=True):
        assert row == original
    different = ["id", "deleted"]
    assert model_to_dict(restored.notebook, exclude=different) == model_to_dict(lived_in, exclude=different)


def test_an_archive_of_version_1_opens(teacher):
    restored = restore_archive(teacher, VERSION_1.read_bytes())
    pens, big, *_ = restored.notebook.questions.all()
    assert (restored.added, verified(restored.notebook.questions).count()) == (9, 4)
    assert verified_version(big).key == "12193263100103033184"
    assert [version.number for version in pens.solution.versions.all()] == [1, 2]
    assert (pens.notes.get().text, pens.runs.count(), Failure.objects.count()) == ("Ask about VAT.", 3, 1)


def test_importing_twice_makes_no_duplicates_and_says_what_differs(colleague):
    data = VERSION_1.read_bytes()
    notebook = restore_archive(colleague, data).notebook
    question = notebook.questions.all()[2]
    edit_question(question, Draft("Reworded."), notebook)
    again = restore_archive(colleague, data)
    assert (again.notebook, again.added, again.already_there, Question.objects.count()) == (
        notebook,
        0,
        9,
        10,
    )
    assert "left as they are: question 3." in again.notes[0]
    assert restore_archive(colleague, data, name="Second").added == 9


def test_archives_of_ranges_join_up_in_order(sample, teacher, colleague):
    for numbers in ("4-", "1-4"):
        notebook = restore_archive(colleague, write_archive(teacher, sample, Choice(numbers))).notebook
    assert [*map(Draft.of, notebook.questions.all())] == [*map(Draft.of, sample.questions.all())]


def test_a_signature_from_elsewhere_is_only_a_name(teacher):
    restored = restore_archive(teacher, VERSION_1.read_bytes())
    version = verified_version(restored.notebook.questions.first())
    assert (version.approver, version.approver_name) == (None, "Owner (imported)")
    assert not Round.objects.exclude(judged_by=None)
    assert "cannot confirm who signed its published solutions (Owner)" in restored.notes[0]


def test_changing_an_archive_breaks_its_seal(sample, teacher, colleague):
    data = write_archive(teacher, sample)
    forged = with_first_question(data, lambda question: question["tags"].append("new"))
    approvers = [
        verified_version(restore_archive(colleague, each, name=name).notebook.questions.first()).approver
        for name, each in (("Whole", data), ("Changed", forged))
    ]
    assert approvers == [teacher, None]


def test_false_numbers_are_kept_as_history_and_can_be_neither_approved_nor_published(teacher):
    def falsify(question):
        question["solution"]["versions"][-1]["answer"]["text"] = "71"
        question["solution"]["versions"][-1]["program"] += "\n// Another footing"
        question["runs"][1]["rounds"][-1]["record"]["answer"]["text"] = "71"

    restored = restore_archive(teacher, with_first_question(VERSION_1.read_bytes(), falsify))
    pens = restored.notebook.questions.first()
    assert (verified_version(pens), pens.runs.count()) == (None, 3)
    false = pens.runs.all()[1].rounds.last()
    assert (false.answer["text"], false.approvable) == ("71", False)
    assert [note.endswith("question 1.") for note in restored.notes] == [False, True, True]
    draft = solutions.restore(teacher, pens, pens.solution.versions.last())
    with pytest.raises(Refusal, match="When the program is run here, it gives 70"):
        solutions.publish(teacher, pens, seen_revision=draft.revision)


def test_false_arithmetic_in_the_wording_is_not_published(teacher):
    def falsify(question):
        question["solution"]["versions"][-1]["wording"]["hints"] = ["Start from 5 × 12 = 65."]

    restored = restore_archive(teacher, with_first_question(VERSION_1.read_bytes(), falsify))
    assert verified_version(restored.notebook.questions.first()) is None
    assert "mistake in their wording, and are not published: question 1." in restored.notes[-1]


def test_a_solution_whose_program_does_not_run_is_held_and_reported(teacher):
    data = with_first_question(VERSION_1.read_bytes(), lambda q: q["solution"].update(program="oops("))
    restored = restore_archive(teacher, data)
    assert restored.notebook.questions.first().solution.held
    assert "wait under Review: question 1." in restored.notes[-1]


def test_a_run_in_progress_comes_back_stopped(question, teacher, colleague):
    start_run(teacher, question, loop.Rules())
    notebook = restore_archive(colleague, write_archive(teacher, question.notebook)).notebook
    assert (notebook.questions.get().runs.get().status, Job.objects.count()) == ("stopped", 1)


def test_a_servers_password_stays_out_of_an_archive(question, teacher):
    start_run(teacher, question, loop.Rules())
    Run.objects.update(server="https://me:secret@models.example/v1?key=secret")
    assert (
        unpack(write_archive(teacher, question.notebook)).questions[0].runs[0].server
        == "https://models.example/v1"
    )


def test_a_run_from_elsewhere_names_no_folder_and_claims_no_false_status(teacher):
    def claim(question):
        question["runs"][1]["rules"] |= {"ranker": "lever", "verifier": "somewhere"}
        question["runs"][1]["status"] = "failed"

    restore_archive(teacher, with_first_question(VERSION_1.read_bytes(), claim))
    run = Run.objects.all()[1]
    assert (run.status, run.state.rules.verifier) == ("stopped", "")


def test_the_preview_lists_the_questions_and_stores_nothing(db):
    data = rezipped(VERSION_1.read_bytes(), lambda f: [f.update({f"a/{n}": f.pop(n)}) for n in list(f)])
    name, reading = preview_archive(data)
    assert (is_archive(data), is_archive(b"PK"), name) == (True, False, "Year 9: mixed revision")
    assert (reading.items[4].where, reading.items[4].draft.text) == (
        "Question 4 (b)",
        "Find its longest side.",
    )
    assert (len(reading.images), Notebook.objects.count()) == (1, 0)


def image(files):
    return next(name for name in files if name.startswith("images/"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f.update({"progtutor.json": '{"format": "progtutor-notebook", "version": 3}'}), "newer"),
        (lambda f: f.update({"progtutor.json": "[" * 100_000}), "damaged"),
        (lambda f: f.pop("progtutor.json"), "not a ProgTutor archive"),
        (lambda f: f.pop("questions.jsonl"), "questions.jsonl is missing"),
        (lambda f: f.pop(image(f)), "png is missing"),
        (lambda f: f.update({image(f): f[image(f)] + b"x"}), "has been changed"),
        (lambda f: f.update({image(f): b"<svg/>"}), "image cannot be read"),
        (lambda f: f.update({"questions.jsonl": f["questions.jsonl"][:-50]}), "line 10"),
        (lambda f: f.update({"questions.jsonl": b"{}\n" * 20_001}), "20,000 questions"),
        (lambda f: f.update({"questions.jsonl": b"0" * 9 * 2**20}), "too large"),
        (lambda f: f.update(dict.fromkeys(map(str, range(21)), bytes(10 * 2**20))), "200 MB once unzipped"),
    ],
)
def test_a_bad_file_is_refused_with_the_reason(db, change, message):
    with pytest.raises(Refusal, match=message):
        restore_archive(None, rezipped(VERSION_1.read_bytes(), change))
    assert not Notebook.objects.exists()


@pytest.mark.parametrize(
    "change",
    [
        lambda q: q.update(versions=[]),
        lambda q: q.update(position=2**70),
        lambda q: q.update(created="0001-01-01T00:00:00+05:00"),
        lambda q: q.update(colour="red"),
        lambda q: q["versions"][1].update(number=1),
        lambda q: q["versions"][0]["marking"].update(decimal_places=10**9),
        lambda q: q["runs"][1].update(version=3),
        lambda q: q["runs"][1]["rules"].update(max_r=0),
        lambda q: q["runs"][1]["rounds"][1]["record"].update(execution=None),
        lambda q: q["solution"].update(published=7),
        lambda q: q["solution"].update(program=""),
    ],
)
def test_a_record_that_does_not_hold_together_is_refused(db, change):
    with pytest.raises(Refusal, match=r"damaged.*line 1: "):
        restore_archive(None, with_first_question(VERSION_1.read_bytes(), change))


def test_a_file_that_is_cut_short_or_garbled_is_refused(db):
    data = VERSION_1.read_bytes()
    for broken in (data[:-30], data[:400] + bytes(50) + data[450:]):
        with pytest.raises(Refusal, match="cannot be unzipped"):
            restore_archive(None, broken)


def test_an_archive_that_could_not_be_imported_is_not_written(sample, client, monkeypatch):
    monkeypatch.setattr("tutor.exporting.archive.container.UPLOAD_BYTES", 1000)
    assert (
        "Export the questions in ranges" in client.get(f"/notebooks/{sample.pk}/export/?format=archive").text
    )
