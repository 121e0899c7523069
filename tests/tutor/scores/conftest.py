import csv
import io

import pytest

from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft


@pytest.fixture
def ask(notebook):
    def ask(key="42", text="What is 6 times 7?", notebook=notebook, **more):
        return add_question(notebook, Draft(text, key, **more))

    return ask


@pytest.fixture
def table(client):
    """A CSV file's rows, by their first cell."""

    def table(path, client=client, **query):
        response = client.get(path, query)
        assert response.status_code == 200, response.text
        rows = csv.DictReader(io.StringIO(response.content.decode("utf-8-sig")))
        return {row[rows.fieldnames[0]]: row for row in rows}

    return table
