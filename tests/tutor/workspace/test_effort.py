"""Quick and Thorough, a teacher's checks, and approved solutions as examples."""

import json

import pytest

from notebooks_app.actions.notebooks import add_notebook
from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft
from progressive.loop import Rules
from tests.authoring import approved
from tutor import data_folder
from tutor.language_models.frozen import rules_here
from tutor.workspace.doubts import Doubt

SETTINGS = {"max_r": 3, "max_h": 2, "feedback": "trace", "samples": 3, "ranker": "vote"}


def programs(*formulas):
    return [f"const answer = {formula};" for formula in formulas]


def test_thorough_shows_how_far_its_programs_agree(press, solve, client):
    press("/settings/effort/", effort="thorough")
    run = solve(*programs("6 + 7", "6 * 7", "7 * 6", "(6 * 7)", "(7 * 6)"))
    assert (run.rounds.count(), run.doubt) == (1, Doubt.LOW_AGREEMENT)
    assert " programs give 42." in client.get(f"/questions/{run.question_id}/").text


def test_low_agreement_is_a_doubt_and_another_program_can_be_taken(press, solve, question, client):
    client.post("/settings/", {**SETTINGS, "effort": "advanced", "feedback": "execution"})
    run = solve(*programs("6 + 7", "6 * 7", "7 - 6"))
    assert run.doubt == Doubt.LOW_AGREEMENT
    others = run.state.rounds[0].ranking.others
    press(f"/rounds/{run.rounds.get().pk}/others/1/take/")
    press(f"/rounds/{run.rounds.get().pk}/others/2/take/", status=409)
    taken = question.runs.last()
    assert (taken.state.standing.program, taken.scored) == (others[1].program, False)


def test_other_programs_show_why_they_lost(press, solve, question, client):
    question.checks = {"whole": True}
    question.save()
    client.post("/settings/", {**SETTINGS, "effort": "advanced", "feedback": "execution"})
    solve(*programs("6 / 7", "6 * seven", "6 * 7"))
    others = client.get(f"/questions/{question.pk}/").text.partition("The other programs")[2]
    assert all(words in others for words in ("must be a whole number", "gives no answer", "is still 42."))
    assert others.partition("round-tools")[0].count('<pre class="code"') == 2


def test_teacher_is_told_that_simple_feedback_leaves_out_their_reason(solve, question, notebook, client):
    client.post("/settings/", {**SETTINGS, "effort": "advanced", "feedback": "simple", "samples": 1})
    solve(*programs("6 + 7"))
    for path in (f"/questions/{question.pk}/", f"/notebooks/{notebook.pk}/review/"):
        assert "only that it is wrong, not why" in client.get(path).text


def test_advanced_settings_count_only_under_advanced(client, solve):
    client.post("/settings/", {**SETTINGS, "effort": "quick"})
    rules = solve(*programs("6 * 7")).state.rules
    assert (rules.samples, rules.feedback) == (1, "execution")


def test_lever_cannot_be_chosen_without_a_verifier(client):
    response = client.post("/settings/", {**SETTINGS, "effort": "advanced", "ranker": "lever"})
    assert "No verifier has been trained" in response.text


def test_verifier_of_another_machines_data_folder_is_looked_for_in_ours(tmp_path):
    def here(folder):
        return rules_here(Rules(ranker="lever", verifier=str(folder))).verifier

    assert here(tmp_path / "verifier") == str(data_folder.verifier())
    (tmp_path / "verifier").mkdir()
    assert [here(tmp_path / name) for name in ("verifier", "mine")] == [
        str(tmp_path / name) for name in ("verifier", "mine")
    ]


def test_failed_check_goes_back_to_the_model_and_makes_no_new_version(client, question, solve, model):
    form = {
        "text": question.text,
        "notebook": question.notebook_id,
        "whole": "on",
        "trials": "6 to 9 gives 63",
    }
    client.post(f"/questions/{question.pk}/edit/", {**form, "rounding_from_text": "on"})
    assert "6 → 9 = 63" in client.get(f"/questions/{question.pk}/edit/").text
    run = solve(*programs("6 / 7", "6 + 7 * 5 + 1", "6 * 7"))
    assert (run.state.r, run.version.number) == (3, 1)
    assert "63" not in json.dumps(model.requests[-1]["messages"][-4:])


@pytest.mark.parametrize(
    ("trials", "error"), [("6 9 63", "Line 1 cannot be read"), ("5 → 9 = 63", "no number 5")]
)
def test_check_that_cannot_work_is_refused_with_its_reason(client, question, trials, error):
    form = {"text": question.text, "notebook": question.notebook_id, "trials": trials}
    assert error in client.post(f"/questions/{question.pk}/edit/", form).text


def test_examples_are_similar_approved_solutions_that_the_teacher_may_see(
    teacher, colleague, notebook, question, solve, model
):
    hidden = add_notebook(colleague, "Private")
    approved(teacher, add_question(notebook, Draft("What is 4 times 5?")), "const mine = 4 * 5;")
    approved(colleague, add_question(hidden, Draft("What is 3 times 5?")), "const theirs = 3 * 5;")
    approved(teacher, question, "const own = 6 * 7;")
    solve("const answer = 6 * 7;")
    teacher.learns_from_approvals = True
    teacher.save()
    solve("const answer = 6 * 7;")
    by_default, prompt = map(json.dumps, model.requests)
    assert "const mine" not in by_default
    assert ("const mine" in prompt, "const theirs" in prompt, "const own" in prompt) == (True, False, False)


def test_run_in_a_shared_notebook_holds_no_example_that_a_colleague_may_not_see(
    teacher, colleague, notebook, solve, model
):
    notebook.colleagues.add(colleague)
    exam = add_notebook(teacher, "Exam")
    approved(teacher, add_question(exam, Draft("What is 3 times 5?")), "const secret = 3 * 5;")
    approved(teacher, add_question(notebook, Draft("What is 4 times 5?")), "const ours = 4 * 5;")
    teacher.learns_from_approvals = True
    teacher.save()
    prompt = str(solve("const answer = 6 * 7;").rounds.get().prompt)
    assert ("const ours" in prompt, "const secret" in prompt) == (True, False)
