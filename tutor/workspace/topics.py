"""The names under which the workspace's jobs are queued and its changes are announced."""

from notebooks_app.models import Notebook, Question
from tutor.pages import live

RUN_TASK = "run"
BATCH_TASK = "batch"
EXPLANATION_TASK = "explanation"
QUESTIONS = "questions"


def announce_notebook(notebook: Notebook, *topics: str) -> None:
    """Its list changed, for everyone who works in it."""
    for user_id in (notebook.owner_id, *notebook.colleagues.values_list("pk", flat=True)):
        live.announce(live.audience(user_id), QUESTIONS, *topics)


def announce_question(question: Question) -> None:
    """Its row in the list changed, or its chat did."""
    announce_notebook(question.notebook, f"question-{question.pk}")


def announce_chat(user_id: int, question_id: int) -> None:
    live.announce(live.audience(user_id), f"question-{question_id}")


def announce_note(user_id: int, question_id: int) -> None:
    live.announce(live.audience(user_id), f"note-{question_id}")
