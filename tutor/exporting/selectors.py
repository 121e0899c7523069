from django.db.models import QuerySet

from notebooks_app.models import Notebook
from tutor.accounts.models import User
from tutor.classroom.models import Classroom


def teachers_to_share_with(user: User, notebook: Notebook) -> QuerySet[User]:
    teachers = User.objects.filter(is_student=False, is_active=True)
    return teachers.exclude(pk=user.pk).exclude(shared_notebooks=notebook)


def classes(user: User) -> QuerySet[Classroom]:
    return Classroom.objects.filter(teacher=user, archived=None)


def students(classroom: Classroom) -> QuerySet[User]:
    return User.objects.filter(memberships__classroom=classroom, memberships__removed=None)
