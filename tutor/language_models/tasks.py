from progressive.backends.base import Listener
from progressive.backends.config import ModelConfig
from tutor.jobs.registry import TASKS, Commit
from tutor.language_models import actions, selectors
from tutor.language_models.connection import try_model
from tutor.language_models.models import ModelChoice, Purpose
from tutor.pages import live


class ModelTest:
    """A job, since the first test of a local model downloads it."""

    def step(self, subject_id: int, listener: Listener) -> Commit:
        config = _config(subject_id)
        result = try_model(config, listener)

        def commit() -> bool:
            actions.record_test(config, passed=True, result=result)
            return False

        return commit

    def give_up(self, subject_id: int, reason: str) -> None:
        actions.record_test(_config(subject_id), passed=False, result=reason)

    def audience(self, subject_id: int) -> str:
        return live.ADMINISTRATORS


def _config(choice_id: int) -> ModelConfig:
    return selectors.config_for(Purpose(ModelChoice.objects.get(pk=choice_id).purpose))


TASKS[actions.TEST_TASK] = ModelTest()
