from django.conf import settings
from django.db import models

from tutor.classroom.models.classroom import Classroom


class JoinRequest(models.Model):
    """A namesake of someone in the class, who waits for the teacher. It gives no place in the class."""

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="join_requests")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="join_requests")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["classroom", "student"], name="one_request_to_join")]

    def __str__(self) -> str:
        return f"{self.student} waits for {self.classroom}"
