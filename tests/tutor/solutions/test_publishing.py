from django.template.loader import render_to_string

from notebooks_app.actions.questions import add_question, edit_question
from notebooks_app.actions.solutions import publish, withdraw
from notebooks_app.drafts import Draft
from notebooks_app.models import Question
from notebooks_app.solutions import selectors
from tests.authoring import approved, published
from tutor.workspace.actions.drafts import publish_all

PROGRAM = "// Six sevens\nconst answer = 6 * 7;"


def state():
    return selectors.with_solution_state(Question.objects.all()).get().solution_state


def test_a_solution_goes_from_draft_to_published_and_an_edit_of_the_question_outdates_it(
    teacher, notebook, question
):
    assert state() == "none"
    approved(teacher, question, PROGRAM)
    assert state() == "draft"
    assert publish_all(teacher, notebook).published == [question]
    assert state() == "published"
    edit_question(question, Draft("What is 6 × 7?"), notebook)
    question = Question.objects.get()
    assert (state(), selectors.verified_version(question)) == ("outdated", None)
    approved(teacher, question, PROGRAM)
    assert state() == "draft"
    assert publish_all(teacher, notebook).published == [question]
    withdraw(question)
    assert (state(), selectors.verified(Question.objects.all()).count()) == ("draft", 0)


def test_a_verified_question_is_shown_in_one_query(teacher, question, django_assert_num_queries):
    published(teacher, question, PROGRAM)
    with django_assert_num_queries(1):
        version = selectors.verified_version(selectors.verified(Question.objects.all()).get())
        page = render_to_string("solutions/worked.html", {"worked": version.worked, "anchor": "q7"})
        assert version.key == "42"
    assert '<span class="cited">42</span><a class="step-badge" href="#q7-step-1">' in page
    assert 'id="q7-step-1"' in page


def test_an_answer_that_the_key_refuses_is_published_only_after_its_warning_is_seen(teacher, notebook):
    question = add_question(notebook, Draft("Cut 10 m into 3.", "3.33 m"))
    solution = approved(teacher, question, "const answer = 10 / 3;")
    [(_question, reason)] = publish_all(teacher, notebook).refused
    assert "would not accept" in reason
    assert publish(teacher, question, seen_revision=solution.revision).number == 1


def test_publish_all_leaves_a_typed_in_answer_to_be_read_first(teacher, notebook, question, solve, press):
    press(f"/rounds/{solve('const answer = 42;').rounds.get().pk}/approve/")
    [(question, reason)] = publish_all(teacher, notebook).refused
    assert "typed in and not worked out" in reason
    assert publish(teacher, question, seen_revision=question.solution.revision).number == 1
