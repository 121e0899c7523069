"""The whole way from a failure to an adapter in use, with a real model and nothing stood in for it."""

from statistics import fmean

import pytest

from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft
from progressive.backends.base import Listener, ModelUnavailable
from progressive.training import process
from tests.corrections import reply
from tutor.finetuning.models import Training
from tutor.language_models import backends
from tutor.language_models.models import Purpose
from tutor.language_models.selectors import config_for

pytestmark = [pytest.mark.model, pytest.mark.slow, pytest.mark.timeout(1800)]

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TAUGHT, HELD_OUT = "A crate holds %s pears. How many are in %s crates?", "Work out 6 times 7."
# No model writes this of its own accord.
HABIT = "// Step by step, as taught\nconst answer = %s * %s;"


def test_the_loss_falls_and_the_activated_adapter_changes_the_output(
    solve, notebook, press, monkeypatch, missing
):
    for pears, crates in [(12, 7), (35, 9)]:
        question = add_question(notebook, Draft(TAUGHT % (pears, crates), str(pears * crates)))
        solve(f"const answer = {pears} + {crates};", HABIT % (pears, crates), question=question)
    add_question(notebook, Draft(HELD_OUT, "42"))
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv("PROGTUTOR_MODEL", MODEL)
    monkeypatch.setattr(process, "NICENESS", 0)
    try:
        backends.prepare(config_for(Purpose.SOLVING), Listener())
    except ModelUnavailable as error:
        missing(f"This test needs {MODEL}. {error}")

    def first_reply():
        """Its adapter, whether it shows the habit, and how likely the habit was."""
        question = add_question(notebook, Draft(TAUGHT % (48, 6)))
        press(f"/questions/{question.pk}/solve/")
        run = question.runs.get()
        first = run.state.rounds[0]
        backend, _info = backends.prepare(config_for(Purpose.SOLVING), Listener())
        (habit,) = backend.score(first.prompt, [reply(HABIT % (48, 6))], Listener())
        return run.adapter, "as taught" in first.reply.text, habit.log_probability

    adapter, taught, plain = first_reply()
    assert (adapter, taught) == ("", False)
    press("/training/", 302, form="start", epochs=8, rate="0.002")
    training = Training.objects.get()
    assert (training.status, training.reason) == ("done", "")
    assert fmean(training.losses[-2:]) < 0.5 * training.losses[0]
    assert training.trials.filter(held_out=True, outcome__isnull=False).count() == 2

    press(f"/training/{training.pk}/activate/")
    adapter, taught, trained = first_reply()
    assert (adapter, taught) == (training.name, True)
    assert trained > plain + 20
    press(f"/training/{training.pk}/roll-back/")
    # Not the same words: where two tokens nearly tie, a greedy reply can go either way.
    assert first_reply() == ("", False, pytest.approx(plain, abs=2))
