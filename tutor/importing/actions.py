from django.utils import timezone

from notebooks_app.formats.readers import NO_CHOICES
from notebooks_app.formats.source import Source
from notebooks_app.models import Notebook
from tutor.accounts.models import User
from tutor.importing import files, selectors
from tutor.importing.models import KEPT_FOR, Upload
from tutor.workspace import topics

_MOST_WAITING = 10


def keep_upload(user: User, source: Source) -> Upload:
    """Raises `Refusal`, and keeps nothing, if the file cannot be read at all."""
    Upload.objects.filter(created__lte=timezone.now() - KEPT_FOR).delete()
    upload = Upload.objects.create(owner=user, name=source.name[-255:], data=source.data)
    try:
        selectors.read_upload(upload, NO_CHOICES)
    except Exception:
        upload.delete()
        raise
    oldest = user.uploads.order_by("-created").values_list("pk", flat=True)[_MOST_WAITING:]
    Upload.objects.filter(pk__in=list(oldest)).delete()
    return upload


def confirm_upload(upload: Upload, file: files.ReadFile, destination: Notebook | str) -> files.Imported:
    """A second click does no harm: it finds every question already there."""
    imported = files.bring_in(file, destination, upload.owner)
    discard_upload(upload)
    if question := imported.notebook.questions.last():
        topics.announce_question(question)
    return imported


def discard_upload(upload: Upload) -> None:
    Upload.objects.filter(pk=upload.pk).delete()
