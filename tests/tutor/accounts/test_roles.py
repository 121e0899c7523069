import json
import re

import pytest
from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator
from channels.layers import get_channel_layer

from tests.school import browser_of
from tutor.accounts.models import User
from tutor.pages import live
from tutor.pages.consumers import LiveConsumer


@pytest.fixture
def student(transactional_db):
    return User.objects.create(username="ana", name="Ana", is_student=True)


@async_to_sync
async def first_update(user, groups):
    headers = [(b"origin", b"http://localhost"), (b"host", b"localhost")]
    socket = ApplicationCommunicator(
        LiveConsumer.as_asgi(), {"type": "websocket", "user": user, "headers": headers}
    )
    await socket.send_input({"type": "websocket.connect"})
    assert (await socket.receive_output(30))["type"] == "websocket.accept"
    for group in groups:
        await get_channel_layer().group_send(group, {"type": "update", "update": group})
    update = await socket.receive_output(30)
    await socket.send_input({"type": "websocket.disconnect", "code": 1000})
    await socket.wait(30)
    return json.loads(update["text"])


def test_students_socket_gets_only_their_own_updates(teacher, student):
    groups = [live.TEACHERS, live.ADMINISTRATORS, live.audience(teacher.pk), live.audience(student.pk)]
    assert first_update(teacher, groups) == live.TEACHERS
    assert first_update(student, groups) == live.audience(student.pk)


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
