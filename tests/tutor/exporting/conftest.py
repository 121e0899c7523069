import pytest

from tests.tutor.exporting.sample import sample_notebook


@pytest.fixture
def sample(teacher):
    return sample_notebook(teacher)


@pytest.fixture
def export(client):
    def export(notebook, format, **choice):
        response = client.get(f"/notebooks/{notebook.pk}/export/", {"format": format, **choice})
        assert "attachment" in response.get("Content-Disposition", ""), response.text
        return response.content

    return export
