"""A teacher's assignments, and the questions that can go in one."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from notebooks_app import selectors as library
from notebooks_app.models import Question
from notebooks_app.solutions.selectors import is_verified, with_solutions
from tutor.accounts.models import User
from tutor.classroom.models import AssignedQuestion, Assignment, Classroom, Work
from tutor.classroom.selectors.enrolment import standing_items


@dataclass(frozen=True)
class Progress:
    """By the student's id: how many are `right`, and apart from those, `helped` by the solution."""

    assignment: Assignment
    questions: int
    students: int
    right: Counter[int]
    helped: Counter[int]

    @property
    def finished(self) -> int:
        return sum(count == self.questions for count in (self.right + self.helped).values())

    @property
    def percent(self) -> int:
        return self._share(self.right)

    @property
    def percent_helped(self) -> int:
        return self._share(self.helped)

    def _share(self, counts: Counter[int]) -> int:
        return 100 * counts.total() // max(1, self.questions * self.students)


def assignments(teacher: User) -> QuerySet[Assignment]:
    """Deleted ones too, whose results can still be read."""
    return Assignment.objects.filter(classroom__teacher=teacher).select_related("classroom")


def items(teacher: User) -> QuerySet[AssignedQuestion]:
    found = AssignedQuestion.objects.filter(assignment__classroom__teacher=teacher)
    return found.select_related(
        "assignment__classroom", "question__notebook", "question__solution__published__question_version"
    )


def items_in(assignment: Assignment) -> list[AssignedQuestion]:
    found = standing_items().filter(assignment=assignment)
    return list(found.select_related("question__notebook", "question__solution__published__question_version"))


def opening_elsewhere(assignment: Assignment) -> list[Assignment]:
    """The class's other assignments that let students at one of its solutions sooner than it does."""
    if assignment.open_to_all:
        return []
    questions = standing_items().filter(assignment=assignment).values("question")
    sharing = standing_items().filter(question__in=questions).values("assignment")
    others = assignment.classroom.assignments.filter(pk__in=sharing, deleted=None).exclude(pk=assignment.pk)
    return [other for other in others if _opens_sooner(other, assignment)]


def _opens_sooner(one: Assignment, other: Assignment) -> bool:
    if one.open_to_all or one.opens == Assignment.Opens.AFTER_TRIES:
        return one.open_to_all or other.opens != one.opens or one.tries_to_open < other.tries_to_open
    if one.opens == Assignment.Opens.AFTER_DUE and one.due:
        return other.opens != one.opens or other.due is None or one.due < other.due
    return False


def assigned_questions(teacher: User) -> QuerySet[Question]:
    return Question.objects.filter(pk__in=items(teacher).values("question"))


def assignable(teacher: User, assignment: Assignment | None = None) -> QuerySet[Question]:
    """Verified questions, and those already in the assignment, even if edited or unshared since."""
    allowed = Q(is_verified(), notebook__in=library.notebooks(teacher))
    if assignment:
        # A union, since an OR would have the database go through every question in the school.
        verified = Question.objects.filter(allowed).order_by().values("pk")
        allowed = Q(pk__in=verified.union(assignment.items.order_by().values("question"), all=True))
    found = Question.objects.filter(allowed, deleted=None, notebook__deleted=None)
    return with_solutions(found).select_related("notebook").order_by("notebook", "position", "pk")


def progress(classroom: Classroom, listed: Iterable[Assignment]) -> list[Progress]:
    listed = list(listed)
    standing = standing_items().filter(assignment__in=listed)
    sizes = Counter(standing.values_list("assignment", flat=True))
    present = list(classroom.memberships.filter(removed=None).values_list("student", flat=True))
    solved: dict[tuple[int, bool], Counter[int]] = defaultdict(Counter)
    works = Work.objects.filter(item__in=standing, student__in=present, practice=0, solved=True).order_by()
    counted = works.values_list("item__assignment", "after_solution", "student").annotate(Count("pk"))
    for assignment_id, helped, student_id, count in counted:
        solved[assignment_id, helped][student_id] = count
    return [
        Progress(each, sizes[each.pk], len(present), solved[each.pk, False], solved[each.pk, True])
        for each in listed
    ]
