from notebooks_app.models.note import Note
from notebooks_app.models.notebook import Notebook
from notebooks_app.models.question import Question, QuestionVersion, Tag

__all__ = ["Note", "Notebook", "Question", "QuestionVersion", "Tag"]
