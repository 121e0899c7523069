"""What the preview page lists."""

from dataclasses import dataclass
from typing import Any

from django.core.paginator import Paginator
from django.http import QueryDict
from django.utils.translation import gettext as _

from notebooks_app.actions.imports import Plan
from notebooks_app.formats.reading import Item, Reading
from notebooks_app.models import Figure

_PER_PAGE = 50


@dataclass(frozen=True)
class Row:
    """A part that `continues` the row above does not show their opening again."""

    item: Item
    continues: bool
    figures: tuple[Figure, ...]
    only_key: bool


def listing(reading: Reading, plan: Plan, query: QueryDict) -> dict[str, Any]:
    flagged = [item for item in plan.items if item.warnings]
    tabs: dict[str, tuple[str, list[Any]]] = {
        "questions": (_("To import"), plan.items),
        "flagged": (_("To check"), flagged),
        "skipped": (_("Skipped"), plan.skipped),
        "there": (_("Already there"), plan.already_there),
        "notes": (_("Notes"), reading.notes),
    }
    filled = [name for name, (_label, found) in tabs.items() if found]
    shown = query.get("show", "") if query.get("show") in filled else next(iter(filled), "questions")
    page = Paginator(tabs[shown][1], _PER_PAGE).get_page(query.get("page"))
    return {
        "tabs": [(name, tabs[name][0], len(tabs[name][1])) for name in filled],
        "shown": shown,
        "page": page,
        "rows": _rows(list(page), plan) if shown in {"questions", "flagged"} else [],
        "flagged": len(flagged),
        "keyless": sum(not (item.draft.key or item.draft.by_hand) for item in plan.new),
    }


def _rows(items: list[Item], plan: Plan) -> list[Row]:
    only_keys, rows = {id(item) for item in plan.keys.values()}, []
    for above, item in zip([None, *items], items, strict=False):
        shown_above = above.draft.figures if above and item.draft.follows(above.draft) else None
        figures = tuple(figure for figure in item.draft.figures if figure not in (shown_above or ()))
        rows.append(Row(item, shown_above is not None, figures, id(item) in only_keys))
    return rows
