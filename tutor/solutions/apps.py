from typing import Any

from django.apps import AppConfig


class SolutionsConfig(AppConfig):
    name = "tutor.solutions"

    def ready(self) -> None:
        from notebooks_app.solutions.signals import solution_changed
        from tutor.workspace.topics import announce_question

        def announce(**details: Any) -> None:
            announce_question(details["question"])

        solution_changed.connect(announce, weak=False, dispatch_uid="announce_solution")
