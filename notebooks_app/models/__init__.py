from notebooks_app.models.image import Figure, Image
from notebooks_app.models.note import Note
from notebooks_app.models.notebook import Notebook
from notebooks_app.models.question import Question, QuestionVersion, Tag
from notebooks_app.models.solution import SolutionVersion, WorkedSolution

__all__ = [
    "Figure",
    "Image",
    "Note",
    "Notebook",
    "Question",
    "QuestionVersion",
    "SolutionVersion",
    "Tag",
    "WorkedSolution",
]
