"""The one way in which the page and the command make a file."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from notebooks_app.formats.handout import Space
from notebooks_app.models import Notebook
from notebooks_app.refusal import Refusal
from tutor.accounts.models import User
from tutor.exporting import archive
from tutor.exporting.choice import Choice, choose, questions_of
from tutor.exporting.copies import printing
from tutor.exporting.formats import FORMATS
from tutor.exporting.handouts import handout_of
from tutor.exporting.papers import Sheet, as_file

ARCHIVE = "archive"
SUFFIXES = {
    **{name: format.suffix for name, format in FORMATS.items()},
    ARCHIVE: archive.SUFFIX,
    **dict.fromkeys(Sheet.values, ".html"),
}


@dataclass(frozen=True)
class Order:
    """`private` asks for an archive with the user's notes and chat, and with deleted questions."""

    notebook: Notebook
    choice: Choice = field(default_factory=Choice)
    title: str = ""
    space: Space = Space.MEDIUM
    copies: int = 1
    numbers_set: int = 1
    private: bool = False


@dataclass(frozen=True)
class File:
    data: bytes
    title: str
    suffix: str
    content_type: str
    leaves_out: str = ""


def write_file(user: User | None, order: Order, name: str) -> File:
    """`name` is one of `SUFFIXES`."""
    title, suffix = order.title or order.notebook.name, SUFFIXES[name]
    if order.copies > 1 and name not in Sheet.values:
        raise Refusal(_("Only a worksheet, a key or solutions can be written as several copies."))
    if name == ARCHIVE:
        data = archive.write_archive(user, order.notebook, order.choice, private=order.private)
        if order.private:
            return File(data, f"{title} - {_('Private')}", suffix, "application/zip")
        return File(data, title, suffix, "application/zip")
    numbered = list(questions_of(choose(order.notebook, order.choice)))
    handout = handout_of(order.notebook, numbered, title, order.space)
    if format := FORMATS.get(name):
        title = f"{title} - {format.subtitle}" if format.subtitle else title
        return File(format.write(handout), title, suffix, format.content_type, str(format.leaves_out))
    questions = [question for _number, question in numbered]
    copies = printing(handout, questions, count=order.copies, numbers_set=order.numbers_set).copies
    sheet = Sheet(name)
    return File(as_file(copies, sheet), f"{title} - {sheet.label}", suffix, "text/html; charset=utf-8")
