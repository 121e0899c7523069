"""A teacher's classes and students."""

from collections import defaultdict

from django.db.models import Count, Q, QuerySet

from tutor.accounts.models import User
from tutor.classroom import names
from tutor.classroom.models import Classroom, JoinRequest, Membership


def classes(teacher: User) -> QuerySet[Classroom]:
    return Classroom.objects.filter(teacher=teacher)


def classes_with_sizes(teacher: User) -> QuerySet[Classroom]:
    present = Count("memberships", filter=Q(memberships__removed=None))
    return classes(teacher).annotate(size=present).order_by("name", "pk")


def memberships(teacher: User) -> QuerySet[Membership]:
    """Those of removed students too."""
    found = Membership.objects.filter(classroom__teacher=teacher, student__is_student=True)
    return found.select_related("student", "classroom")


def register(classroom: Classroom, *, removed: bool = False) -> list[tuple[str, Membership]]:
    """Each student's label and place, in alphabetical order."""
    places = {place.student_id: place for place in classroom.memberships.select_related("student")}
    labels = names.labels(place.student for place in places.values())
    return [(label, places[pk]) for pk, label in labels.items() if bool(places[pk].removed) == removed]


def namesake_ranks(classroom: Classroom) -> dict[int, tuple[int, int]]:
    """By the id of a place whose name is shared: which of how many, in the order that they came."""
    by_name = defaultdict(list)
    for pk, name in (
        classroom.memberships.filter(removed=None).order_by("pk").values_list("pk", "student__name")
    ):
        by_name[names.comparable(name)].append(pk)
    shared = [places for places in by_name.values() if len(places) > 1]
    return {pk: (rank, len(places)) for places in shared for rank, pk in enumerate(places, 1)}


def student_labels(classroom: Classroom) -> dict[int, str]:
    return names.labels(User.objects.filter(memberships__classroom=classroom))


def has_other_teachers(membership: Membership) -> bool:
    return membership.student.memberships.exclude(classroom__teacher=membership.classroom.teacher_id).exists()


def class_to_join(typed_code: str) -> Classroom | None:
    code = "".join(sign for sign in typed_code.upper() if sign.isalnum())
    found = Classroom.objects.filter(join_code=code, archived=None, teacher__is_active=True)
    return found.select_related("teacher").first()


def students_called(classroom: Classroom, name: str) -> list[User]:
    return [
        each
        for each in _known_to(classroom).filter(is_student=True, is_active=True)
        if names.are_alike(each.name, name)
    ]


def with_password(students: list[User], password: str) -> User | None:
    return next((each for each in students if each.check_password(password)), None)


def has_student_called(classroom: Classroom, name: str) -> bool:
    known = _known_to(classroom).values_list("name", flat=True)
    return any(names.could_pass_for(each, name) for each in known)


def _known_to(classroom: Classroom) -> QuerySet[User]:
    """Those who are in it, were removed from it, or wait to join it."""
    places, requests = classroom.memberships.values("student"), classroom.join_requests.values("student")
    return User.objects.filter(Q(pk__in=places) | Q(pk__in=requests))


def join_requests(teacher: User) -> QuerySet[JoinRequest]:
    return JoinRequest.objects.filter(classroom__teacher=teacher).select_related("student", "classroom")


def waiting_to_join(classroom: Classroom) -> list[tuple[JoinRequest, list[Membership]]]:
    """Each with the places of their namesakes."""
    places = classroom.memberships.select_related("student")
    return [
        (request, [each for each in places if names.could_pass_for(each.student.name, request.student.name)])
        for request in classroom.join_requests.select_related("student")
    ]
