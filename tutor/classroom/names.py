"""Students' names: comparing them, and telling namesakes apart."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import permutations

from tutor.accounts.models import User
from tutor.accounts.usernames import PLAIN_LETTERS

_MOST_WORDS = 5


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def folded(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold().replace("’", "'").translate(PLAIN_LETTERS))
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")


def comparable(name: str) -> str:
    """The same for “Zoë O'Neil”, “zoe oneil”, “Zoe-O’Neil” and “O'NEIL, Zoë”."""
    return " ".join(sorted(re.sub("[,.-]", " ", folded(name).replace("'", "")).split()))


def are_alike(first: str, second: str) -> bool:
    """Whether they are one name: “Ana Silva”, “SILVA, Ána”, “AnaSilva” and “Ana-Silva 2”."""
    if _are_numbered_apart(first, second):
        return False
    ours, theirs = _words(first), _words(second)
    if not (ours and theirs) or sorted("".join(ours)) != sorted("".join(theirs)):
        return comparable(first) == comparable(second)
    return sorted(ours) == sorted(theirs) or not _run_together(ours).isdisjoint(_run_together(theirs))


def could_pass_for(first: str, second: str) -> bool:
    """Also where one has more of the name than the other: “Ana”, “Ana S” and “Ana Maria Silva”."""
    if are_alike(first, second):
        return True
    ours, theirs = Counter(_words(first)), Counter(_words(second))
    if not ours & theirs or _are_numbered_apart(first, second):
        return False
    fewer, more = sorted((ours - theirs, theirs - ours), key=Counter.total)
    return all(any(word == other[0] or other == word[0] for other in more) for word in fewer)


def _are_numbered_apart(first: str, second: str) -> bool:
    """A class may go by “Pupil 1” and “Pupil 2”."""
    numbers = [re.findall(r"\d+", folded(name)) for name in (first, second)]
    return all(numbers) and numbers[0] != numbers[1]


def _words(name: str) -> list[str]:
    letters = folded(name).replace("'", "")
    return "".join(each if unicodedata.category(each)[0] in "LM" else " " for each in letters).split()


def _run_together(words: list[str]) -> set[str]:
    return set(map("".join, permutations(words))) if len(words) <= _MOST_WORDS else {"".join(words)}


def labels(students: Iterable[User]) -> dict[int, str]:
    """By the student's id, in alphabetical order. Namesakes have their usernames added."""
    ordered = sorted(students, key=lambda student: (folded(student.name), student.pk))
    counts = Counter(comparable(student.name) for student in ordered)
    return {
        each.pk: each.name if counts[comparable(each.name)] == 1 else f"{each.name} ({each.username})"
        for each in ordered
    }
