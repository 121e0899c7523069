"""The rules for a password, and the passwords that are printed on students' sign-in slips."""

import secrets
from copy import copy
from functools import cache
from importlib.resources import files

from django.contrib.auth.hashers import PBKDF2PasswordHasher, get_hasher, make_password
from django.core.exceptions import ValidationError
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from tutor.accounts.models import User

SHORTEST_FOR_TEACHERS, SHORTEST_FOR_STUDENTS = 8, 6
_SLIP_ITERATIONS = 10_000


class LongEnough:
    def validate(self, password: str, user: User | None = None) -> None:
        shortest = SHORTEST_FOR_STUDENTS if user and user.is_student else SHORTEST_FOR_TEACHERS
        if len(password) < shortest:
            raise ValidationError(_("This password is too short. Use at least %s characters.") % shortest)

    def get_help_text(self) -> str:
        return _("A few unrelated words make a good password.")


def issue_password(student: User) -> None:
    """Give them, unsaved, a password that `slip_password` can print until they choose their own."""
    student.slip_seed = secrets.token_hex(16)
    # At full strength a roster would take a minute. Django strengthens the hash at the first sign-in.
    hasher = copy(get_hasher())
    if isinstance(hasher, PBKDF2PasswordHasher):
        hasher.iterations = _SLIP_ITERATIONS
    student.password = make_password(slip_password(student), hasher=hasher)


def slip_password(student: User) -> str:
    """It follows from the seed and the site's secret key, so the database alone does not hold it."""
    if not student.slip_seed:
        return ""
    number = int.from_bytes(salted_hmac("slip", student.slip_seed, algorithm="sha256").digest())
    words = _words()
    number, first = divmod(number, len(words))
    number, second = divmod(number, len(words))
    return f"{words[first]}-{words[second]}-{100 + number % 900}"


@cache
def _words() -> list[str]:
    """The list must never change: slips are printed from it again."""
    return files("tutor.accounts").joinpath("slip_words.txt").read_text(encoding="utf-8").split()
