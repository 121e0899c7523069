"""The names under which the workspace's jobs are queued and its changes are announced."""

from notebooks_app.models import Question
from tutor.pages import live

RUN_TASK = "run"
EXPLANATION_TASK = "explanation"
QUESTIONS = "questions"


def announce_question(question: Question) -> None:
    """Its row in the list changed, or its chat did."""
    live.announce(live.audience(question.notebook.owner_id), QUESTIONS, f"question-{question.pk}")


def announce_chat(user_id: int, question_id: int) -> None:
    live.announce(live.audience(user_id), f"question-{question_id}")


def announce_note(user_id: int, question_id: int) -> None:
    live.announce(live.audience(user_id), f"note-{question_id}")
