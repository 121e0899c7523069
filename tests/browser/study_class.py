"""Run as a module, with the site's settings: fills a new installation with a class and its students."""

import sys
from datetime import timedelta

import django


def main(usernames):
    from django.utils import timezone

    from notebooks_app.actions.notebooks import add_notebook
    from notebooks_app.drafts import Draft
    from tests.server import PASSWORD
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
