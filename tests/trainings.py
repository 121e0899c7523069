"""Examples and adapters for the tests of training."""

from pathlib import Path
from tempfile import TemporaryDirectory

from progressive.backends.base import Message
from progressive.backends.local.adapters import FILES
from progressive.training.examples import Example, Kind

OPENING = (
    Message("system", "Write a program for the question."),
    Message("user", "What is 2 + 2?"),
    Message("assistant", "const answer = 2 + 2;"),
)


def sums(count):
    """They share an opening, and differ in length."""
    questions = [" + ".join([str(number)] * (2 + number % 3)) for number in range(count)]
    return [
        Example((*OPENING, Message("user", f"What is {sum}?")), f"const answer = {sum};", Kind.SOLVE, sum)
        for sum in questions
    ]


def write_adapter(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name in FILES:
        (folder / name).write_text(name)


def trained_adapter(name: str = "2030-01-01-abcdef", model: str = "small-model"):
    """A finished training. Its adapter's files cannot be loaded."""
    from tutor.finetuning.models import Training
    from tutor.language_models import adapter_files

    with TemporaryDirectory() as folder:
        write_adapter(Path(folder))
        adapter = adapter_files.store(name, model, Path(folder))
    finished = {"stage": Training.Stage.FINISHED, "status": Training.Status.DONE, "finding": "untested"}
    return Training.objects.create(name=name, model=model, recipe={}, adapter=adapter, **finished)
