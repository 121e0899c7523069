"""The notebook that each new teacher gets to try."""

import tomllib
from importlib.resources import files

from notebooks_app.actions.notebooks import add_notebook
from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft
from notebooks_app.models import Notebook
from notebooks_app.selectors import Person


def add_starter_notebook(owner: Person) -> Notebook:
    starter = tomllib.loads(files("notebooks_app").joinpath("starter.toml").read_text(encoding="utf-8"))
    notebook = add_notebook(owner, starter["name"])
    for row in starter["questions"]:
        add_question(notebook, Draft(row["text"], row.get("key", ""), tags=tuple(row["tags"])))
    return notebook
