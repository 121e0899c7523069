from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from notebooks_app.actions import notebooks
from notebooks_app.actions.questions import add_questions, edit_question
from notebooks_app.drafts import Draft
from tests.school import answer, enrol
from tutor.classroom.actions.assignments import Plan, assign
from tutor.classroom.actions.classes import add_class
from tutor.classroom.models import Assignment
from tutor.classroom.numbering import numbers
from tutor.classroom.selectors.enrolment import items_of

NEXT_YEAR = timezone.now().year + 1


def form(*questions, **changes):
    return {"title": "Week 1", "opens": "when_told", "question": [q.pk for q in questions], **changes}


def test_each_class_gets_the_questions_in_order_due_by_its_own_clock(client, teacher, classroom, verified):
    first, second, london = verified(), verified(), add_class(teacher, "9A", time_zone="Europe/London")
    client.post(
        "/assignments/new/",
        form(second, first, classes=[classroom.pk, london.pk], due_date=f"{NEXT_YEAR}-07-01"),
    )
    assert [item.question for item in london.assignments.get().items.all()] == [second, first]
    dues = [each.assignments.get().due for each in (classroom, london)]
    assert dues == [datetime(NEXT_YEAR, 7, 1, hour, 59, tzinfo=UTC) for hour in (14, 22)]
    assignment = classroom.assignments.get()
    assert "1 Jul, 23:59" in client.get(f"/assignments/{assignment.pk}/").text
    # With no time to clear, clearing the date is enough to take it away.
    initial = client.get(f"/assignments/{assignment.pk}/edit/").context["form"].initial
    assert (str(initial["due_date"]), initial["due_time"]) == (f"{NEXT_YEAR}-07-01", None)


def test_notebook_comes_with_its_verified_questions_ticked(client, classroom, notebook, verified, question):
    ready = verified()
    page = client.get(f"/assignments/new/?notebook={notebook.pk}")
    assert page.context["chosen"] == [ready]
    assert "1 question of this notebook has no published solution" in page.text
    assert question.text not in page.text


def test_picker_keeps_what_is_ticked_through_a_search(client, verified):
    ticked, sought, _other = verified(), verified("Share 3 pies among 4."), verified()
    page = client.post("/assignments/pick/", {"question": [ticked.pk, "x", "9" * 30], "search": "pies"})
    assert (page.context["chosen"], list(page.context["offered"])) == ([ticked], [sought])


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"question": []}, "at least one question"),
        ({"classes": []}, "at least one class"),
        ({"opens": "after_due"}, "Choose the day"),
        ({"due_time": "09:00"}, "Choose the day"),
        ({"opens": "after_tries"}, "how many tries"),
        ({"due_date": "0001-01-01"}, "has passed"),
        ({"due_date": "9999-12-31"}, "Check the year"),
    ],
)
def test_incomplete_assignment_is_explained_and_kept(client, classroom, verified, changes, problem):
    page = client.post("/assignments/new/", form(verified(), classes=[classroom.pk]) | changes).text
    assert problem in page
    assert 'value="Week 1"' in page
    assert not Assignment.objects.exists()


def test_only_ones_own_verified_questions_go_to_ones_own_classes(
    client, colleagues_client, colleague, classroom, verified, question
):
    ready, theirs = verified(), add_class(colleague, "Chess")
    client.post("/assignments/new/", form(ready, question, classes=[classroom.pk]))
    client.post("/assignments/new/", form(ready, classes=[theirs.pk]))
    assert (
        ready.text not in colleagues_client.post("/assignments/new/", form(ready, classes=[theirs.pk])).text
    )
    assert not Assignment.objects.exists()


@pytest.mark.parametrize(
    ("opens", "days_left", "tries", "solved", "is_open"),
    [
        ("at_once", 1, 0, False, True),
        ("after_tries", -1, 2, False, False),
        ("after_tries", 1, 3, False, True),
        ("after_tries", 1, 1, True, True),
        ("after_due", 1, 9, True, False),
        ("after_due", -1, 0, False, True),
        ("when_told", -1, 9, True, False),
    ],
)
def test_opening_rules(opens, days_left, tries, solved, is_open):
    assignment = Assignment(opens=opens, due=timezone.now() + timedelta(days=days_left))
    assert assignment.solution_is_open(tries=tries, solved=solved) is is_open


def test_opening_now_beats_the_rule_and_can_be_undone(press, assignment):
    for action, is_open in [("open", True), ("close", False)]:
        press(f"/assignments/{assignment.pk}/{action}/")
        assert Assignment.objects.get().solution_is_open(tries=0, solved=False) is is_open


def test_question_taken_out_comes_back_with_its_results(client, assignment, item, ana, verified):
    answer(ana, item, "3/4")
    other, path = verified(), f"/assignments/{assignment.pk}/edit/"
    assert "had worked on 1 question" in client.post(path, form(other), follow=True).text
    assert items_of(ana).get().question == other
    client.post(path, form(other, item.question))
    assert items_of(ana).last().works.get().solved


def test_deleted_assignment_keeps_its_results(client, classroom, assignment, item, ana):
    answer(ana, item, "3/4")
    client.post(f"/assignments/{assignment.pk}/delete/")
    assert not items_of(ana).exists()
    assert "100% right" in client.get(f"/classes/{classroom.pk}/?deleted").text
    client.post(f"/assignments/{assignment.pk}/restore/")
    assert items_of(ana).get() == item


def test_deleted_question_is_hidden_until_restored_even_across_an_edit(
    client, assignment, item, ana, verified
):
    notebooks.delete(item.question)
    assert "was deleted from its notebook" in client.get(f"/assignments/{assignment.pk}/").text
    client.post(f"/assignments/{assignment.pk}/edit/", form(verified()))
    notebooks.restore(item.question)
    assert item in items_of(ana)


def test_edited_question_stays_assigned_and_is_pointed_out(client, assignment, item, notebook):
    edit_question(item.question, Draft("What is 3 over 4?", "3/4"), notebook)
    page = client.post(f"/assignments/{assignment.pk}/edit/", form(item.question), follow=True)
    assert [column.item for column in page.context["unverified"]] == [item]


def test_unshared_question_goes_on_but_its_key_is_out_of_reach(
    colleagues_client, colleague, notebook, verified
):
    theirs, question = add_class(colleague, "Chess"), verified()
    notebook.colleagues.add(colleague)
    colleagues_client.post("/assignments/new/", form(question, classes=[theirs.pk]))
    notebook.colleagues.clear()
    item = items_of(enrol(theirs, "Cy Lee")).get()
    assert "no longer shared" in colleagues_client.get(f"/assigned/{item.pk}/").text
    assert colleagues_client.post(f"/assigned/{item.pk}/key/", {"key": "1", "version": 1}).status_code == 409


def test_parts_share_their_questions_number(classroom, notebook):
    drafts = [
        Draft("One"),
        Draft("A", stem="Two", part="a"),
        Draft("B", stem="Two", part="b"),
        Draft("Three"),
    ]
    (assignment,) = assign([classroom], Plan("Parts", add_questions(notebook, drafts)))
    assert list(numbers(assignment.items.all()).values()) == ["1", "2a", "2b", "3"]


@pytest.mark.parametrize(
    ("homework", "test", "warned"),
    [
        ("after_tries", "when_told", True),
        ("at_once", "after_tries", True),
        ("after_tries", "after_tries", False),
        ("when_told", "after_tries", False),
        ("at_once", "at_once", False),
    ],
)
def test_teacher_is_warned_of_a_solution_that_opens_elsewhere(
    client, classroom, item, homework, test, warned
):
    Assignment.objects.update(opens=homework)
    second = classroom.assignments.create(title="Test", opens=test)
    second.items.create(question=item.question, position=1)
    assert ("solutions sooner" in client.get(f"/assignments/{second.pk}/").text) is warned


def test_new_time_zone_keeps_due_times_on_the_clock(client, classroom, verified):
    dues = [datetime(2026, 1, 15, 23, 59), datetime(2027, 7, 1, 9, 0), None]
    for due in dues:
        assign([classroom], Plan("Set", [verified()], due))
    settings = {"name": "8B", "time_zone": "America/New_York", "daily_messages": 5}
    page = client.post(f"/classes/{classroom.pk}/settings/", settings, follow=True).text
    assert "Due dates keep their day and time" in page
    assert list(classroom.assignments.order_by("pk").values_list("due", flat=True)) == [
        due and due.replace(tzinfo=ZoneInfo("America/New_York")) for due in dues
    ]
