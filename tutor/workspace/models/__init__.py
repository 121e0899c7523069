from tutor.workspace.models.batch import Batch
from tutor.workspace.models.explanation import Explanation
from tutor.workspace.models.run import Round, Run

__all__ = ["Batch", "Explanation", "Round", "Run"]
