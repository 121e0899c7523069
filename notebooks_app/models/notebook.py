from django.conf import settings
from django.db import models


class Notebook(models.Model):
    """A set of questions. One with no owner was made by a command, and belongs to the administrators."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="notebooks")
    colleagues = models.ManyToManyField(
        settings.AUTH_USER_MODEL, related_name="shared_notebooks", help_text="They can work in it too."
    )
    name = models.CharField(max_length=200)
    decimal_comma = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    deleted = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name
