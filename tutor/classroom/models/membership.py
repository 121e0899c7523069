from django.conf import settings
from django.db import models

from tutor.classroom.models.classroom import Classroom


class Membership(models.Model):
    """A removed student keeps the row, so that the teacher can still bring them back or delete them."""

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="memberships")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    school_id = models.CharField(
        max_length=100, blank=True, help_text="From a roster that has such a column."
    )
    joined = models.DateTimeField(auto_now_add=True)
    removed = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["classroom", "student"], name="one_place_in_a_class")]

    def __str__(self) -> str:
        return f"{self.student} in {self.classroom}"
