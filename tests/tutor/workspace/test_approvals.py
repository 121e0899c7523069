"""An approval holds for one question text and one program, and no longer."""

from importlib import import_module
from types import SimpleNamespace

import lxml.html
import pytest
from django.apps import apps
from django.db import connection

from notebooks_app.actions.imports import import_questions
from notebooks_app.actions.questions import add_question, add_questions, edit_question
from notebooks_app.drafts import Draft
from notebooks_app.formats.reading import Item, Reading
from notebooks_app.models import Question, WorkedSolution
from notebooks_app.solutions.selectors import verified_version
from progressive.marking import MarkingSettings, Verdict
from tests.server import fence
from tutor.classroom.marking import scheme_of_question
from tutor.finetuning.targets import Targets

BILL = "Three friends share a bill of $37.50. How much does each pay?"
SHARE = "const bill = 37.5;\n// Three friends\nconst friends = 3;\nconst answer = bill / friends;"
PENS = "There are 14 boxes of 12 pens. How many pens are there?"
ADDED = "const boxes = 14;\nconst each = 12;\n// Add them\nconst answer = boxes + each;"
TIMES = ADDED.replace("+", "*")


@pytest.mark.parametrize(
    ("text", "key", "program", "old", "new", "answer", "new_key"),
    [
        (BILL, "$12.50", SHARE, "Three", "Five", "7.5", "$7.50"),
        (
            "A rectangle is 8 cm long and 5 cm wide. Find its perimeter.",
            "26 cm",
            "const length = 8;\nconst width = 5;\nconst answer = 2 * (length + width);",
            *("5", "2", "20", "20 cm"),
        ),
        (
            "A train goes 210 km in 3 hours 30 minutes. Find its speed in km/h.",
            "60",
            "const answer = 210 / (3 + 30 / 60);",
            *("210", "280", "80", "80"),
        ),
    ],
)
def test_a_changed_given_is_offered_with_its_new_answer_and_never_taken_in_bulk(
    desk, press, model, notebook, text, key, program, old, new, answer, new_key
):
    desk.approve(text, key, program)
    desk.publish_all()
    desk.edit(text=text.replace(old, new))
    assert (desk.entry.doubt.name, desk.entry.round.record.answer.text) == ("OLD_KEY", answer)
    assert not desk.page.xpath("//input[@name='round']")
    assert f"change the key to {new_key}" in desk.page.get_element_by_id("approve").text_content()
    press(f"/notebooks/{notebook.pk}/approve/", 409, round=desk.entry.round.pk)
    desk.publish_all()
    assert desk.published is None

    desk.approve_offer()
    desk.publish_all()
    assert (desk.published, desk.question.key, desk.question.old_key) == (answer, new_key, "")
    assert len(model.requests) == 1


def test_a_key_for_the_old_text_marks_no_student_until_it_is_checked(desk, press):
    desk.approve(BILL, "$12.50", SHARE)
    desk.publish_all()
    desk.edit(text=BILL.replace("pay", "owe"))
    desk.edit(tags="money")
    assert scheme_of_question(desk.question).mark("12.50").verdict is Verdict.UNDECIDED
    press(f"/questions/{desk.pk}/keep-key/", 409, version=1)
    press(f"/questions/{desk.pk}/keep-key/", version=desk.question.version)
    assert scheme_of_question(desk.question).mark("12.50").verdict is Verdict.CORRECT
    assert (desk.entry.doubt.name, desk.entry.tickable) == ("AGAIN", False)


def test_a_changed_word_is_shown_and_the_key_is_kept_if_the_answer_agrees(desk):
    desk.approve(BILL, "$12.50", SHARE, marking=MarkingSettings(other_answers=("1250c",)))
    desk.edit(text=BILL.replace("bill", "fare"))
    assert desk.page.xpath("//*[@id='changed']/*/text()") == ["bill", "fare"]
    desk.approve_offer()
    assert (desk.question.key, desk.question.marking["other_answers"]) == ("$12.50", ["1250c"])
    assert [run.status for run in desk.question.runs.all()] == ["solved"] * 3


@pytest.mark.parametrize(
    "changes",
    [
        {"text": BILL.replace("pay", "owe"), "key_holds": "on"},
        {"text": BILL.lower().replace(". ", ".\n\n").rstrip("?")},
    ],
)
def test_a_key_stays_where_the_teacher_says_so_or_no_word_changed(desk, changes):
    desk.approve(BILL, "$12.50", SHARE)
    desk.edit(**changes)
    assert (desk.question.key, desk.question.old_key) == ("$12.50", "")


def test_undoing_the_edit_brings_the_key_back(desk):
    desk.approve(BILL, "$12.50", SHARE)
    desk.edit(text=BILL.replace("Three", "Five"))
    desk.edit(text=BILL)
    assert desk.question.key == "$12.50"


def test_other_accepted_answers_that_were_left_hold_up_a_new_key(desk):
    desk.approve(BILL, "$12.50", SHARE, marking=MarkingSettings(other_answers=("1250c",)))
    desk.edit(text=BILL.replace("Three", "Five"), key="$7.50")
    assert scheme_of_question(desk.question).mark("1250c").verdict is Verdict.UNDECIDED


def test_a_key_typed_anew_that_agrees_with_the_new_numbers_can_be_ticked(desk, press, notebook):
    desk.approve(BILL, "$12.50", SHARE)
    desk.edit(text=BILL.replace("Three", "Five"), key="$7.50")
    [round] = desk.page.xpath("//input[@data-agrees]/@value")
    press(f"/notebooks/{notebook.pk}/approve/", round=round)
    desk.publish_all()
    assert desk.published == "7.5"


@pytest.mark.parametrize("key", ["", "$12.50"])
@pytest.mark.parametrize("text", ["Five people split $37.50. Find a share.", f"{BILL} Add a tip of $1."])
def test_a_program_with_the_old_numbers_is_left_by_every_bulk_action(desk, press, notebook, text, key):
    desk.approve(BILL, key, SHARE)
    desk.edit(text=text, key_holds="on")
    assert (desk.entry.doubt.name, desk.entry.tickable) == ("OLD_NUMBERS", False)
    press(f"/notebooks/{notebook.pk}/approve/", 409, round=desk.entry.round.pk)
    desk.approve_offer()
    assert "1 draft was not published" in desk.publish_all(200).text
    assert desk.published is None


def test_an_old_rounds_program_is_known_as_old_when_it_is_run_by_hand(desk, press):
    desk.approve(BILL, "", SHARE)
    desk.edit(text=BILL.replace("Three", "Five"))
    press(f"/rounds/{desk.round.pk}/edit/", program=SHARE.replace("bill", "total"))
    assert desk.entry.doubt.name == "OLD_NUMBERS"


def test_wording_follows_to_the_new_numbers_unless_it_has_the_old_ones(desk):
    desk.approve(BILL, "$12.50", SHARE)
    desk.word(conclusion="So each owes $[answer].", hints=("Share it between three.",))
    desk.edit(text=BILL.replace("Three", "Five"))
    desk.approve_offer()
    solution = desk.question.solution
    assert solution.worked.conclusion == "So each owes $7.50."
    assert "three" not in " ".join(solution.script.texts).lower()
    assert solution.versions.get().script.hints == ("Share it between three.",)


def test_an_edit_sets_aside_the_keys_of_the_parts_that_stand_on_it(notebook):
    stem = "A pen costs 7p."
    texts = {"a": "What do 6 cost?", "b": "Hence find the change from 50p.", "c": "What do 2 cost?"}
    parts = add_questions(notebook, [Draft(t, "9", stem=stem, part=part) for part, t in texts.items()])
    edit_question(parts[0], Draft("What do 5 cost?", "35", stem=stem), notebook)
    assert [part.key for part in Question.objects.all()] == ["35", "", "9"]
    edit_question(parts[0], Draft("What do 5 cost?", "40", stem="A pen costs 8p."), notebook)
    assert [(part.key, part.old_key) for part in Question.objects.all()] == [("40", ""), ("", "9"), ("", "9")]


@pytest.mark.parametrize("key", ["", "$12.50"])
def test_importing_the_old_file_again_does_not_bring_its_key_back(teacher, notebook, key):
    question = add_question(notebook, Draft(BILL, key))
    edit_question(question, Draft(BILL.replace("Three", "Five"), key), notebook)
    import_questions(Reading([Item("Row 1", Draft(BILL, "$12.50"))]), notebook, teacher)
    assert list(Question.objects.values_list("key", "old_key")) == [("", "$12.50")]


@pytest.mark.parametrize("was_published", [False, True])
@pytest.mark.parametrize("key", ["", "26"])
@pytest.mark.parametrize("by", ["step", "program"])
def test_a_correction_holds_the_old_draft_and_puts_the_question_back(
    desk, press, model, by, key, was_published
):
    desk.approve(PENS, key, ADDED)
    if was_published:
        desk.publish_all()
    model.script("const answer = boxes * each;\n```", fence(TIMES), fence(TIMES))
    if by == "step":
        press(f"/rounds/{desk.round.pk}/outline/2/edit/", words="Multiply them")
    else:
        press(f"/rounds/{desk.round.pk}/edit/", program=TIMES)
    desk.publish_all()
    assert (desk.entry.round.record.answer.text, desk.published) == ("168", None)
    assert not any(target.approved for target in Targets(Question.objects.all()).of(desk.pk))
    press(f"/rounds/{desk.entry.round.pk}/{'correct-key' if key else 'approve'}/")
    desk.publish_all()
    assert desk.published == "168"


def test_correcting_a_program_that_was_not_approved_leaves_the_approval(desk, solve, press):
    desk.approve(PENS, "", TIMES)
    desk.publish_all()
    other = solve(ADDED, question=desk.question).rounds.get()
    press(f"/rounds/{other.pk}/edit/", program=TIMES.replace("boxes", "packs"))
    assert (desk.published, desk.question.solution.held) == ("168", False)


def test_an_approval_is_undone_with_its_judgment_and_keeps_its_wording(desk, press, client):
    desk.approve(PENS, "", TIMES)
    desk.word(hints=("Think of the boxes.",))
    press(desk.page.get_element_by_id("undo-approval").get("hx-post"))
    press(f"/rounds/{desk.round.pk}/undo-approval/", 409)
    run = desk.question.runs.get()
    assert (run.status, run.prog, run.rounds.get().judged_by, desk.entry.tickable) == (
        "unjudged",
        None,
        None,
        False,
    )
    client.post(f"/questions/{desk.pk}/solution/publish/", {"revision": desk.question.solution.revision})
    assert desk.published is None
    desk.approve_offer()
    desk.publish_all()
    assert verified_version(desk.question).worked.hints == ("Think of the boxes.",)


def test_an_undone_approval_is_not_run_again_or_ticked(desk, press):
    desk.approve(PENS, "168", TIMES)
    desk.publish_all()
    press(f"/rounds/{desk.round.pk}/undo-approval/")
    assert (desk.published, desk.entry.doubt.name, desk.entry.tickable) == (None, "AGAIN", False)
    desk.edit(text=PENS.replace("14", "15"))
    assert desk.question.runs.count() == 1


def test_upgrading_holds_a_draft_that_had_been_corrected(desk, press):
    desk.approve(PENS, "", TIMES)
    sound = desk.pk
    desk.approve(PENS, "", ADDED)
    press(f"/rounds/{desk.round.pk}/edit/", program=TIMES)
    WorkedSolution.objects.update(held=False)
    migration = import_module("tutor.workspace.migrations.0007_stale_approvals")
    migration.hold_corrected_drafts(apps, SimpleNamespace(connection=connection))
    assert dict(WorkedSolution.objects.values_list("question", "held")) == {sound: False, desk.pk: True}


def test_publish_all_lists_every_draft_that_it_leaves_and_why(desk):
    doubts = {
        ("What do 17 pens cost at 3p each?", "const pens = 19;\nconst answer = pens * 3;"): "gives 17",
        ("What do 17 cups cost at 3p each?", "const answer = 19 * 3;"): "“19”",
        ("Five friends share 30 sweets. How many each?", "const answer = 30 / 3;"): "“3”",
        ("Ann has 5 bags of 6, and eats 4. How many are left?", "const answer = 5 * 6;"): "gives 4",
        ("What is 72 squared?", "const answer = 72 ** 2;"): "gives the answer away",
    }
    reasons = {}
    for (text, program), reason in doubts.items():
        desk.approve(text, "", program)
        reasons[f"/questions/{desk.pk}/solution/"] = reason
    desk.word(hints=("You should get 5184",))
    desk.approve(PENS, "", TIMES)
    page = lxml.html.fromstring(desk.publish_all(200).text)
    left = {item.find("a").get("href"): item.find("p").text for item in page.iter("li")}
    assert left.keys() == reasons.keys()
    assert [link for link, reason in reasons.items() if reason not in left[link]] == []
    assert WorkedSolution.objects.exclude(published=None).get().question_id == desk.pk


@pytest.mark.parametrize(
    ("message", "is_asked"),
    [
        ("What is 15% of 80?", False),
        ("Differentiate sin(x)", False),
        ("Solve 6x = 42", False),
        ("What is 7 squared?", False),
        ("Why is it 42, and not 6 + 7 in step 1?", True),
        ("Why times?", True),
        ("Solve it another way", True),
    ],
)
def test_a_message_with_a_task_or_numbers_of_its_own_is_not_sent_as_a_follow_up(
    solve, press, model, question, message, is_asked
):
    solve("const answer = 6 * 7;")
    model.script("Because.")
    response = press(f"/questions/{question.pk}/ask/", 204 if is_asked else 200, message=message)
    assert (question.explanations.exists(), "Is it a new question?" in response.text) == (
        is_asked,
        not is_asked,
    )
    if not is_asked:
        press(f"/questions/{question.pk}/ask/", message=message, follow_up="on")
        assert question.explanations.get().asked == message
