from django.db.models import Q, QuerySet

from tutor.accounts.models import User
from tutor.classroom.models import AssignedQuestion, Membership, Message, OwnQuestion, Work
from tutor.classroom.selectors.enrolment import classes_of, items_of

_SOLUTION = "question__solution__published__question_version"
_ALL_OF_A_WORK = ("item__assignment__classroom", "item__question__notebook", f"item__{_SOLUTION}")


def items(student: User) -> QuerySet[AssignedQuestion]:
    return items_of(student).select_related(_SOLUTION)


def works(student: User) -> QuerySet[Work]:
    return Work.objects.filter(student=student, item__in=items_of(student)).select_related(*_ALL_OF_A_WORK)


def work_as_stored(work_id: int) -> Work:
    """For an action or a job, whose access has been checked."""
    return Work.objects.select_related(*_ALL_OF_A_WORK).get(pk=work_id)


def messages(student: User) -> QuerySet[Message]:
    return Message.objects.filter(work__in=works(student))


def own_questions(student: User) -> QuerySet[OwnQuestion]:
    allowing = classes_of(student).filter(own_questions_allowed=True)
    return OwnQuestion.objects.filter(student=student, classroom__in=allowing).order_by("-pk")


def names_around(student: User) -> list[str]:
    """The names, usernames and school ids of all who are or were in a class with the student."""
    classes = Membership.objects.filter(student=student).values("classroom")
    places = Membership.objects.filter(classroom__in=classes)
    people = User.objects.filter(Q(pk__in=places.values("student")) | Q(classes__in=classes))
    names = [name for person in people.values_list("name", "username") for name in person]
    return [*names, *places.values_list("school_id", flat=True)]
