from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft
from tests.provider import Refuse
from tutor.jobs.models import Job
from tutor.workspace.models import Explanation


def test_step_is_explained_from_its_computed_value(solve, press, model):
    round = solve("// Six sevens\nconst answer = 6 * 7;").rounds.get()
    model.script("<think>Hm.</think>Seven, six times over.")
    press(f"/rounds/{round.pk}/steps/1/explain/")
    request = model.requests[-1]["messages"][-1]["content"]
    assert "Six sevens" in request
    assert "42" in request
    assert Explanation.objects.get().text == "Seven, six times over."
    press(f"/rounds/{round.pk}/steps/2/explain/", status=409)


def test_follow_up_carries_the_conversation_but_not_the_key(press, model, notebook):
    question = add_question(notebook, Draft("What is 6 times 7?", "8675309"))
    model.script("It is a product.", "Length times width.", "Because.")
    press(f"/questions/{question.pk}/explain/")
    press(f"/questions/{question.pk}/explain-formula/", message="A = lw")
    press(f"/questions/{question.pk}/ask/", message="Why?")
    said = [message["content"] for message in model.requests[-1]["messages"]]
    assert "What is 6 times 7?" in said[0]
    assert "A = lw" in said[3]
    assert [said[2], said[4], said[5]] == ["It is a product.", "Length times width.", "Why?"]
    assert "8675309" not in str(model.requests)


def test_explanation_can_be_retried_after_an_outage(press, model, question):
    model.script(Refuse(401), "Now it works.")
    press(f"/questions/{question.pk}/explain/")
    explanation = Explanation.objects.get(status="paused")
    press(f"/explanations/{explanation.pk}/retry/")
    assert Explanation.objects.get().text == "Now it works."


def test_stopped_explanation_keeps_what_was_written(client, press, question):
    client.post(f"/questions/{question.pk}/explain/")
    Job.objects.update(text="First we")
    press(f"/explanations/{Explanation.objects.get().pk}/stop/")
    assert (Explanation.objects.get(status="stopped").text, Job.objects.count()) == ("First we", 0)


def test_empty_message_is_refused(press, question):
    assert "Type something" in press(f"/questions/{question.pk}/ask/", status=409, message="  ").text


def test_working_that_is_known_to_be_wrong_is_not_offered_as_right(solve, press, model, notebook):
    question = add_question(notebook, Draft("What is 123456789012 times 2?"))
    round = solve(*["const answer = 12345678912 * 2;"] * 3, question=question).rounds.last()
    model.script("Double it.", "It is miscopied.")
    press(f"/questions/{question.pk}/explain/")
    assert "24691357824" not in str(model.requests[-1])
    press(f"/rounds/{round.pk}/steps/1/explain/")
    assert "known to be wrong" in model.requests[-1]["messages"][0]["content"]
