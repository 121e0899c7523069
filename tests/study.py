"""A class, and students who use their pages as a browser would."""

import html
import re
from dataclasses import replace

from django.test import Client
from django.urls import reverse

from notebooks_app.actions.questions import add_question
from notebooks_app.actions.solutions import publish
from notebooks_app.drafts import Draft
from notebooks_app.models import Question
from progressive.records import to_json
from tests.authoring import approved
from tutor.accounts.models import User
from tutor.classroom.models import Assignment, Classroom, Work

CRATES = "A farm packs 347 crates with 29 eggs in each. Then 186 eggs break. How many eggs are left?"
KEY = "9877"
PROGRAM = """// Crates
const secretCrates = 347;
// Eggs in each crate
const perCrate = 29;
// Eggs that break
const broken = 186;
// Eggs packed
const packed = secretCrates * perCrate;
// Eggs left
const answer = packed - broken;"""
HINTS = ("Picture the whole load.", "Multiply before anything else.", "Take away the breakages last.")


class Lesson:
    def __init__(self, teacher, notebook, do_jobs=lambda: None):
        self.teacher, self.notebook, self.do_jobs = teacher, notebook, do_jobs
        self.classroom = Classroom.objects.create(teacher=teacher, name="Year 7")
        self.assignment = Assignment.objects.create(classroom=self.classroom, title="Eggs", tries_to_open=2)

    def set(self, draft, program=None, *, variants=False):
        question = add_question(self.notebook, draft)
        if program:
            self.publish(question, program, variants=variants)
        return self.assignment.items.create(question=question, position=self.assignment.items.count() + 1)

    def set_crates(self, key=KEY, **options):
        return self.set(Draft(CRATES, key), PROGRAM, **options)

    def publish(self, question, program, *, variants=False):
        solution = approved(self.teacher, Question.objects.get(pk=question.pk), program)
        solution.wording = to_json(
            replace(solution.script, hints=HINTS, conclusion="The answer is [answer].")
        )
        solution.variants_on = variants
        solution.save()
        publish(self.teacher, Question.objects.get(pk=question.pk))

    def rule(self, **fields):
        Assignment.objects.filter(pk=self.assignment.pk).update(**fields)

    def allow(self, **fields):
        Classroom.objects.filter(pk=self.classroom.pk).update(**fields)

    def enrol(self, name, username):
        user = User.objects.create(name=name, username=username, is_student=True)
        self.classroom.memberships.create(student=user)
        return Student(user, self.do_jobs)


def words_of(page):
    """What a person reads on it, with a number's groups of digits joined again."""
    text = re.sub(r"</span><span>|\N{THIN SPACE}", "", page)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", text)).split())


class Student:
    def __init__(self, user, do_jobs):
        self.user, self.do_jobs = user, do_jobs
        self.client = Client()
        self.client.force_login(user)

    def open(self, item):
        return self.go(reverse("study-question", args=[item.pk]))

    def go(self, path):
        self.path = path
        page = self.client.get(path).text
        self.work_id = int(re.search(r"/study/work/(\d+)/sheet/", page)[1])
        self.seen = re.search(r'name="seen" value="(\w+)"', page)[1]
        return self

    @property
    def work(self):
        return Work.objects.get(pk=self.work_id)

    @property
    def page(self):
        return words_of(self.client.get(self.path).text)

    def post(self, path, status=204, **data):
        response = self.client.post(path, data, headers={"HX-Request": "true"})
        assert response.status_code == status, response.text
        return response

    def press(self, action, status=204, **data):
        return self.post(f"/study/work/{self.work_id}/{action}/", status, **data)

    def answer(self, text, status=204):
        return self.press("answer", status, text=text, seen=self.seen)

    def ask(self, text, status=204, **data):
        response = self.press("ask", status, text=text, **data)
        self.do_jobs()
        return response

    def practise(self):
        return self.go(self.post(f"/study/questions/{self.work.item_id}/practise/", 200)["HX-Redirect"])
