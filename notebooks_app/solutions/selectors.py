"""These narrow questions that the caller has already selected for its user."""

from enum import StrEnum

from django.db.models import Case, F, Q, QuerySet, Value, When

from notebooks_app.models import Question, SolutionVersion, WorkedSolution


class SolutionState(StrEnum):
    NONE = "none"
    DRAFT = "draft"
    PUBLISHED = "published"
    OUTDATED = "outdated"
    HELD = "held"


def is_verified(path: str = "") -> Q:
    """A filter on questions, or on rows that reach one by a `path` such as "question__"."""
    return Q(**{f"{path}solution__published__question_version__number": F(f"{path}version")})


def is_approved(path: str = "") -> Q:
    """Likewise: the draft is approved for the question as it stands."""
    return Q(
        **{f"{path}solution__question_version__number": F(f"{path}version"), f"{path}solution__held": False}
    )


def verified(questions: QuerySet[Question]) -> QuerySet[Question]:
    return with_solutions(questions.filter(is_verified()))


def with_solutions(questions: QuerySet[Question]) -> QuerySet[Question]:
    """After this, `verified_version` and the version's `worked` and `key` make no query."""
    return questions.select_related("solution__published__question_version")


def with_solution_state(questions: QuerySet[Question]) -> QuerySet[Question]:
    """Annotate each with `solution_state`."""
    state = Case(
        When(solution=None, then=Value(SolutionState.NONE.value)),
        When(is_verified(), then=Value(SolutionState.PUBLISHED.value)),
        When(is_approved(), then=Value(SolutionState.DRAFT.value)),
        When(solution__held=True, then=Value(SolutionState.HELD.value)),
        default=Value(SolutionState.OUTDATED.value),
    )
    return questions.annotate(solution_state=state)


def awaits_publishing() -> Q:
    """Approved for its present wording, while students get no solution or that of another program."""
    return is_approved() & (
        Q(solution__published=None)
        | Q(solution__published__question_version__number__lt=F("version"))
        | ~Q(solution__published__program=F("solution__program"))
    )


def unpublished(questions: QuerySet[Question]) -> QuerySet[Question]:
    return questions.filter(awaits_publishing())


def solution_of(question: Question) -> WorkedSolution | None:
    return getattr(question, "solution", None)


def verified_version(question: Question) -> SolutionVersion | None:
    """The version that is published and not withdrawn, unless the question has been edited since."""
    solution = solution_of(question)
    version = solution.published if solution else None
    return version if version and version.question_version.number == question.version else None
