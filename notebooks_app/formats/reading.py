"""What every reader is told, and what it gives."""

from dataclasses import dataclass, field

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from notebooks_app.drafts import Draft
from notebooks_app.images import check_image
from notebooks_app.models import Figure, Image
from notebooks_app.refusal import Refusal
from progressive.limits import UPLOAD_QUESTIONS


@dataclass(frozen=True)
class Choices:
    """Where the teacher has overruled what was guessed. Sheets and columns count from 0.

    `columns` holds (sheet, column, role), `header_rows` (sheet, row number or 0 for none), and `sheets`
    (sheet, whether to read it). `decimal_comma` says how the file writes its numbers.
    """

    columns: tuple[tuple[int, int, str], ...] = ()
    header_rows: tuple[tuple[int, int], ...] = ()
    sheets: tuple[tuple[int, bool], ...] = ()
    decimal_comma: bool | None = None


@dataclass(frozen=True)
class Column:
    index: int
    letter: str
    header: str
    sample: str
    role: str


@dataclass(frozen=True)
class Layout:
    """How one sheet was read. `header_row` is 0 where there is none."""

    index: int
    name: str
    is_read: bool
    header_row: int
    columns: tuple[Column, ...]


@dataclass(frozen=True)
class Item:
    """A question or a part, with its place in the file.

    One with warnings is still imported: each names something of it that was left out. `key_has_point` marks a
    key that was stored as a number, and so has a decimal point whatever its author types.
    """

    where: str
    draft: Draft
    warnings: tuple[str, ...] = ()
    key_has_point: bool = False


@dataclass(frozen=True)
class Skipped:
    where: str
    reason: str


@dataclass
class Reading:
    """`images` are checked and unsaved, by digest. `notes` tell of what is no question, such as a title.

    `decimal_comma` is None where no number shows which mark the file uses.
    """

    items: list[Item] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    images: dict[str, Image] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    layouts: list[Layout] = field(default_factory=list)
    title: str = ""
    decimal_comma: bool | None = None

    def add(self, item: Item) -> None:
        self.items.append(item)
        check_count(len(self.items))

    def skip(self, where: str, reason: str) -> None:
        self.skipped.append(Skipped(where, reason))
        check_count(len(self.skipped))

    def pass_over(self, where: str, text: str) -> None:
        """Tell of a title, a heading or an instruction."""
        self.notes.append(
            _("%(where)s is not a question: “%(text)s”") % {"where": where, "text": excerpt(text)}
        )

    def figure(self, data: bytes, description: str = "") -> Figure:
        """Keep an image. Raises `Refusal`."""
        image = check_image(data)
        self.images[image.digest] = image
        return Figure(image.digest, " ".join(description.split())[:300])


def check_count(questions: int) -> None:
    if questions > UPLOAD_QUESTIONS:
        raise too_many()


def too_many() -> Refusal:
    return Refusal(
        _("This has more than %s questions, which is the limit. Split it, and import each piece.")
        % f"{UPLOAD_QUESTIONS:,}"
    )


def excerpt(text: str, length: int = 80) -> str:
    text = " ".join(text[: 4 * length].split())
    return text if len(text) <= length else Truncator(text).chars(length)
