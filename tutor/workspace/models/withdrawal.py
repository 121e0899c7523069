"""What teachers have taken back. It belongs to no notebook, so that it holds for every copy of a question.

Only a teacher's action writes these rows. An archive never does.
"""

import hashlib
import json
from typing import Any

from django.conf import settings
from django.db import models

from notebooks_app.models.question import Wording

# What makes a question the same wherever it is. Its key is not among them: a wrong method stays wrong.
ASKED = ("text", "figures", "sheet")


def subject_of(wording: Wording, program: str) -> str:
    """Stands for one program on one question."""
    return subject_from(wording.text, wording.figures, wording.sheet, program)


def subject_from(text: str, figures: list[Any], sheet: dict[str, Any] | None, program: str) -> str:
    facts = [text, [figure["digest"] for figure in figures], sheet and sheet["rows"], program]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


class Withdrawal(models.Model):
    """A teacher turned the program down. No model learns from it, unless a teacher approves it afterwards."""

    subject = models.CharField(max_length=64, primary_key=True)
    latest = models.DateTimeField()

    def __str__(self) -> str:
        return f"Withdrawal of {self.subject}"


class Revocation(models.Model):
    """The approval of the program that was signed at that time is void, as are its signer's earlier ones."""

    subject = models.CharField(max_length=64, db_index=True)
    approver = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    approved = models.DateTimeField()

    def __str__(self) -> str:
        return f"Revocation of {self.subject}"
