from django.db.models import QuerySet

from progressive.masking import Person, Roster
from tutor.accounts.models import User
from tutor.classroom.models import AssignedQuestion, Membership, Message, OwnQuestion, Work
from tutor.classroom.selectors.enrolment import classes_of, items_of

_SOLUTION = "question__solution__published__question_version"
_ALL_OF_A_WORK = ("item__assignment__classroom", "item__question__notebook", f"item__{_SOLUTION}")


def items(student: User) -> QuerySet[AssignedQuestion]:
    return items_of(student).select_related(_SOLUTION)


def works(student: User) -> QuerySet[Work]:
    return Work.objects.filter(student=student, item__in=items_of(student)).select_related(*_ALL_OF_A_WORK)


def works_ever(student_id: int) -> QuerySet[Work]:
    """For an action: also those in classes and assignments that the student no longer has."""
    return Work.objects.filter(student=student_id).select_related(*_ALL_OF_A_WORK)


def work_as_stored(work_id: int) -> Work:
    """For an action or a job, whose access has been checked."""
    return Work.objects.select_related(*_ALL_OF_A_WORK).get(pk=work_id)


def messages(student: User) -> QuerySet[Message]:
    return Message.objects.filter(work__in=works(student))


def own_questions(student: User) -> QuerySet[OwnQuestion]:
    allowing = classes_of(student).filter(own_questions_allowed=True)
    return OwnQuestion.objects.filter(student=student, classroom__in=allowing).order_by("-pk")


def roster_around(student: User) -> Roster:
    """All who are or were in a class with the student, and their teachers."""
    classes = Membership.objects.filter(student=student).values("classroom")
    places = Membership.objects.filter(classroom__in=classes)
    students = places.values_list("student__name", "student__username", "school_id")
    teachers = User.objects.filter(classes__in=classes).values_list("name", "username")
    return Roster(Person(name, tuple(handles)) for name, *handles in (*students, *teachers))
