from typing import Any

from django.apps import AppConfig


class WorkspaceConfig(AppConfig):
    name = "tutor.workspace"

    def ready(self) -> None:
        from notebooks_app.signals import question_reworded
        from tutor.workspace.actions.reviews import recheck_approval

        def recheck(**details: Any) -> None:
            recheck_approval(details["question"])

        question_reworded.connect(recheck, weak=False, dispatch_uid="recheck_approval")
