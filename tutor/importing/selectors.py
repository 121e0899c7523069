from functools import lru_cache
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from notebooks_app.formats.reading import Choices
from notebooks_app.formats.source import Source
from tutor.accounts.models import User
from tutor.importing import files
from tutor.importing.models import KEPT_FOR, Upload


def uploads(user: User) -> QuerySet[Upload]:
    return Upload.objects.filter(owner=user, created__gt=timezone.now() - KEPT_FOR).defer("data")


def read_upload(upload: Upload, choices: Choices) -> files.ReadFile:
    return _read(upload.pk, choices)


@lru_cache(maxsize=3)  # Each page of a preview, and each of its images, needs the same reading.
def _read(upload_id: UUID, choices: Choices) -> files.ReadFile:
    upload = Upload.objects.get(pk=upload_id)
    return files.read(Source(upload.name, bytes(upload.data)), choices)
