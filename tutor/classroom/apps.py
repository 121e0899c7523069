from django.apps import AppConfig


class ClassroomConfig(AppConfig):
    name = "tutor.classroom"

    def ready(self) -> None:
        from notebooks_app.signals import question_reworded
        from notebooks_app.solutions.signals import publication_changed
        from tutor.classroom import remarking, topics
        from tutor.jobs.registry import TASKS

        TASKS[topics.REMARK_TASK] = remarking.MarkAgain()
        question_reworded.connect(remarking.on_reworded)
        publication_changed.connect(remarking.on_published)
