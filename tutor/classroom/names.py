"""Students' names: comparing them, and telling namesakes apart."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

from tutor.accounts.models import User


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def folded(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold().replace("’", "'"))
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")


def comparable(name: str) -> str:
    """The same for “Zoë Khan”, “zoe khan” and “KHAN, Zoë”."""
    return " ".join(sorted(folded(name).replace(",", " ").split()))


def labels(students: Iterable[User]) -> dict[int, str]:
    """By the student's id, in alphabetical order. Namesakes have their usernames added."""
    ordered = sorted(students, key=lambda student: (folded(student.name), student.pk))
    counts = Counter(comparable(student.name) for student in ordered)
    return {
        each.pk: each.name if counts[comparable(each.name)] == 1 else f"{each.name} ({each.username})"
        for each in ordered
    }
