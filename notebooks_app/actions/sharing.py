from typing import Protocol

from django.utils.translation import gettext as _

from notebooks_app.models import Notebook
from notebooks_app.refusal import Refusal


class Colleague(Protocol):
    @property
    def pk(self) -> int: ...

    @property
    def is_student(self) -> bool: ...


def share(notebook: Notebook, colleague: Colleague) -> None:
    if colleague.is_student:
        raise Refusal(_("A notebook holds the keys, so only teachers can have it. Assign it to a class."))
    if colleague.pk != notebook.owner_id:
        notebook.colleagues.add(colleague.pk)


def stop_sharing(notebook: Notebook, colleague: Colleague) -> None:
    """What they added stays. So do their private notes, which they see again if it is shared again."""
    notebook.colleagues.remove(colleague.pk)
