from progressive.marking import Verdict
from tutor.classroom.models import Work


def recount(work: Work) -> None:
    """Call it with the work's row locked, whenever an attempt is added or its mark changes.

    Tries are counted up to the first right answer, which a later mark may move.
    """
    attempts = list(work.attempts.all())
    verdicts = [attempt.final_verdict for attempt in attempts]
    work.solved = Verdict.CORRECT in verdicts
    work.tries = verdicts.index(Verdict.CORRECT) + 1 if work.solved else len(verdicts)
    work.after_solution = work.solved and attempts[work.tries - 1].after_solution
    work.waiting = not work.solved and Verdict.UNDECIDED in verdicts
    work.save(update_fields=["solved", "tries", "after_solution", "waiting"])
