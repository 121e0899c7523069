"""Reads. Each takes the user, and gives only what that user may see."""

from django.db.models import Case, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce

from notebooks_app import selectors as notebooks
from notebooks_app.models import Notebook, Question
from notebooks_app.solutions.selectors import SolutionState, with_solution_state
from progressive.loop import Status
from tutor.accounts.models import User
from tutor.workspace.models import Explanation, Round, Run
from tutor.workspace.statuses import STANDINGS


def runs(user: User) -> QuerySet[Run]:
    return Run.objects.filter(question__notebook__in=notebooks.notebooks(user), question__deleted=None)


def rounds(user: User) -> QuerySet[Round]:
    return Round.objects.filter(run__in=runs(user)).select_related("run__question", "run__version")


def explanations(user: User) -> QuerySet[Explanation]:
    return Explanation.objects.filter(asked_by=user, question__in=notebooks.questions(user))


def best_answer(user: User, question: Question) -> Round | None:
    """Of the rounds on the question's present text, the newest accepted one, else the newest not in doubt."""
    found = rounds(user).filter(
        run__question=question, run__version__text=question.text, answer__isnull=False
    )
    accepted = found.filter(judgment__accepted=True).order_by("pk").last()
    unjudged = found.filter(judgment__isnull=True).order_by("-pk")[:10]
    return accepted or next(
        (round for round in unjudged if not (round.record.faulty or round.record.blocked)), None
    )


def with_standing(questions: QuerySet[Question]) -> QuerySet[Question]:
    """Adds `standing`, from each question's worked solution or else its latest run, and that `run_prog`.

    A teacher's own edit that came to nothing says nothing about the question, so it is passed over.
    """
    latest = Run.objects.filter(
        ~Q(origin=Run.Origin.PROGRAM_EDIT) | Q(status__in=[Status.SOLVED, Status.UNJUDGED]),
        question=OuterRef("pk"),
        version__number=OuterRef("version"),
    ).order_by("-pk")[:1]
    run_status = Coalesce(Subquery(latest.values("status")), Value(""))
    return with_solution_state(questions).annotate(
        standing=Case(
            When(solution=None, then=run_status),
            When(solution__held=True, then=Value(SolutionState.HELD.value)),
            default=F("solution_state"),
        ),
        run_prog=Subquery(latest.values("prog")),
    )


def listed_questions(
    user: User, notebook: Notebook, *, search: str = "", tag: str = "", status: str = ""
) -> QuerySet[Question]:
    """The notebook's questions; a search looks in all the user's notebooks."""
    found = notebooks.questions(user)
    found = notebooks.search(found, search) if search else found.filter(notebook=notebook)
    if tag:
        found = found.filter(tags__name=tag)
    found = with_standing(found).order_by("notebook_id", "position")
    if status:
        found = found.filter(Q(standing__in=[s for s, standing in STANDINGS.items() if standing == status]))
    return found
