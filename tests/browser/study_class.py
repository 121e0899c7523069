"""Run as a module, with the site's settings: fills a new installation with a class and its students."""

import subprocess
import sys
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

import django

from tests.server import PASSWORD, Installation


@contextmanager
def running_school(folder, model, usernames):
    """Server errors fail it."""
    school = Installation(folder, OPENAI_BASE_URL=model.url, PROGTUTOR_MODEL="test-model")
    try:
        school.start()
        subprocess.run(
            [sys.executable, "-m", __name__, *usernames],
            env={**school.environment, "DJANGO_SETTINGS_MODULE": "tutor.settings"},
            cwd=Path(__file__).parents[2],
            check=True,
        )
        yield school
    finally:
        school.stop()
    assert "Traceback" not in school.log.read_text()


def main(usernames):
    from django.utils import timezone

    from notebooks_app.actions.notebooks import add_notebook
    from notebooks_app.drafts import Draft
    from tests.study import Lesson
    from tutor.accounts.models import User

    teacher = User.objects.create(username="lovelace", name="Ms Lovelace", is_administrator=True)
    lesson = Lesson(teacher, add_notebook(teacher, "Arithmetic"))
    lesson.allow(own_questions_allowed=True)
    lesson.rule(due=timezone.now() + timedelta(days=2))
    lesson.set_crates(variants=True)
    lesson.set(Draft(r"Write $\frac{\sqrt{8}}{4}$ as simply as you can.", "sqrt(2)/2"))
    lesson.set(Draft("Prove that two odd numbers have an even sum.", by_hand=True))
    for username in usernames:
        lesson.enrol(username.title(), username)
    teacher.set_password(PASSWORD)
    User.objects.update(password=teacher.password)


if __name__ == "__main__":
    django.setup()
    main(sys.argv[1:])
