from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_save


class FinetuningConfig(AppConfig):
    name = "tutor.finetuning"

    def ready(self) -> None:
        from notebooks_app.solutions.signals import solution_changed
        from progressive.loop import Status
        from tutor.finetuning import training_tasks  # noqa: F401 (it registers them)
        from tutor.finetuning.actions.trainings import check_later
        from tutor.finetuning.models import Failure
        from tutor.workspace.models import Run

        # An example comes about when a program is accepted or approved after a failure.
        def after_run(**details: Any) -> None:
            run = details["instance"]
            failures = Failure.objects.filter(round__run__question=run.question_id)
            if run.status == Status.SOLVED and failures.exists():
                check_later()

        def after_approval(**details: Any) -> None:
            check_later()

        post_save.connect(after_run, sender=Run, weak=False, dispatch_uid="training_after_run")
        solution_changed.connect(after_approval, weak=False, dispatch_uid="training_after_approval")
