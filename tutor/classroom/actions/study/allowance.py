from django.utils.translation import gettext as _

from notebooks_app.refusal import Refusal
from tutor.classroom.models import Classroom
from tutor.classroom.selectors.study.chat import allowance_of
from tutor.usage.caps import cap_reached


def hold_allowance(student_id: int, classroom: Classroom) -> None:
    """Until the transaction ends, no other request of this student's can spend it."""
    list(classroom.memberships.select_for_update().filter(student=student_id))


def require_allowance(student_id: int, classroom: Classroom) -> None:
    allowance = allowance_of(student_id, classroom)
    if not allowance.daily:
        raise Refusal(_("Your teacher has turned the chat off for this class."))
    if not allowance.left:
        raise Refusal(_("You have used all of today's messages. You get more tomorrow."))
    if cap_reached(classroom.teacher_id):
        raise Refusal(_("The tutor has done all it can for today. You can still answer, and open hints."))
