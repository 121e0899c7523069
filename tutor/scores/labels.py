"""The engine's names and numbers, in a teacher's words."""

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from progressive.evaluation.measure import Method
from progressive.evaluation.outcome import WRONG_ANSWER, Judging
from progressive.loop import FeedbackMode
from progressive.program.execution import ErrorKind
from progressive.ranking.rankers import RANKERS
from progressive.setups import SETUPS
from tutor.workspace.statuses import FAULTS

NOTHING = "–"


def judging_name(judging: Judging) -> str:
    return {
        Judging.KEY: _("Judged by the key"),
        Judging.TEACHER: _("Judged by a teacher"),
        Judging.NONE: _("No judge"),
    }[judging]


def setup_name(name: str) -> str:
    """For a name in `progressive.setups.SETUPS`, or one from `name_of`."""
    if name in set(FeedbackMode):
        return _("Feedback: %s") % name
    if name in RANKERS:
        return _("Ranker: %s") % name
    return {"direct": _("Direct answer"), "quick": _("Quick"), "thorough": _("Thorough")}.get(name, name)


def method_name(method: Method) -> str:
    name, usual = setup_name(method.name), SETUPS.get(method.name)
    if usual is None or usual.samples == method.rules.samples:
        return name
    return _("%(name)s (%(count)s programs)") % {"name": name, "count": method.rules.samples}


def setup_help(name: str) -> str:
    return {
        "direct": _("The model answers in words, and does the arithmetic itself."),
        "quick": _("The model writes one program, and the computer does the arithmetic."),
        "thorough": _("The model writes several programs, which vote. A doubtful answer counts for less."),
        "simple": _("The model is told only that its program is wrong."),
        "execution": _("It is shown the error, or the result."),
        "explain": _("It also explains its program, and may revise it."),
        "trace": _("It also sees the value of each step, and may revise its program."),
        "first": _("The first program."),
        "likelihood": _("The program that the model finds likeliest."),
        "vote": _("The commonest result."),
        "weighted": _("The commonest result, where a doubtful one counts for less."),
        "reviewer": _("The program that best leads back to the question."),
        "rsa": _("The program that fits this question better than its rivals' descriptions."),
        "lever": _("The result that your trained verifier trusts most."),
    }.get(name, "")


def failure_name(kind: str) -> str:
    own = {WRONG_ANSWER: _("The answer was wrong"), ErrorKind.NO_ANSWER: _("No answer was given")}
    return str(own.get(kind) or FAULTS.get(kind, kind))


def whole(value: float) -> str:
    return number_format(round(value), force_grouping=True)


def percent(share: float) -> str:
    """Nearly all never reads as all, nor a few as none."""
    if 0 < share < 0.005:
        return "< 1%"
    return "> 99%" if 0.995 <= share < 1 else f"{share:.0%}"


def points(change: float) -> str:
    return f"{round(100 * change):+}".replace("-", "−") if round(100 * change) else "0"


def duration(seconds: float) -> str:
    return _("%s s") % (number_format(f"{seconds:.1f}") if seconds < 100 else whole(seconds))
