"""A question's chat as the page shows it: its runs and the user's explanations, oldest first."""

from dataclasses import dataclass

from notebooks_app.models import Question
from tutor.accounts.models import User
from tutor.jobs.models import Job
from tutor.jobs.selectors import jobs_by_subject
from tutor.workspace import selectors, topics
from tutor.workspace.models import Explanation, Run

PAGE = 12


@dataclass(frozen=True)
class Entry:
    """Has a run or an explanation. `job` holds what is streaming for it."""

    job: Job | None
    run: Run | None = None
    explanation: Explanation | None = None


@dataclass(frozen=True)
class Chat:
    """`earlier` is the size of chat that would show more, or None where all of it is shown."""

    entries: list[Entry]
    size: int
    earlier: int | None


def chat(user: User, question: Question, size: int = PAGE) -> Chat:
    runs = selectors.runs(user).filter(question=question).select_related("version").prefetch_related("rounds")
    explanations = selectors.explanations(user).filter(question=question).defer("prompt")
    newest: list[Run | Explanation] = [
        *runs.order_by("-pk")[: size + 1],
        *explanations.order_by("-pk")[: size + 1],
    ]
    shown = sorted(newest, key=lambda item: item.created)[-size:]
    run_jobs = jobs_by_subject(topics.RUN_TASK, [item.pk for item in shown])
    explanation_jobs = jobs_by_subject(topics.EXPLANATION_TASK, [item.pk for item in shown])
    entries = [
        Entry(run_jobs.get(item.pk), run=item)
        if isinstance(item, Run)
        else Entry(explanation_jobs.get(item.pk), explanation=item)
        for item in shown
    ]
    return Chat(entries, size, size + PAGE if len(newest) > size else None)
