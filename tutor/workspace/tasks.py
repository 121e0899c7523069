from contextlib import suppress
from dataclasses import replace

from django.utils.translation import gettext as _

from notebooks_app.refusal import Refusal
from progressive import loop, solver
from progressive.backends.base import Listener, Message, Request
from progressive.feedback import next_edit
from progressive.records import from_json
from tutor.jobs.registry import TASKS, Commit
from tutor.language_models import backends
from tutor.language_models.frozen import backend_for, rules_here
from tutor.language_models.models import Purpose
from tutor.language_models.selectors import config_for
from tutor.pages import live
from tutor.usage.meter import Charge
from tutor.usage.models import Activity
from tutor.workspace import topics
from tutor.workspace.actions import batches, explanations, runs
from tutor.workspace.examples import examples_for
from tutor.workspace.models import Batch, Explanation, Run
from tutor.workspace.staleness import with_staleness


class AdvanceRun:
    def step(self, subject_id: int, listener: Listener) -> Commit:
        run = Run.objects.select_related("version").get(pk=subject_id)
        if run.state.effect is None:
            return lambda: False
        advice = _("Press Solve to start a new run.")
        charge = Charge(run.started_by_id, Activity.SOLVING)
        generates = run.state.effect is loop.Effect.GENERATE
        backend = backend_for(run, listener, advice, charge) if generates else None
        problem = run.problem
        if backend and (not run.state.rounds or next_edit(run.state)):
            problem = replace(problem, examples=examples_for(run.started_by, run.question))
        event = solver.perform(
            replace(run.state, rules=rules_here(run.state.rules)), problem, backend, listener
        )
        if isinstance(event, loop.Executed):
            event = with_staleness(run, event)

        def commit() -> bool:
            if isinstance(event, loop.Generated):
                run.save(update_fields=["model", "engine", "server", "adapter"])
            return runs.record(run.pk, event).effect is not None

        return commit

    def give_up(self, subject_id: int, reason: str) -> None:
        runs.record(subject_id, loop.Paused(reason))

    def audience(self, subject_id: int) -> str:
        """Whoever started it sees it stream, while they can still see its notebook."""
        run = Run.objects.select_related("question__notebook").get(pk=subject_id)
        notebook = run.question.notebook
        by_colleague = notebook.colleagues.filter(pk=run.started_by_id or 0).exists()
        return live.audience(run.started_by_id if by_colleague else notebook.owner_id)


class AdvanceBatch:
    def step(self, subject_id: int, listener: Listener) -> Commit:
        def commit() -> bool:
            batches.advance(subject_id)
            return False

        return commit

    def give_up(self, subject_id: int, reason: str) -> None:
        with suppress(Refusal):
            batches.pause(Batch.objects.get(pk=subject_id), reason)

    def audience(self, subject_id: int) -> str:
        return live.audience(Batch.objects.get(pk=subject_id).started_by_id)


class WriteExplanation:
    def step(self, subject_id: int, listener: Listener) -> Commit:
        explanation = Explanation.objects.get(pk=subject_id)
        charge = Charge(explanation.asked_by_id, Activity.EXPLAINING)
        backend, info = backends.prepare(config_for(Purpose.TUTORING), listener, charge)
        prompt = tuple(from_json(Message, message) for message in explanation.prompt)
        reply = backend.generate(Request(prompt), listener)

        def commit() -> bool:
            explanations.finish_explanation(explanation, info.name, reply)
            return False

        return commit

    def give_up(self, subject_id: int, reason: str) -> None:
        explanations.pause_explanation(Explanation.objects.get(pk=subject_id), reason)

    def audience(self, subject_id: int) -> str:
        return live.audience(Explanation.objects.values_list("asked_by", flat=True).get(pk=subject_id))


TASKS[topics.RUN_TASK] = AdvanceRun()
TASKS[topics.BATCH_TASK] = AdvanceBatch()
TASKS[topics.EXPLANATION_TASK] = WriteExplanation()
