"""Makes the files beside it. It runs on the code of commit 1e703b5 alone: see README.md."""

# ruff: noqa: E402

import os
import sqlite3
import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

OUT, DATA = Path(sys.argv[1]), Path(tempfile.mkdtemp())
os.environ["PROGTUTOR_DATA"] = str(DATA)
(DATA / "secret-key").write_text("a-key-for-tests-only-that-guards-nothing-anywhere-0123456789")

from tutor.cli.site import open_site

open_site()

from django.contrib.auth.hashers import make_password
from django.db import connection

from notebooks_app.actions import notebooks, sharing, solutions
from notebooks_app.actions.copying import copy_notebook
from notebooks_app.actions.notes import save_note
from notebooks_app.actions.questions import add_question, add_questions, edit_question
from notebooks_app.drafts import Draft
from notebooks_app.images import store_images
from notebooks_app.models import Figure, Question
from progressive.backends.base import Listener
from progressive.backends.config import ModelConfig
from progressive.evaluation.measure import Method
from progressive.loop import Rules
from progressive.marking import MarkingSettings
from progressive.solutions.variants import VariantSettings
from progressive.teacher_checks import Checks
from progressive.training.split import Split, identity, split_of
from tests import school, spreadsheet_questions
from tests.provider import Provider
from tests.server import PASSWORD, fence
from tests.trainings import trained_adapter
from tests.tutor.exporting.sample import AREA, BIG, PENS, STEM, by_hand, triangle
from tutor.accounts.actions import invite_teacher
from tutor.accounts.models import User
from tutor.backups.saving import back_up
from tutor.classroom.actions import marks, students
from tutor.classroom.actions.assignments import Plan, assign
from tutor.classroom.actions.classes import add_class
from tutor.classroom.actions.study import messages, own_questions, reports, variants, works
from tutor.exporting.archive import restore_archive, write_archive
from tutor.finetuning.actions.failures import set_dismissed
from tutor.finetuning.actions.targets import withdraw_target
from tutor.finetuning.models import Failure
from tutor.finetuning.selectors.failures import entries
from tutor.jobs.actions import claim
from tutor.jobs.worker import work
from tutor.language_models import backends
from tutor.language_models.actions import choose_model
from tutor.language_models.models import Purpose, Source
from tutor.scores import counting
from tutor.scores.comparisons import actions as comparisons
from tutor.workspace.actions import batches, explanations, reviews, runs

provider = Provider().__enter__()


def do_jobs(*replies):
    provider.script(*replies)
    while job := claim():
        work(job, Listener())


def now(question):
    return Question.objects.get(pk=question.pk)


def last_round(question):
    return question.runs.last().rounds.last()


def solve(question, *programs, user=None):
    runs.start_run(user or ada, now(question), runs.rules_of(user or ada))
    do_jobs(*map(fence, programs))
    assert question.runs.last().rounds.count() == len(programs), question.runs.last().state
    return question


def approve(question, user=None):
    reviews.approve_round(user or ada, last_round(question))
    return question


def publish(question, user=None):
    solutions.publish(user or ada, now(question), seen_revision=now(question).solution.revision)
    return question


def ask(text, key="", *settings, notebook=None, **draft):
    return add_question(notebook or revision, Draft(text, key, *settings, **draft))


def ask_for_training(text, key):
    assert split_of(identity(text)) is Split.TRAIN, text
    return ask(text, key)


def withdraw(question):
    entry = next(each for each in entries(ada) if each.question_id == question.pk)
    withdraw_target(ada, Failure.objects.get(pk=entry.id), entry.target.digest)


def teacher(username, name, **fields):
    return User.objects.create(username=username, name=name, password=make_password(PASSWORD), **fields)


# Teachers and models
ada = teacher("ada", "Ada Owner", is_administrator=True, learns_from_approvals=True)
ben, cara = teacher("ben", "Ben Sharer"), teacher("cara", "Cara Importer", max_r=4)
invite_teacher(ada, "A new teacher")
config = ModelConfig(name="test-model", base_url=provider.url, api_key="not-a-real-key")
choose_model(ada, Purpose.SOLVING, Source.SERVER, config)

# A notebook that only its owner can open. Its approved solution becomes an example in a prompt below.
exam = notebooks.add_notebook(ada, "Secret exam")
rulers = ask("A ruler costs $3 and a bag costs $20. What do 7 rulers and a bag cost?", "$41", notebook=exam)
approve(solve(rulers, "// Price of a ruler\nconst ruler = 3;\n// Total cost\nconst answer = ruler * 7 + 20;"))
commas = notebooks.add_notebook(ben, "Décimaux", decimal_comma=True)
ask("Calcule 1,5 × 3.", "4,5", notebook=commas)
batches.solve_all(ben, commas)
do_jobs(fence("// Le produit\nconst answer = 1.5 * 3;"))

# An error, two published versions, a teacher's wording, variants, notes and an explanation
revision = notebooks.add_notebook(ada, "Year 9 revision")
pens = ask(
    "A pen costs $5 and a bag costs $10. What do 12 pens and a bag cost?",
    "$70",
    tags=("money",),
    checks=Checks(whole=True),
)
publish(approve(solve(pens, "const answer = five * 12 + 10;", PENS)))
assert "rulers" in str(last_round(pens).prompt)
sharing.share(revision, ben)
draft = now(pens).solution
worded = replace(draft.script, hints=("Start with the pens alone.", *draft.script.hints[1:]))
solutions.save_wording(now(pens), footing=draft.footing, base=draft.script, script=worded)
publish(pens, ben)
solutions.set_variants(now(pens), VariantSettings(), on=True)
save_note(ada, pens, base="", text="Ada's private note: ask about VAT.")
save_note(ben, pens, base="", text="Ben's private note: too easy?")
explanations.ask_follow_up(ada, now(pens), "Ada's private question: why multiply first?")
do_jobs("Each pen has the same price.")

# Parts with an image: one published, one a draft, one unsolved
store_images([image := triangle()])
part = {"stem": STEM, "figures": (Figure(image.digest, "A right-angled triangle"),), "tags": ("shape",)}
area, side, _angle = add_questions(
    revision,
    [
        Draft("Find its area.", "24 cm²", part="a", **part),
        Draft("Find its longest side.", "10 cm", MarkingSettings(required_unit="cm"), part="b", **part),
        Draft("Find its smallest angle.", "36.87", MarkingSettings(tolerance="0.05"), part="c", **part),
    ],
)
publish(approve(solve(area, AREA)))
approve(solve(side, "// Longest side\nconst answer = Math.sqrt(8 * 8 + 6 * 6);", user=ben), ben)

spending = add_question(revision, spreadsheet_questions.SPENDING)
runs.start_run(ada, spending, runs.rules_of(ada))
do_jobs("```\n=SUM(C2:C5)\n```", f"```\n{spreadsheet_questions.ALSO_RIGHT}\n```")
publish(approve(spending))

proof = ask("Prove that the sum of two odd numbers is even.", by_hand=True)
steps = "Call them $2m + 1$ and $2n + 1$.", "Their sum is $2(m + n + 1)$."
by_hand(ada, proof, *steps, conclusion="That is a multiple of 2, so it is even.")

# A teacher's rejection, and then an edited step
GIVEN = "// Rows\nconst rows = 14;\n// Chairs in a row\nconst each = 12;\n"
chairs = ask_for_training("A hall has 14 rows of 12 chairs. How many chairs are there?", "")
solve(chairs, GIVEN + "// Chairs\nconst answer = rows - each;")
reviews.reject_round(ada, last_round(chairs), "Nothing is taken away.")
do_jobs(fence(GIVEN + "// Chairs\nconst answer = rows + each;"))
reviews.edit_step(ada, last_round(chairs), 2, "Multiply the rows by the chairs in a row")
do_jobs("const answer = rows * each;\n```")
publish(approve(chairs))

# A run that waits for a teacher, a failed one, and an edited question
solve(ask("A farm has 123456789012 trays of 98765432 seeds. How many seeds is that?"), BIG)
hard = solve(ask("What is 17 squared?", "289"), "const answer = 17 *;", "const answer = x;", "let = ;")
set_dismissed([Failure.objects.filter(round__run__question=hard).first().pk], dismissed=True)
fraction = ask(r"Work out $\frac{1}{2} + \frac{1}{4}$.", "3/4")
publish(approve(solve(fraction, "// The sum\nconst answer = 1 / 2 + 1 / 4;")))
reworded = {"text": r"Work out $\frac{1}{2} + \frac{1}{4}$, in **lowest** terms."}
edit_question(fraction, replace(Draft.of(now(fraction)), **reworded), revision)
do_jobs()

# Right answers by wrong methods, which are withdrawn once colleagues have their copies
square = ask_for_training("A square has sides of 4 m. What is its area in square metres?", "16")
solve(square, "const answer = side * side;", "// Four sides\nconst answer = 4 + 4 + 4 + 4;")
bags = ask_for_training("2 bags hold 2 apples each. How many apples is that in all?", "4")
publish(approve(solve(bags, "const answer = apples;", "// Bags and apples\nconst answer = 2 + 2;")))

# Programs to which a later release may give another result, or an error
for text, program in {
    "Round -2.5 to the nearest whole number.": "// Rounded\nconst answer = Math.round(-2.5);",
    "Find the median of 9, 10, 100, 25 and 3.": "// Median\nconst answer = [9, 10, 100, 25, 3].sort()[2];",
    "Double 1, and go on until you have doubled 40 times.": "// Doubled\nconst answer = 1 << 40;",
    "Give the numbers 3 and 4 as x and y.": 'console.log("x =", 3);\nconsole.log("y =", 4);',
    "How many full boxes of 5 do 17 eggs fill?": (
        "const total = 17;\nconst boxes = total // 5\nconst answer = boxes;"
    ),
}.items():
    publish(approve(solve(ask(text, tags=("changed",)), program)))

notebooks.delete(ask("A question that was deleted: what is 1 + 1?", "2"))

archive = write_archive(ada, revision)
(OUT / "notebook.progtutor.zip").write_bytes(archive)
imported = restore_archive(cara, archive).notebook
counting.count_later([imported.pk])
sharing.share(imported, ada)
copy_notebook(ben, revision, "Ben's copy")
withdraw(square)
withdraw(bags)

# A class at work
classroom = add_class(ada, "9B", level="Year 9", time_zone="Europe/London", own_questions_allowed=True)
maya, tom = (students.sign_up(classroom, name, PASSWORD) for name in ("Maya Student", "Tom Student"))
classroom.memberships.filter(student=maya).update(school_id="S-1042")
students.reset_password(classroom.memberships.get(student=tom))
plan = Plan("Week one", [now(each) for each in (pens, area, spending, proof)], datetime(2027, 6, 1, 23, 59))
first, second, third, fourth = assign([classroom], plan)[0].items.all()
school.answer(maya, first, "60")
works.open_hint(school.work_on(maya, first), 1)
messages.ask(school.work_on(maya, first), "I do not know where the bag comes in.")
do_jobs("What else was bought, besides the pens?")
school.answer(maya, first, "$70")
variants.practise(maya, first)
save_note(maya, pens, base="", text="Maya's private note: do not forget the bag.")
school.answer(maya, third, spreadsheet_questions.KEY)
school.answer(maya, fourth, "Odd plus odd is even, since the two ones left over make a pair.")
school.answer(tom, first, "1", "2", "3")
works.open_step(school.work_on(tom, first), 1)
school.answer(tom, first, "70")
marks.override_mark(school.answer(tom, second, "48"), "correct", "You forgot to halve, but well set out.")
reports.report_mistake(school.work_on(tom, second), "The picture is not to scale.")
own_questions.ask_own_question(maya, classroom, "What is 15% of 80?")
do_jobs(fence("// 15% of 80\nconst answer = 80 * 15 / 100;"))

comparisons.start(ada, exam, [Method("quick", Rules()), Method("single", Rules(max_r=1))])
do_jobs(fence("const answer = 3 * 7 + 20;"), fence("const answer = 3 * 7 - 20;"))
trained_adapter()
do_jobs()

# The scripted server's port is of no use to anyone, so the saved choice names a host that cannot exist.
choose_model(ada, Purpose.SOLVING, Source.SERVER, replace(config, base_url="https://models.invalid/v1"))
choose_model(ada, Purpose.TUTORING, Source.LOCAL, ModelConfig(name="small-model"))
backends.close_all()

back_up(OUT / "school.progtutor-backup.zip")
connection.close()
with closing(sqlite3.connect(DATA / "progtutor.sqlite3")) as database:
    database.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")
with ZipFile(OUT / "data-folder.zip", "w", ZIP_DEFLATED) as package:
    for name in ("progtutor.sqlite3", "secret-key"):
        package.write(DATA / name, name)
