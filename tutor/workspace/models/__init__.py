from tutor.workspace.models.explanation import Explanation
from tutor.workspace.models.run import Round, Run

__all__ = ["Explanation", "Round", "Run"]
