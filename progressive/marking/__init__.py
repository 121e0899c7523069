"""Read a typed answer and compare it with a key. `docs/marking.md` gives the rules."""

from progressive.marking.marker import check_settings, mark, mark_result, read_answer, round_result
from progressive.marking.questions import propose_rounding, with_asked_rounding
from progressive.marking.replies import final_answer
from progressive.marking.settings import Form, MarkingSettings
from progressive.marking.verdicts import Mark, Reading, Unreadable, Verdict

__all__ = [
    "Form",
    "Mark",
    "MarkingSettings",
    "Reading",
    "Unreadable",
    "Verdict",
    "check_settings",
    "final_answer",
    "mark",
    "mark_result",
    "propose_rounding",
    "read_answer",
    "round_result",
    "with_asked_rounding",
]
