"""A question's chat as the page shows it: its runs and the user's explanations, oldest first."""

import re
from dataclasses import dataclass

from notebooks_app.models import Question
from progressive.solutions.numerals import counts_in, numerals_in, values_in
from tutor.accounts.models import User
from tutor.jobs.models import Job
from tutor.jobs.selectors import jobs_by_subject
from tutor.workspace import selectors, topics
from tutor.workspace.models import Explanation, Run

_SETS_A_TASK = re.compile(
    r"\W*(?:(?:now|please|next),? )?(?:(?:solve|simplify|expand|factori[sz]e|differentiate|integrate|evaluate"
    r"|calculate|work out|find|convert)\b|what(?: is|'s) \W*\d)",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(r"\b(?:it|this|that|step|here|another|mistake|error)\b", re.IGNORECASE)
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


def may_be_new(user: User, question: Question, message: str) -> bool:
    """Whether it sets a task or brings numbers. A run would work that out exactly, and prose would not."""
    if _SETS_A_TASK.match(message) and not _POINTS_BACK.search(message):
        return True
    comma, round = question.notebook.decimal_comma, selectors.best_answer(user, question)
    steps = round.record.execution.steps if round and round.record.execution else ()
    shown = [question.text, question.key, *(f"{s.working} {s.value.text if s.value else ''}" for s in steps)]
    known = values_in("\n".join(shown), decimal_comma=comma)
    typed = [*numerals_in(message, decimal_comma=comma), *(n for n in counts_in(message) if n.value > 2)]
    return any(n.value not in known and not (n.is_label or n.is_rounding) for n in typed)
