from dataclasses import replace

import lxml.html
import pytest

from notebooks_app.actions.questions import add_question
from notebooks_app.actions.solutions import save_wording
from notebooks_app.drafts import Draft
from notebooks_app.models import Question
from notebooks_app.solutions.selectors import verified_version
from tutor.workspace import review


@pytest.fixture
def desk(solve, press, client, do_jobs, teacher, notebook):
    """One question, and what a teacher can do to it."""

    class Desk:
        @property
        def question(self):
            return Question.objects.get(pk=self.pk)

        @property
        def entry(self):
            [entry] = review.entries(teacher, list(review.queue(teacher, notebook)))
            return entry

        @property
        def page(self):
            return lxml.html.fromstring(client.get(f"/notebooks/{notebook.pk}/review/").text)

        @property
        def published(self):
            version = verified_version(self.question)
            return version and version.worked.answer.text

        def approve(self, text, key, program, **more):
            self.pk = add_question(notebook, Draft(text, key, **more)).pk
            self.round = solve(program, question=self.question).rounds.get()
            press(f"/rounds/{self.round.pk}/approve/")

        def approve_offer(self):
            press(f"/rounds/{self.entry.round.pk}/approve/")

        def publish_all(self, status=204):
            return press(f"/notebooks/{notebook.pk}/publish/", status)

        def edit(self, **changes):
            now = self.question
            form = {"text": now.text, "key": now.key or now.old_key, "notebook": notebook.pk}
            form |= {"rounding_from_text": "on", "other_answers": "\n".join(now.marking["other_answers"])}
            assert client.post(f"/questions/{self.pk}/edit/", form | changes).status_code == 302
            do_jobs()

        def word(self, **changes):
            solution = self.question.solution
            script = replace(solution.script, **changes)
            save_wording(self.question, footing=solution.footing, base=solution.script, script=script)

    return Desk()
