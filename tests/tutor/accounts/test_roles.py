import re

import pytest

from tests.school import browser_of
from tutor.accounts.models import User


@pytest.fixture
def student(transactional_db):
    return User.objects.create(username="ana", name="Ana", is_student=True)


def test_top_bar_marks_where_each_role_is(client, question, student):
    def current(client, path):
        bar = re.search(r"<nav.*?</nav>", client.get(path).text, re.S)[0]
        return re.findall(r'aria-current="page">([\w ]+)', bar)

    paths = [f"/questions/{question.pk}/", "/assignments/new/", "/failures/", "/settings/models/"]
    assert [current(client, path) for path in paths] == [
        ["Workspace"],
        ["Classes"],
        ["Failures"],
        ["Settings"],
    ]
    own = browser_of(student)
    assert [current(own, path) for path in ("/study/", "/settings/password/")] == [["My work"], ["Account"]]
