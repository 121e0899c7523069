import uuid
from datetime import timedelta

from django.conf import settings
from django.db import models

KEPT_FOR = timedelta(hours=24)


class Upload(models.Model):
    """A file, or pasted text, that waits for its teacher to look at the preview. Pasted text has no name."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=255, blank=True)
    data = models.BinaryField()
    created = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.name
