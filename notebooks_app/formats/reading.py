"""What every reader gives."""

from dataclasses import dataclass, field

from notebooks_app.drafts import Draft
from notebooks_app.models import Image


@dataclass(frozen=True)
class Item:
    """A question or a part, with its place in the file. One with warnings is still imported."""

    where: str
    draft: Draft
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Skipped:
    where: str
    reason: str


@dataclass
class Reading:
    """`images` are checked and unsaved, by digest."""

    items: list[Item] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    images: dict[str, Image] = field(default_factory=dict)
