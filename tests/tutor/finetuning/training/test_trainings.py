import io
import re
import zipfile
from types import SimpleNamespace

import pytest
from django.utils.html import strip_tags

from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft
from progressive.backends.base import Cancelled, Listener, ModelUnavailable
from progressive.backends.defaults import LOCAL_MODEL
from progressive.training.recipe import Recipe
from tests.trainings import sums
from tutor import data_folder
from tutor.finetuning.actions.trainings import TRAINING_TASK, Plan, cancel_training, start_training
from tutor.finetuning.models import Training
from tutor.jobs.models import Job
from tutor.jobs.registry import TASKS
from tutor.language_models import adapter_files
from tutor.language_models.models import AdapterPiece, LocalModel
from tutor.language_models.selectors import activated_adapters
from tutor.workspace.models import Run


def words(client, training=None):
    page = client.get(f"/training/{training.pk}/" if training else "/training/")
    return re.sub(r"\s+", " ", strip_tags(page.text.replace("<td>", " ")))


def in_use():
    return [adapter.name for adapter in activated_adapters()]


def test_a_training_shows_accuracy_and_prog_with_and_without_its_adapter(train, workshop, client):
    training = train(epochs=2, rate="0.001")
    assert workshop.orders == [("small-model", sums(6), Recipe(epochs=2, rate=0.001))]
    page = words(client, training)
    assert re.search(r"Held-out questions \(5\): accuracy 40% likely \S+ to \S+ 80%", page)
    assert re.search(r"Held-out questions: ProG 0.40 likely \S+ to \S+ 0.80", page)
    assert re.search(r"Already solved \(2\): accuracy 100% likely \S+ to \S+ 100%", page)
    assert "Better." in page
    assert "at 70 tokens a second" in page
    assert (in_use(), workshop.loaded, Run.objects.count(), Job.objects.count()) == ([], {""}, 0, 0)


def test_the_page_shows_the_loss_and_the_time_left_while_it_trains(train, workshop, client):
    seen = []
    workshop.meanwhile = lambda: seen.append(words(client, Training.objects.get()))
    train()
    assert "about 10 minutes left" in seen[0]
    assert re.findall(r"Loss: (\d\.\d\d)", seen[0]) == ["2.00", "1.50"]


@pytest.mark.parametrize(
    ("taught", "finding"),
    [
        ({1, 2, 3, 10, 11}, "better"),
        ({1, 10, 11}, "worse"),
        ({1, 3, 10, 11}, "same"),
        ({1, 2, 3, 4, 10}, "mixed"),
    ],
)
def test_only_a_better_adapter_is_activated_by_itself(train, workshop, taught, finding):
    workshop.taught = taught
    training = train(activate_if_better="on")
    assert (training.finding, in_use()) == (finding, [training.name] if finding == "better" else [])


def test_a_new_adapter_must_also_beat_the_one_in_use(train, workshop, client):
    first = train(activate_if_better="on")
    workshop.taught = {1, 2, 3, 10, 11}
    second = train(activate_if_better="on")
    assert (second.finding, in_use()) == ("worse", [first.name])
    assert "With no adapterWith the earlier adapterWith this adapter" in words(client, second)


def test_with_no_question_to_test_on_it_says_so(train, client):
    training = train(held_out=0, solved=0, activate_if_better="on")
    assert "Too few questions to tell" in words(client, training)
    assert in_use() == []


def test_a_failed_training_explains_and_goes_on_without_examples_that_came_or_went(
    train, workshop, press, client
):
    def run_out():
        workshop.meanwhile = lambda: None
        raise ModelUnavailable("The training ran out of memory.")

    workshop.meanwhile = run_out
    training = train()
    assert "The training ran out of memory." in words(client, training)
    workshop.examples = sums(9)[1:]
    press(f"/training/{training.pk}/resume/")
    assert workshop.orders[-1][1] == sums(6)[1:]
    assert Training.objects.get().finding == "better"
    press(f"/training/{training.pk}/resume/", 409)


def test_cancelling_records_no_adapter_and_it_can_be_continued(train, workshop, press):
    def cancel():
        workshop.meanwhile = lambda: None
        cancel_training(Training.objects.get())
        raise Cancelled

    workshop.meanwhile = cancel
    training = train()
    assert (training.status, training.adapter, Job.objects.count()) == ("cancelled", None, 0)
    press(f"/training/{training.pk}/cancel/", 409)
    press(f"/training/{training.pk}/activate/", 409)
    press(f"/training/{training.pk}/resume/")
    assert Training.objects.get().status == "done"


def test_an_interrupted_test_solves_no_question_twice(workshop, do_jobs):
    training = start_training(None, Plan())
    for _step in range(2 + 9):
        TASKS[TRAINING_TASK].step(training.pk, Listener())()
    assert Training.objects.get().seconds_left > 0
    do_jobs()
    # A right answer takes one round, and a wrong one three.
    assert (workshop.asked.count(""), workshop.asked.count(training.name)) == (4 + 3 * 3, 6 + 3)
    assert len(workshop.orders) == 1


def test_one_training_runs_at_a_time_behind_all_other_work(workshop, client):
    client.post("/training/", {"form": "start"})
    assert "Another training is running" in client.post("/training/", {"form": "start"}).text
    assert Job.objects.get(task="training").priority == Job.Priority.TRAINING
    assert client.post(f"/training/{Training.objects.get().pk}/delete/").status_code == 409


@pytest.mark.parametrize("fields", [{"rate": "nan"}, {"rate": "5"}, {"epochs": "0"}, {"rank": "many"}])
def test_a_senseless_setting_is_refused_on_the_form(workshop, client, fields):
    assert "errorlist" in client.post("/training/", {"form": "start", **fields}).text
    assert not Training.objects.exists()


def test_with_no_example_it_says_how_to_get_some(workshop, client, do_jobs):
    workshop.examples = []
    assert "Counting the examples" in words(client)
    do_jobs()
    assert "nothing to train on yet" in client.get("/training/examples/").text
    assert "Correct some of the model" in client.post("/training/", {"form": "start"}).text


def test_the_page_leaves_counting_to_a_job_and_shows_the_last_count_meanwhile(workshop, client, do_jobs):
    workshop.examples = workshop.examples[:2]
    words(client)
    do_jobs()
    workshop.examples = workshop.examples[:1]
    assert re.search("2 examples are ready.*Counting again", words(client))
    do_jobs()
    counted = client.get("/training/examples/").text
    assert ("1 example is ready" in counted, "Counting" in counted) == (True, False)


def test_the_default_model_is_trained_under_its_real_name(train, monkeypatch):
    monkeypatch.delenv("PROGTUTOR_MODEL")
    training = train(activate_if_better="on")
    assert (training.model, in_use()) == (LOCAL_MODEL, [training.name])


def test_the_installations_own_model_is_trained_though_the_default_has_changed(train, monkeypatch):
    monkeypatch.delenv("PROGTUTOR_MODEL")
    LocalModel.objects.create(name="earlier-default")
    training = train(activate_if_better="on")
    assert (training.model, in_use()) == ("earlier-default", [training.name])


def test_folders_of_trainings_deleted_on_another_machine_go_at_the_next(train):
    left = [data_folder.training("deleted"), data_folder.adapter("deleted")]
    for folder in left:
        folder.mkdir(parents=True)
    training = train()
    assert [folder.exists() for folder in (*left, training.adapter.folder)] == [False, False, True]


def test_beside_a_server_a_named_local_model_is_trained_but_not_activated(train, model, client, press):
    assert "ProgTutor cannot train" in words(client)
    assert "errorlist" in client.post("/training/", {"form": "start"}).text
    training = train(model="small-model", activate_if_better="on")
    assert (training.finding, model.requests, in_use()) == ("better", [], [])
    assert "Make that the solving model first" in words(client, training)
    press(f"/training/{training.pk}/activate/", 409)


def test_an_adapter_downloads_in_pefts_layout_from_a_computer_that_did_not_train_it(
    train, client, monkeypatch, tmp_path
):
    monkeypatch.setattr(adapter_files, "_PIECE_BYTES", 2)
    training = train()
    monkeypatch.setenv("PROGTUTOR_DATA", str(tmp_path))
    archive = zipfile.ZipFile(io.BytesIO(client.get(f"/training/{training.pk}/download/").content))
    assert archive.namelist() == ["adapter_config.json", "adapter_model.safetensors"]
    assert [archive.read(name).decode() for name in archive.namelist()] == archive.namelist()
    assert {path.name for path in (tmp_path / "adapters" / training.name).iterdir()} == {*archive.namelist()}


def test_a_school_with_no_training_worker_is_told(workshop, client, monkeypatch):
    training = start_training(None, Plan())
    assert "No worker" not in words(client, training)
    monkeypatch.setattr("tutor.jobs.selectors.settings", SimpleNamespace(REDIS_URL="set", LEASE_SECONDS=10))
    assert "No worker is taking trainings" in words(client, training)


def test_deleting_removes_the_files_but_not_of_the_adapter_in_use(train, press):
    training = train(activate_if_better="on")
    press(f"/training/{training.pk}/delete/", 409)
    assert (training.adapter.folder.exists(), training.folder.exists()) == (True, False)
    press(f"/training/{training.pk}/roll-back/")
    press(f"/training/{training.pk}/delete/", 302)
    assert (training.adapter.folder.exists(), AdapterPiece.objects.count()) == (False, 0)


def test_it_trains_by_itself_only_when_turned_on_and_enough_examples_wait(workshop, press):
    def set_to(**fields):
        press("/training/", 302, form="automatic", **{f"automatic-{name}": v for name, v in fields.items()})
        return Training.objects.count()

    assert set_to(threshold=6) == 0
    assert set_to(enabled="on", threshold=7) == 0
    assert set_to(enabled="on", threshold=6) == 1
    assert (Training.objects.get().automatic, Training.objects.get().finding, in_use()) == (
        True,
        "better",
        [],
    )
    assert set_to(enabled="on", threshold=1) == 1


def test_the_correction_that_reaches_the_threshold_starts_a_training(local, press, notebook):
    press("/training/", 302, form="automatic", **{"automatic-enabled": "on", "automatic-threshold": 1})
    question = add_question(notebook, Draft("Double 3.", "6"))
    press(f"/questions/{question.pk}/solve/")
    assert (question.runs.get().status, Training.objects.count()) == ("failed", 0)
    local.skills[""].add(3)
    press(f"/questions/{question.pk}/solve/")
    assert (Training.objects.get().automatic, Training.objects.get().status) == (True, "done")
    assert all("3 * 2" in example.reply for example in local.orders[0][1])
