import re

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from notebooks_app.actions.questions import add_version
from notebooks_app.drafts import Draft
from notebooks_app.models import Notebook, Question
from notebooks_app.selectors import Person


def add_notebook(owner: Person | None, name: str, *, decimal_comma: bool = False) -> Notebook:
    return Notebook.objects.create(
        owner_id=owner.pk if owner else None, name=name, decimal_comma=decimal_comma
    )


@transaction.atomic
def notebook_for_commands() -> Notebook:
    return Notebook.objects.filter(owner=None, deleted=None).first() or add_notebook(None, _("Command line"))


@transaction.atomic
def edit_notebook(notebook: Notebook, name: str, *, decimal_comma: bool) -> int:
    """Returns how many questions now read differently. Each of those gets a new version."""
    Notebook.objects.filter(pk=notebook.pk).update(name=name, decimal_comma=decimal_comma)
    if decimal_comma == notebook.decimal_comma:
        return 0
    affected = [
        question
        for question in notebook.questions.select_for_update()
        if re.search(
            r"\d[.,]\d", " ".join([question.text, question.key, *question.marking_settings.other_answers])
        )
    ]
    for question in affected:
        add_version(question, Draft.of(question))
    return len(affected)


def delete(item: Notebook | Question) -> None:
    """Hide it, with all that it holds. `restore` brings it back."""
    item.deleted = timezone.now()
    item.save(update_fields=["deleted"])


def restore(item: Notebook | Question) -> None:
    item.deleted = None
    item.save(update_fields=["deleted"])
