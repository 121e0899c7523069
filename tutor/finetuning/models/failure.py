from django.db import models

from progressive import loop
from progressive.failures import correction
from tutor.workspace.models import Round


class Failure(models.Model):
    """A round that a later one corrected or that a teacher edited, or the last round of a failed run.

    Its target is not stored: `tutor.finetuning.targets` works it out from the judgments and approvals.
    """

    round = models.OneToOneField(Round, models.CASCADE, related_name="failure")
    kind = models.CharField(max_length=30)
    created = models.DateTimeField(auto_now_add=True)
    dismissed = models.DateTimeField(null=True)
    withdrawn = models.JSONField(default=list, help_text="Programs that count again only if approved anew.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.round}: {self.kind}"

    @property
    def corrected_by(self) -> loop.Round | None:
        return correction(self.round.run.state, self.round.record)

    @property
    def continuations(self) -> list[Round]:
        """The rounds that went on from a step of this one which a teacher rewrote."""
        edit = (self.round.judgment or {}).get("edit")
        later = self.round.run.rounds.all()[self.round.number :]
        elsewhere = [round for run in self.round.edits.all() for round in run.rounds.all() if round.edit]
        return [*(round for round in later if edit and round.edit == edit), *elsewhere]
