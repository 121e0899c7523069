from contextlib import suppress

from notebooks_app.refusal import Refusal
from progressive.backends.base import Cancelled, Listener, ModelUnavailable
from progressive.backends.config import ModelConfig
from tutor.jobs.registry import TASKS, Commit
from tutor.jobs.selectors import jobs_by_subject
from tutor.language_models import actions, adapters, backends, selectors
from tutor.language_models.connection import try_model
from tutor.language_models.models import Adapter, ModelChoice, Purpose
from tutor.pages import live


class ModelTest:
    """A job, since the first test of a local model downloads it."""

    def step(self, subject_id: int, listener: Listener) -> Commit:
        config = _config(subject_id)
        try:
            result = try_model(config, listener)
        except Cancelled:
            if not (config.uses_server or selectors.report_of(config).name or _is_under_test(config)):
                backends.abandon(config)
            raise
        backends.list_models(config, listener)
        if not config.uses_server and config == selectors.config_for(Purpose.SOLVING):
            with suppress(ModelUnavailable):  # It has passed the test. This only saves the first Solve time.
                backends.read_opening(config, listener)

        def commit() -> bool:
            actions.record_test(config, passed=True, result=result)
            return False

        return commit

    def give_up(self, subject_id: int, reason: str) -> None:
        actions.record_test(_config(subject_id), passed=False, result=reason)

    def audience(self, subject_id: int) -> str:
        return live.ADMINISTRATORS


class LoadAdapter:
    """Merges an adapter that has just come into use, so that the next Solve does not wait for that."""

    def step(self, subject_id: int, listener: Listener) -> Commit:
        stack = selectors.activated_adapters()
        if stack and stack[0].pk == subject_id:
            plain = selectors.plain_config(Purpose.SOLVING)
            backends.release(plain, *map(selectors.adapted, Adapter.objects.all()))
            backends.prepare(selectors.adapted(stack[0]), listener)

        def commit() -> bool:
            adapters.announce()
            return False

        return commit

    def give_up(self, subject_id: int, reason: str) -> None:
        if adapter := Adapter.objects.filter(pk=subject_id).first():
            with suppress(Refusal):
                adapters.roll_back(adapter, problem=reason)

    def audience(self, subject_id: int) -> str:
        return live.ADMINISTRATORS


def _config(choice_id: int) -> ModelConfig:
    return selectors.config_for(Purpose(ModelChoice.objects.get(pk=choice_id).purpose))


def _is_under_test(config: ModelConfig) -> bool:
    testing = jobs_by_subject(actions.TEST_TASK, ModelChoice.objects.values_list("pk", flat=True))
    return config in map(_config, testing)


TASKS[actions.TEST_TASK] = ModelTest()
TASKS[adapters.LOAD_TASK] = LoadAdapter()
