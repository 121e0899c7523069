import json

import pytest

from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft
from progressive.training.split import Split, identity, split_of
from tests.tiny_models import make_model  # noqa: F401

THINGS = "pens cups hats nuts eggs figs mats pins rugs toys bags caps jars keys logs maps nets oars"


@pytest.fixture
def ask(notebook):
    """A question on one side of the split, whose answer is 42. Each call gives a new wording."""
    unused = [
        f"There are 6 boxes of 7 {thing}. How many {thing} are there in all?" for thing in THINGS.split()
    ]

    def ask(split=Split.TRAIN, key="42", **draft):
        text = next(text for text in unused if split_of(identity(text)) is split)
        unused.remove(text)
        return add_question(notebook, Draft(text, key, **draft))

    return ask


@pytest.fixture
def exported(client):
    def exported(format="failures", split="all"):
        response = client.get("/failures/download/", {"format": format, "split": split})
        assert response.status_code == 200
        return [json.loads(line) for line in response.text.splitlines()]

    return exported
