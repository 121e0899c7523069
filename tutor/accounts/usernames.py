import itertools
import re

from django.utils.text import slugify

from tutor.accounts.models import User

# Letters whose stroke or join is no accent to Unicode.
PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_STEM_CHARS = 20
_PLAIN = re.compile(r"[a-z0-9][a-z0-9._-]{0,39}")


def free_username(name: str, preferred: str = "") -> str:
    """One that is easy to type on any keyboard: ana.silva, and for her namesake ana.silva2."""
    stem = preferred.lower()
    if not _PLAIN.fullmatch(stem):
        words = slugify(name.casefold().translate(PLAIN_LETTERS)).replace("_", "-").split("-")
        first, last = words[0][:_STEM_CHARS], words[-1] if len(words) > 1 else ""
        stem = f"{first}.{last if len(first + last) < _STEM_CHARS else last[:1]}".strip(".") or "student"
    used = User.objects.filter(username__istartswith=stem).values_list("username", flat=True)
    taken = {username.lower() for username in used}
    candidates = itertools.chain([stem], (f"{stem}{number}" for number in itertools.count(2)))
    return next(candidate for candidate in candidates if candidate not in taken)
