from contextlib import suppress
from dataclasses import replace
from functools import partial

from django.utils.translation import gettext as _

from notebooks_app.refusal import Refusal
from progressive.backends.base import Listener
from progressive.evaluation.measure import measure
from progressive.evaluation.rows import Row
from progressive.problem import Problem
from progressive.records import from_json
from tutor.jobs.registry import TASKS, Commit
from tutor.language_models.frozen import backend_for, rules_here
from tutor.pages import live
from tutor.scores import counting, topics
from tutor.scores.comparisons import actions
from tutor.scores.models import Comparison
from tutor.usage.meter import Charge
from tutor.usage.models import Activity


class CountRuns:
    def step(self, subject_id: int, listener: Listener) -> Commit:
        return counting.count_some(subject_id)

    def give_up(self, subject_id: int, reason: str) -> None:
        """The scores page says how many runs are missing, and queues this again."""

    def audience(self, subject_id: int) -> str:
        return live.ADMINISTRATORS


class TryNext:
    """One question under one set-up."""

    def step(self, subject_id: int, listener: Listener) -> Commit:
        comparison = Comparison.objects.filter(pk=subject_id, notebook__deleted=None).first()
        if comparison is None:
            return partial(actions.set_aside, subject_id)
        index, setup = divmod(comparison.done, len(comparison.setups))
        question = comparison.questions.filter(number=index + 1).first()
        if question is None:
            return partial(actions.record, comparison, None)
        advice = _("Choose that model again to go on, or cancel this comparison and start a new one.")
        backend = backend_for(
            comparison, listener, advice, Charge(comparison.started_by_id, Activity.COMPARING)
        )
        # What the model writes is not shown: no one reads along with hundreds of trials.
        quiet = listener.without_text()
        listener.on_text("")
        method = comparison.methods[setup]
        method = replace(method, rules=rules_here(method.rules))
        outcome = measure(Row(from_json(Problem, question.problem)), method, backend, quiet)
        return partial(actions.record, comparison, actions.Tried(question, setup, outcome))

    def give_up(self, subject_id: int, reason: str) -> None:
        with suppress(Refusal):
            actions.pause(subject_id, reason)

    def audience(self, subject_id: int) -> str:
        starters = Comparison.objects.filter(pk=subject_id).values_list("started_by", flat=True)
        return live.audience(starters.first())


TASKS[topics.COUNTING_TASK] = CountRuns()
TASKS[topics.COMPARISON_TASK] = TryNext()
