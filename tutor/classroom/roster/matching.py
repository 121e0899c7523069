"""Decides who on a roster is already known, so that importing it again adds no one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tutor.accounts.models import User
from tutor.classroom import names
from tutor.classroom.models import Classroom, Membership
from tutor.classroom.roster.reading import Entry
from tutor.classroom.selectors.classes import memberships


class Outcome(models.TextChoices):
    NEW = "new", gettext_lazy("New account")
    KNOWN = "known", gettext_lazy("Joins with the account from your other class")
    PRESENT = "present", gettext_lazy("Already in the class")
    GETS_ID = "gets_id", gettext_lazy("Already in the class, and gets this ID")
    REMOVED = "removed", gettext_lazy("Stays removed from the class")
    REPEATED = "repeated", gettext_lazy("Skipped")


@dataclass(frozen=True)
class Match:
    entry: Entry
    outcome: Outcome
    student: User | None = None
    note: str = ""

    @property
    def joins(self) -> bool:
        return self.outcome in {Outcome.NEW, Outcome.KNOWN}

    @property
    def gets_id(self) -> bool:
        return self.outcome is Outcome.GETS_ID


def match(classroom: Classroom, entries: Sequence[Entry]) -> list[Match]:
    """By ID or username among this teacher's students, and then by name within the class.

    No other account is ever matched: a teacher can reset the password of anyone in their class.
    """
    places = sorted(memberships(classroom.teacher), key=lambda p: (p.classroom_id != classroom.pk, p.pk))
    matches = _by_identity(classroom, entries, places)
    taken = {each.student.pk for each in matches.values() if each.student}
    free: dict[str, list[Membership]] = {}
    for place in sorted(places, key=lambda place: place.removed is not None):
        if place.classroom_id == classroom.pk and place.student_id not in taken:
            free.setdefault(names.comparable(place.student.name), []).append(place)
    elsewhere = {names.comparable(p.student.name): p for p in places if p.classroom_id != classroom.pk}
    holders = {p.school_id: p.student for p in places if p.school_id and p.classroom_id == classroom.pk}
    repeated = {index for index, each in matches.items() if each.outcome is Outcome.REPEATED}
    counts = Counter(
        names.comparable(entry.name) for index, entry in enumerate(entries) if index not in repeated
    )
    without_id = {
        name: [p.student.username for p in found if not p.school_id] for name, found in free.items()
    }
    for index, entry in enumerate(entries):
        if index in matches:
            continue
        name = names.comparable(entry.name)
        # Namesakes with different IDs are different people.
        namesakes = [place for place in free.get(name, []) if not (place.school_id and entry.school_id)]
        if namesakes:
            free[name].remove(namesakes[0])
            matches[index] = _known(classroom, entry, namesakes[0])
            if matches[index].gets_id and len(without_id[name]) > 1:
                matches[index] = Match(
                    entry, Outcome.PRESENT, namesakes[0].student, _whose_id(without_id[name])
                )
        else:
            note = _doubt(counts[name] > 1, elsewhere.get(name), holders.get(entry.school_id))
            if not note and (unlisted := [place for place in free.get(name, []) if place.school_id]):
                note = _other_id(unlisted[0])
            matches[index] = Match(entry, Outcome.NEW, note=note)
    return [matches[index] for index in range(len(entries))]


def _by_identity(
    classroom: Classroom, entries: Sequence[Entry], places: list[Membership]
) -> dict[int, Match]:
    here = {place.student_id: place for place in places if place.classroom_id == classroom.pk}
    known: dict[tuple[str, ...], Membership] = {}
    for place in places:
        student = place.student
        for identity in _identities(Entry("", student.name, place.school_id, student.username)):
            known.setdefault(identity, here.get(student.pk, place))
    matches: dict[int, Match] = {}
    seen: dict[object, Entry] = {}
    for index, entry in enumerate(entries):
        identities = _identities(entry)
        found = next((known[identity] for identity in identities if identity in known), None)
        marks = [*identities, *([found.student_id] if found else [])]
        if earlier := next((seen[mark] for mark in marks if mark in seen), None):
            matches[index] = Match(
                entry, Outcome.REPEATED, note=_("The same student as in %s.") % earlier.where
            )
        elif found:
            matches[index] = _known(classroom, entry, found)
        seen = dict.fromkeys(marks, entry) | seen
    return matches


def _identities(entry: Entry) -> list[tuple[str, ...]]:
    """An ID or a username counts only with the name: two lists may both number their students from 1."""
    name = names.comparable(entry.name)
    given = {"id": _plain_id(entry.school_id), "username": entry.username.casefold()}
    return [(kind, value, name) for kind, value in given.items() if value]


def _known(classroom: Classroom, entry: Entry, place: Membership) -> Match:
    if place.classroom_id != classroom.pk:
        return Match(entry, Outcome.KNOWN, place.student)
    if place.removed:
        return Match(entry, Outcome.REMOVED, place.student)
    if not entry.school_id or _plain_id(entry.school_id) == _plain_id(place.school_id):
        return Match(entry, Outcome.PRESENT, place.student)
    note = _("It takes the place of %s.") % place.school_id if place.school_id else ""
    return Match(entry, Outcome.GETS_ID, place.student, note)


def _plain_id(school_id: str) -> str:
    """A spreadsheet drops the zeros of 007."""
    return school_id.casefold().lstrip("0") or school_id


def _whose_id(usernames: list[str]) -> str:
    return _(
        "Several students have this name, so the ID is not saved. Say whose in a Username column: %s."
    ) % ", ".join(usernames)


def _other_id(place: Membership) -> str:
    return _(
        "%(username)s has this name and the ID %(id)s. To correct that ID, give the username in a Username "
        "column."
    ) % {"username": place.student.username, "id": place.school_id}


def _doubt(listed_twice: bool, elsewhere: Membership | None, holder_of_id: User | None) -> str:
    if holder_of_id:
        return _("%s has this ID too. If that is the same student, rename them first.") % holder_of_id
    if listed_twice:
        return _("This name is on the list more than once, and each gets an account.")
    if elsewhere:
        return _(
            "If this is %(username)s from %(class)s, give that in a Username column to keep one account."
        ) % {
            "username": elsewhere.student.username,
            "class": elsewhere.classroom,
        }
    return ""
