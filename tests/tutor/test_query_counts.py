import pytest

from benchmarks.school import pages
from benchmarks.school.copying import multiply
from benchmarks.school.provider import StandIn
from notebooks_app.models import Notebook, Question
from tutor.accounts.models import User
from tutor.classroom.models import Assignment, Attempt, Classroom, Message, MistakeReport, OwnQuestion
from tutor.workspace.models import Run


@pytest.mark.slow
def test_no_page_makes_more_queries_when_there_is_more_to_show(do_jobs, monkeypatch):
    with StandIn() as provider:
        provider.words_a_second = 10**6
        monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
        monkeypatch.setenv("PROGTUTOR_MODEL", "test-model")
        assignment = pages.fill(questions=4, assigned=2, students=2)
    found = pages.pages_of(assignment)
    # From none to some, a list may cost one query more. So the first count comes after one growth.
    multiply(2, User)
    before = grown(assignment, found)
    assert before.keys() >= {"question", "review", "assignment", "class-inbox", "study-question", "scores"}
    assert before.keys() >= {"comparison", "training", "import-preview"}
    assert grown(assignment, found) == before


def grown(assignment, found):
    pages.add_students(assignment, 1)
    multiply(2, Run, Attempt, Message, MistakeReport, OwnQuestion)
    multiply(2, Question)
    multiply(2, Notebook, Assignment)
    multiply(2, Classroom)
    return {page.name: page.load() for page in found}
