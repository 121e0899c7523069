"""A teacher's classes and students."""

from django.db.models import Count, Q, QuerySet

from tutor.accounts.models import User
from tutor.classroom import names
from tutor.classroom.models import Classroom, Membership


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


def student_labels(classroom: Classroom) -> dict[int, str]:
    return names.labels(User.objects.filter(memberships__classroom=classroom))


def has_other_teachers(membership: Membership) -> bool:
    return membership.student.memberships.exclude(classroom__teacher=membership.classroom.teacher_id).exists()


def class_to_join(typed_code: str) -> Classroom | None:
    code = "".join(sign for sign in typed_code.upper() if sign.isalnum())
    found = Classroom.objects.filter(join_code=code, archived=None, teacher__is_active=True)
    return found.select_related("teacher").first()


def students_called(classroom: Classroom, name: str) -> list[User]:
    everyone = User.objects.filter(memberships__classroom=classroom, is_student=True, is_active=True)
    return [each for each in everyone if names.comparable(each.name) == names.comparable(name)]


def with_password(students: list[User], password: str) -> User | None:
    return next((each for each in students if each.check_password(password)), None)


def has_student_called(classroom: Classroom, name: str) -> bool:
    known = classroom.memberships.values_list("student__name", flat=True)
    return names.comparable(name) in map(names.comparable, known)
