"""What differs between two versions of a solution, word by word."""

from dataclasses import dataclass
from itertools import zip_longest

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from notebooks_app.models.solution import Approval
from progressive.solutions.filling import fill
from tutor.pages.differences import marked


@dataclass(frozen=True)
class Difference:
    label: str
    marked: SafeString


def differences(old: Approval, new: Approval) -> list[Difference]:
    before, after = _texts(old), _texts(new)
    found = []
    for label, texts in before.items():
        for number, pair in enumerate(zip_longest(texts, after[label], fillvalue=""), 1):
            if pair[0] != pair[1]:
                found.append(Difference(label % {"number": number}, marked(*pair)))
    return found


def _texts(approval: Approval) -> dict[str, list[str]]:
    worked = fill(approval.script.without_blanks(), approval.basis)
    return {
        _("Question"): [approval.question_version.text],
        _("Key"): [approval.question_version.key],
        _("Step %(number)s"): [f"{s.words} ({s.value.text})" if s.value else s.words for s in worked.steps],
        _("Final sentence"): [worked.conclusion],
        _("Hint %(number)s"): list(worked.hints),
    }
