"""Trainings cover the whole school, so they are for administrators. No user means a command or a job."""

from django.db.models import QuerySet

from progressive.evaluation.outcome import Outcome
from progressive.records import from_json
from progressive.training.comparing import Showing, Side
from tutor.accounts.models import User
from tutor.accounts.selectors import require_administrator
from tutor.finetuning import datasets
from tutor.finetuning.models import AutomaticTraining, ExampleCount, Training


def trainings(user: User | None) -> QuerySet[Training]:
    if user:
        require_administrator(user)
    return Training.objects.select_related("adapter").defer("examples")


def running_training(user: User | None) -> Training | None:
    return trainings(user).filter(status=Training.Status.RUNNING).first()


def automatic_training() -> AutomaticTraining:
    return AutomaticTraining.objects.first() or AutomaticTraining(pk=1)


def example_count(user: User) -> ExampleCount | None:
    require_administrator(user)
    return ExampleCount.objects.first()


def new_examples() -> int:
    """Since the last training began, even if it failed: the same fault must not start one after another."""
    since, known = Training.objects.order_by("created").values_list("created", "examples").last() or (
        None,
        [],
    )
    return datasets.count_new_examples(since, set(known))


def sides(training: Training) -> dict[str, Side]:
    """The outcomes so far, by the adapter's name: the plain model's first, and the training's own last."""
    trials = list(training.trials.filter(outcome__isnull=False).values_list("adapter", "held_out", "outcome"))

    def showing(adapter: str, held_out: bool) -> Showing:
        return Showing([from_json(Outcome, trial[2]) for trial in trials if trial[:2] == (adapter, held_out)])

    names = dict.fromkeys(["", training.rival, training.name])
    return {name: Side(showing(name, True), showing(name, False)) for name in names}
