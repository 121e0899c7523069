import pytest

from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft
from notebooks_app.models import Question
from progressive.backends.base import Listener
from tests.trainings import trained_adapter
from tutor.exporting.archive import packing, records
from tutor.language_models import backends
from tutor.language_models.models import Purpose
from tutor.language_models.selectors import config_for
from tutor.scores.models import RunScore
from tutor.workspace.quoted_examples import QuotedExamples


@pytest.fixture
def first(local):
    local.skills["first"] = {3}
    return trained_adapter("first")


@pytest.fixture
def second(local):
    local.skills["second"] = {3}
    return trained_adapter("second")


@pytest.fixture
def ask(press, notebook):
    def ask(key="6"):
        question = add_question(notebook, Draft("Double 3.", key))
        press(f"/questions/{question.pk}/solve/")
        return question.runs.get()

    return ask


def test_activating_and_rolling_back_change_the_next_run(first, second, press, ask, client):
    runs = [ask()]
    for training, action in [(first, "activate"), (second, "activate"), (second, "roll-back")]:
        press(f"/training/{training.pk}/{action}/")
        runs.append(ask())
    assert "With the adapter first" in client.get("/settings/models/badge/").text
    press(f"/training/{second.pk}/roll-back/", 409)
    press(f"/training/{first.pk}/roll-back/")
    runs.append(ask())
    assert [run.adapter for run in runs] == ["", "first", "second", "first", ""]
    assert [run.status for run in runs] == ["failed", "solved", "solved", "solved", "failed"]
    assert "small-model + second" in client.get(f"/questions/{runs[2].question_id}/").text
    labels = {"small-model", "small-model + first", "small-model + second"}
    assert set(RunScore.objects.values_list("model", flat=True)) == labels
    archived = packing._run(runs[1], 1, QuotedExamples(Question.objects.all())).model_dump_json()
    assert records.RunRecord.model_validate_json(archived).adapter == "first"


@pytest.mark.parametrize("began_with", ["", "first"])
def test_a_run_in_progress_keeps_the_adapter_that_it_began_with(first, second, press, ask, local, began_with):
    if began_with:
        press(f"/training/{first.pk}/activate/")
    run = ask(key="")
    press(f"/training/{second.pk}/activate/")
    press(f"/rounds/{run.rounds.get().pk}/reject/", reason="No.")
    run.refresh_from_db()
    assert (local.asked, run.adapter) == ([began_with] * 2, began_with)


def test_a_run_whose_adapter_was_deleted_pauses(first, press, ask):
    press(f"/training/{first.pk}/activate/")
    run = ask(key="")
    press(f"/training/{first.pk}/roll-back/")
    press(f"/training/{first.pk}/delete/", 302)
    press(f"/rounds/{run.rounds.get().pk}/reject/", reason="No.")
    run.refresh_from_db()
    assert (run.status, "the adapter first, which is no longer here" in run.reason) == ("paused", True)


def test_a_worker_on_another_computer_solves_with_the_adapter(first, press, ask, monkeypatch, tmp_path):
    press(f"/training/{first.pk}/activate/")
    monkeypatch.setenv("PROGTUTOR_DATA", str(tmp_path))
    run = ask()
    assert (run.status, run.adapter, (tmp_path / "adapters" / "first").is_dir()) == ("solved", "first", True)


def test_a_copy_that_cannot_be_written_pauses_the_run(first, press, ask, monkeypatch, tmp_path):
    press(f"/training/{first.pk}/activate/")
    monkeypatch.setenv("PROGTUTOR_DATA", str(tmp_path))
    (tmp_path / "adapters").touch()
    run = ask()
    assert (run.status, "Check the disk" in run.reason) == ("paused", True)


def test_the_tutor_never_gets_the_adapter(first, press, question, local):
    press(f"/training/{first.pk}/activate/")
    press(f"/questions/{question.pk}/explain/")
    assert local.asked == [""]


def test_an_adapter_is_set_aside_while_another_model_solves(first, press, ask, monkeypatch):
    press(f"/training/{first.pk}/activate/")
    monkeypatch.setenv("PROGTUTOR_MODEL", "other-model")
    assert ask().adapter == ""
    monkeypatch.setenv("PROGTUTOR_MODEL", "small-model")
    assert ask().adapter == "first"


def test_an_adapter_that_does_not_load_is_rolled_back_with_the_reason(first, press, ask, client):
    damaged = trained_adapter("damaged")
    press(f"/training/{first.pk}/activate/")
    press(f"/training/{damaged.pk}/activate/")
    assert "rolled back. The adapter is damaged." in client.get(f"/training/{damaged.pk}/").text
    assert ask().adapter == "first"


def test_an_adapter_that_is_out_of_use_leaves_memory(first, second, press, local, monkeypatch):
    press(f"/training/{first.pk}/activate/")
    press(f"/training/{second.pk}/activate/")
    assert local.loaded == {"second"}
    press(f"/training/{second.pk}/roll-back/")
    press(f"/training/{first.pk}/roll-back/")
    monkeypatch.setattr(backends, "_IDLE_SECONDS", -1)
    backends.prepare(config_for(Purpose.SOLVING), Listener())
    assert local.loaded == {""}
