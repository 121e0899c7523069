from django.db import models

from tutor.classroom.models.message import Message
from tutor.classroom.models.work import Work


class MistakeReport(models.Model):
    """A student thinks that the question, its mark, its solution or one of the tutor's replies is wrong."""

    work = models.ForeignKey(Work, models.CASCADE, related_name="reports")
    message = models.ForeignKey(Message, models.SET_NULL, null=True, related_name="reports")
    created = models.DateTimeField(auto_now_add=True)
    text = models.TextField(blank=True)
    resolved = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text
