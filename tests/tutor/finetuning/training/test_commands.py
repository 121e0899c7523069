import json

import pytest

from progressive.backends.base import ModelUnavailable
from tutor import cli
from tutor.finetuning.actions.trainings import Plan, start_training
from tutor.finetuning.models import Training


@pytest.fixture
def command(workshop, monkeypatch, capsys):
    """Runs in this process, where the scripted trainer is. Gives the status, the output and the errors."""
    for module in (cli.train, cli.adapters, cli.solve, cli.evaluate):
        monkeypatch.setattr(module, "open_site", lambda: None)

    def command(*arguments):
        monkeypatch.setattr("sys.argv", ["progtutor", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            cli.main()
        return ending.value.code or 0, *capsys.readouterr()

    return command


def test_train_reports_both_sides_and_other_commands_use_the_adapter(command, tmp_path):
    status, out, _notes = command("train", "--activate", "--json")
    report = json.loads(out)
    assert (status, report["finding"], report["active"], report["tokens_per_second"]) == (
        0,
        "better",
        True,
        70,
    )
    assert {name: side["held_out"]["correct"] for name, side in report["comparison"].items()} == {
        "without": 2,
        "with": 4,
    }
    name, questions = report["adapter"], tmp_path / "questions.jsonl"
    questions.write_text('{"question": "Double 4.", "answer": "8"}')
    _status, out, notes = command("evaluate", questions, "--json")
    assert (json.loads(out)["correct"], f"adapter {name}" in notes) == (1, True)
    _status, out, notes = command("solve", "Double 4.", "--json")
    assert (json.loads(out)["answer"], f"adapter {name}" in notes) == ("8", True)

    assert "No adapter is in use" in command("adapters", "--roll-back")[1]
    assert json.loads(command("evaluate", questions, "--json")[1])["correct"] == 0
    assert json.loads(command("adapters", "--activate", name, "--json")[1])["adapters"][0]["active"]


def test_train_prints_a_table_and_its_progress(command):
    status, out, notes = command("train", "--epochs", 2)
    assert status == 0
    assert all(words in out for words in ("1.750, 0.375", "2 of 5", "4 of 5", "Better.", "--activate"))
    assert "Gathering" in notes


@pytest.mark.parametrize("stop", [KeyboardInterrupt(), ModelUnavailable("The disk is full.")])
def test_a_stopped_training_says_how_to_go_on(command, workshop, stop):
    def interrupt():
        workshop.meanwhile = lambda: None
        raise stop

    workshop.meanwhile = interrupt
    status, out, notes = command("train")
    assert (bool(status), out, "train --resume" in notes) == (True, "", True)
    assert command("train", "--resume")[0] == 0
    assert Training.objects.get().status == "done"


def test_a_training_whose_process_was_killed_is_taken_over(command):
    start_training(None, Plan())
    assert "was interrupted" in command("train")[2]
    assert command("train", "--resume")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["train", "--rate", "0"], "learning rate"),
        (["train", "--epochs", "0"], "--epochs"),
        (["train", "--resume"], "no unfinished training"),
        (["train"], "The solving model is on a server"),
        (["adapters", "--activate", "../x"], "There is no adapter"),
        (["adapters", "--roll-back"], "nothing to roll back"),
    ],
)
def test_a_mistake_gets_one_line(command, model, arguments, words):
    status, out, notes = command(*arguments)
    assert (bool(status), out, notes.count("\n"), words in notes) == (True, "", 1, True)
