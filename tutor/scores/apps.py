from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_save


class ScoresConfig(AppConfig):
    name = "tutor.scores"

    def ready(self) -> None:
        from notebooks_app.signals import question_reworded
        from notebooks_app.solutions.signals import solution_changed
        from tutor.scores import counting
        from tutor.workspace.models import Run

        def recount(**details: Any) -> None:
            counting.recount(details["instance"])

        def follow_key(**details: Any) -> None:
            counting.follow_key(details["question"])

        def follow_approval(**details: Any) -> None:
            counting.follow_approval(details["question"])

        post_save.connect(recount, sender=Run, weak=False, dispatch_uid="recount_run")
        question_reworded.connect(follow_key, weak=False, dispatch_uid="scores_follow_key")
        solution_changed.connect(follow_approval, weak=False, dispatch_uid="scores_follow_approval")
