from collections.abc import Iterable

from tutor.classroom.models import AssignedQuestion


def numbers(items: Iterable[AssignedQuestion]) -> dict[int, str]:
    """1, 2a, 2b, 3, by the item's id. Give it all of one assignment's standing items, in order."""
    labels: dict[int, str] = {}
    number, group = 0, None
    for item in items:
        question = item.question
        if question.group is None or question.group != group:
            number += 1
        group = question.group
        separator = "." if question.part[:1].isdigit() else ""
        labels[item.pk] = f"{number}{separator}{question.part}"
    return labels
