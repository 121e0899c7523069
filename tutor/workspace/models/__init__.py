from tutor.workspace.models.batch import Batch
from tutor.workspace.models.explanation import Explanation
from tutor.workspace.models.run import Round, Run
from tutor.workspace.models.withdrawal import Revocation, Withdrawal

__all__ = ["Batch", "Explanation", "Revocation", "Round", "Run", "Withdrawal"]
