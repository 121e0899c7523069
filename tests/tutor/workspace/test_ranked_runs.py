from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft
from progressive.loop import FeedbackMode, Rules
from tests.server import fence
from tutor.workspace.actions import reviews, runs
from tutor.workspace.judged_programs import judged_programs

RIGHT, ALSO_RIGHT, WRONG = "const answer = 6 * 7;", "const answer = 7 * 6;", "const answer = 6 + 7;"


def labels():
    return {example.program: example.correct for example in judged_programs()}


def test_candidates_and_reviews_are_stored_and_shown(teacher, client, question, model, do_jobs):
    model.script(*map(fence, [WRONG, WRONG, RIGHT]), "Correct.")
    runs.start_run(teacher, question, Rules(feedback=FeedbackMode.TRACE, samples=3, ranker="vote"))
    do_jobs()
    state = question.runs.get().state
    first, second = state.rounds
    assert (state.status, state.r, first.agreement.count) == ("unjudged", 2, 2)
    assert (first.revised, second.review.reply.text) == (True, "Correct.")
    assert 'data-answer="42"' in client.get(f"/questions/{question.pk}/", follow=True).text


def test_teachers_judgment_labels_the_other_candidates_too(teacher, question, model, do_jobs):
    model.script(*map(fence, [WRONG, RIGHT, ALSO_RIGHT]))
    run = runs.start_run(teacher, question, Rules(samples=3, ranker="vote"))
    do_jobs()
    assert labels() == {}
    reviews.approve_round(teacher, run.rounds.get())
    assert labels() == {WRONG: False, RIGHT: True, ALSO_RIGHT: True}


def test_approving_another_candidate_labels_the_one_that_was_chosen(teacher, question, model, do_jobs):
    model.script(*map(fence, [WRONG, RIGHT, WRONG]))
    run = runs.start_run(teacher, question, Rules(samples=3, ranker="vote"))
    do_jobs()
    taken = runs.take_candidate(teacher, run.rounds.get(), 0)
    do_jobs()
    reviews.approve_round(teacher, taken.rounds.get())
    assert labels() == {WRONG: False, RIGHT: True}


def test_teacher_outweighs_the_key(teacher, notebook, solve):
    run = solve(WRONG, RIGHT, question=add_question(notebook, Draft("What is 6 times 7?", "42")))
    assert labels() == {WRONG: False, RIGHT: True}
    reviews.reject_round(teacher, run.rounds.last(), "Right by luck.")
    assert labels() == {WRONG: False, RIGHT: False}
