"""A mark by a key that was later corrected says nothing about the model, whichever way it went."""

from django.db.models import F, Q


def key_changed(version: str) -> Q:
    """For rows whose field `version` is the `QuestionVersion` that they were marked by."""
    same = {f"{version}__{field}": F(f"{version}__question__{field}") for field in ("key", "marking")}
    return ~Q(**{f"{version}__key": ""}) & ~Q(**same)
