from contextlib import suppress

from notebooks_app.refusal import Refusal
from progressive.backends.base import Listener
from progressive.training.split import Split
from tutor.finetuning import datasets, training_stages
from tutor.finetuning.actions import trainings as actions
from tutor.finetuning.models import ExampleCount, Training
from tutor.finetuning.selectors import trainings as selectors
from tutor.jobs.registry import TASKS, Commit
from tutor.pages import live

_STEPS = {
    Training.Stage.GATHERING: training_stages.gather,
    Training.Stage.LEARNING: training_stages.learn,
    Training.Stage.COMPARING: training_stages.compare,
}


class AdvanceTraining:
    def step(self, subject_id: int, listener: Listener) -> Commit:
        training = selectors.trainings(None).filter(pk=subject_id, status=Training.Status.RUNNING).first()
        return _STEPS[Training.Stage(training.stage)](training, listener) if training else lambda: False

    def give_up(self, subject_id: int, reason: str) -> None:
        actions.stop(subject_id, Training.Status.FAILED, reason)

    def audience(self, subject_id: int) -> str:
        return live.ADMINISTRATORS


class TrainIfDue:
    def step(self, subject_id: int, listener: Listener) -> Commit:
        setting = selectors.automatic_training()
        idle = setting.enabled and selectors.running_training(None) is None
        due = idle and selectors.new_examples() >= setting.threshold

        def commit() -> bool:
            if due:
                plan = actions.Plan(activate_if_better=setting.activate_if_better)
                with suppress(Refusal):  # The training page says why a server's model cannot be trained.
                    actions.start_training(None, plan, automatic=True)
            return False

        return commit

    def give_up(self, subject_id: int, reason: str) -> None:
        """The next new example queues this again."""

    def audience(self, subject_id: int) -> str:
        return live.ADMINISTRATORS


class CountExamples:
    def step(self, subject_id: int, listener: Listener) -> Commit:
        count = ExampleCount(
            pk=1,
            ready=sum(1 for _example in datasets.examples(Split.TRAIN)),
            held_out=sum(1 for _example in datasets.examples(Split.HELD_OUT)),
            new=selectors.new_examples() if selectors.trainings(None).exists() else None,
        )

        def commit() -> bool:
            count.save()
            live.announce(live.ADMINISTRATORS, "examples")
            return False

        return commit

    def give_up(self, subject_id: int, reason: str) -> None:
        """The page then shows no count, and tries again when it is next opened."""
        ExampleCount.objects.all().delete()
        live.announce(live.ADMINISTRATORS, "examples")

    def audience(self, subject_id: int) -> str:
        return live.ADMINISTRATORS


TASKS[actions.COUNT_TASK] = CountExamples()
TASKS[actions.TRAINING_TASK] = AdvanceTraining()
TASKS[actions.CHECK_TASK] = TrainIfDue()
