import pytest

from notebooks_app.actions.notebooks import delete
from notebooks_app.actions.notes import save_note
from notebooks_app.actions.questions import edit_question
from notebooks_app.actions.sharing import share
from notebooks_app.drafts import Draft
from notebooks_app.models import Note, SolutionVersion
from notebooks_app.refusal import Refusal
from notebooks_app.solutions.selectors import verified, verified_version, with_solution_state
from tutor.accounts.models import User


def test_the_owner_shares_and_takes_it_back(question, client, colleague, colleagues_client):
    base, page = f"/notebooks/{question.notebook_id}/share/", f"/questions/{question.pk}/"
    client.post(base, {"colleague": colleague.pk})
    assert colleagues_client.get(page).status_code == 200
    client.post(f"{base}{colleague.pk}/stop/")
    assert colleagues_client.get(page).status_code == 404


def test_a_colleague_can_leave_but_cannot_share_or_remove_others(notebook, colleague, colleagues_client):
    third, fourth = (User.objects.create(username=name, name=name) for name in ("third", "fourth"))
    share(notebook, colleague)
    share(notebook, third)
    base = f"/notebooks/{notebook.pk}/share/"
    assert "Leave this notebook" in colleagues_client.get(base).text
    assert colleagues_client.post(base, {"colleague": fourth.pk}).status_code == 404
    assert colleagues_client.post(f"{base}{third.pk}/stop/").status_code == 404
    colleagues_client.post(f"{base}{colleague.pk}/stop/")
    assert list(notebook.colleagues.all()) == [third]


def test_a_student_cannot_be_given_a_notebook(notebook, client, colleague):
    student = User.objects.create(username="pupil", name="Pupil", is_student=True)
    assert "Pupil" not in client.post(f"/notebooks/{notebook.pk}/share/", {"colleague": student.pk}).text
    with pytest.raises(Refusal, match="only teachers"):
        share(notebook, student)
    assert not notebook.colleagues.exists()


def test_a_copy_is_the_copiers_own_and_keeps_what_is_verified(sample, teacher, colleague, colleagues_client):
    pens, big, *_, last = sample.questions.all()
    share(sample, colleague)
    for author in (teacher, colleague):
        save_note(author, pens, base="", text=f"By {author}")
    edit_question(big, Draft("Reworded, so no longer verified."), sample)
    delete(last)
    colleagues_client.post(f"/notebooks/{sample.pk}/copy/", {"name": "Next year"})

    copy = colleague.notebooks.get(name="Next year")
    assert [*map(Draft.of, copy.questions.all())] == [*map(Draft.of, sample.questions.filter(deleted=None))]
    states = [each.solution_state for each in with_solution_state(copy.questions.all())[:4]]
    assert states == ["published", "none", "draft", "published"]
    signed, original = (verified_version(each.questions.first()) for each in (copy, sample))
    assert (signed.worked, signed.approver, signed.created) == (original.worked, teacher, original.created)
    assert [note.text for note in Note.objects.filter(question__notebook=copy)] == ["By Colleague"]

    sample.delete()
    assert verified(copy.questions).count() == SolutionVersion.objects.count() == 3
