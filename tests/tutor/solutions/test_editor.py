import json

import pytest

from notebooks_app.actions.questions import add_question, add_questions, edit_question
from notebooks_app.drafts import Draft
from notebooks_app.models import Question, SolutionVersion
from notebooks_app.solutions.selectors import verified_version
from notebooks_app.solutions.signals import publication_changed
from notebooks_app.solutions.variants import variant_of
from tests.authoring import approved, published
from tutor.solutions.forms import as_typed

PROGRAM = "const six = 6;\n// Six sevens\nconst answer = six * 7;"


def fresh(question):
    return Question.objects.get(pk=question.pk)


class Editor:
    """An open page, which knows the draft as it last saw it."""

    def __init__(self, client, question):
        self.client, self.path, solution = (
            client,
            f"/questions/{question.pk}/solution/",
            fresh(question).solution,
        )
        self.question, self.footing, self.base = question, solution.footing, as_typed(solution.script)

    def save(self, status=200, **changes):
        data = {
            "footing": self.footing,
            "base": json.dumps(self.base),
            "script": json.dumps(self.base | changes),
        }
        response = self.client.post(f"{self.path}save/", data, headers={"HX-Request": "true"})
        assert response.status_code == status, response.text
        if status != 200:
            return response.text
        self.base = response.json()["script"]
        return response.json()["parts"]

    def post(self, action, **data):
        data.setdefault("revision", fresh(self.question).solution.revision)
        return self.client.post(f"{self.path}{action}/", data, follow=True)


@pytest.fixture
def editor(client, teacher, question):
    approved(teacher, question, PROGRAM)
    return Editor(client, question)


def test_a_false_calculation_is_saved_but_not_published(editor, question):
    parts = editor.save(hints=["Note that 6 × 5 = 31."])
    assert "<mark>6 × 5 = 31</mark> This calculation is false. It comes to 30." in parts["problems"]
    assert "Not published. Hint 1" in editor.post("publish").text
    assert verified_version(fresh(question)) is None
    editor.save(hints=["Note that 6 × 5 = 30.", " "])
    editor.post("publish")
    assert verified_version(fresh(question)).worked.hints == ("Note that 6 × 5 = 30.",)


def test_a_published_version_is_signed_and_never_changes(editor, question):
    editor.post("publish")
    editor.post("publish")
    editor.save(conclusion="It makes [answer].")
    version = SolutionVersion.objects.get()
    assert (version.approver_name, version.model, version.program) == ("Owner", "test-model", PROGRAM)
    assert verified_version(fresh(question)).worked.conclusion == "6 times 7 is 42."
    with pytest.raises(TypeError):
        version.save()


def test_two_teachers_edits_are_both_kept(editor, colleague, colleagues_client, notebook, question):
    notebook.colleagues.add(colleague)
    editor.save(hints=["One", "Two"])
    other, seen = Editor(colleagues_client, question), fresh(question).solution.revision
    other.save(steps=["Theirs", "Six sevens"], hints=["One", "Two", "Three"], conclusion="Theirs: [answer]")
    assert "changed elsewhere" in editor.post("publish", revision=seen).text
    editor.save(steps=["Six", "Ours"], hints=['A "first"\nline', "Two"], conclusion="Ours: [answer]")
    assert editor.base == {
        "steps": ["Theirs", "Ours"],
        "conclusion": "Theirs: [answer]\nOurs: [answer]",
        "hints": ['A "first"\nline', "Two", "Three"],
    }


def test_wording_outlives_a_new_approval(editor, client, teacher, notebook, question):
    editor.save(hints=["Count in sevens."])
    edit_question(question, Draft("What is 6 lots of 7?"), notebook)
    assert "Approve it again first" in editor.post("publish").text
    solution = approved(teacher, fresh(question), PROGRAM)
    assert (solution.worked.hints, solution.worked.conclusion) == (
        ("Count in sevens.",),
        "6 lots of 7 is 42.",
    )

    approved(teacher, fresh(question), "const answer = 7 * 6;")
    assert "in the history" in editor.save(409, hints=["Late"])
    assert "<del>" in client.get(f"{editor.path}history/").text
    editor.post("history/1/restore")
    assert fresh(question).solution.worked.hints == ("Count in sevens.",)
    assert list(SolutionVersion.objects.values_list("program", "was_published")) == [
        (PROGRAM, False),
        ("const answer = 7 * 6;", False),
    ]


def test_restoring_a_version_of_an_earlier_question_does_not_verify_it(editor, teacher, notebook, question):
    editor.post("publish")
    edit_question(question, Draft("What is 6 times 8?"), notebook)
    published(teacher, fresh(question), "const answer = 6 * 8;")
    editor.post("history/1/restore")
    assert "Approve it again first" in editor.post("publish").text
    assert verified_version(fresh(question)).key == "48"


def test_a_solution_by_hand_is_labelled_and_can_be_approved_again(client, notebook):
    question = add_question(notebook, Draft("Prove that it is so.", by_hand=True))
    client.post(f"/questions/{question.pk}/solution/by-hand/")
    editor = Editor(client, question)
    assert "at least one step" in editor.post("publish").text
    assert (
        "Checked by the teacher, not computed"
        in editor.save(steps=["Suppose not.", "", "Absurd."])["preview"]
    )
    editor.post("publish")
    edit_question(question, Draft("Prove that this is so.", by_hand=True), notebook)
    assert verified_version(fresh(question)) is None
    editor.post("by-hand")
    editor.post("publish")
    worked = verified_version(fresh(question)).worked
    assert ([step.words for step in worked.steps], worked.computed) == (["Suppose not.", "Absurd."], False)


def test_publishing_goes_on_to_the_next_draft_and_is_announced(editor, teacher, notebook):
    following, heard = add_question(notebook, Draft("What is 6 sevens?")), []
    approved(teacher, following, PROGRAM)

    def hear(question, **details):
        heard.append(question)

    publication_changed.connect(hear)
    assert editor.post("publish", next="").request["PATH_INFO"] == f"/questions/{following.pk}/solution/"
    editor.post("withdraw")
    assert heard == [editor.question] * 2


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"hints": [1]}, "could not be read"),
        ({"conclusion": "x" * 5001}, "5,000"),
        ({"hints": list("x" * 21)}, "20 hints"),
    ],
)
def test_bad_input_is_refused(editor, changes, message):
    assert message in editor.save(409, **changes)


def test_a_teacher_previews_sets_ranges_and_turns_variants_on(editor, client, teacher, question):
    path, form = f"{editor.path}variants/", {"varies-8": "on", "low-8": "20", "high-8": "30", "on": "on"}
    assert "Publish the solution first" in client.get(path).text
    published(teacher, question, "const answer = 6 * 7;")
    assert client.post(f"{path}samples/", form).text.count("times 7?") == 3
    assert variant_of(fresh(question), "a") is None
    assert "Swap the two" in client.post(path, form | {"low-8": "40"}).text
    assert "above zero" in client.post(path, form | {"low-8": "few"}).text
    assert "None of the" in client.post(path, {"on": "on"}).text
    client.post(path, form)
    variant = variant_of(fresh(question), "a")
    assert (variant.text, variant.key) in [(f"What is {n} times 7?", str(7 * n)) for n in range(20, 31)]

    published(teacher, fresh(question), "const answer = 7 * 6;")
    assert variant_of(fresh(question), "a") is None


@pytest.mark.parametrize(
    ("later", "varies"), [("Find the cost of 4 pens.", True), ("Hence find the change.", False)]
)
def test_a_part_keeps_its_stem_and_stays_if_a_later_part_builds_on_it(teacher, notebook, later, varies):
    stem = "A pen costs 35 cents."
    drafts = [Draft("Find the cost of 9 pens.", stem=stem, part="a"), Draft(later, stem=stem, part="b")]
    first, _ = add_questions(notebook, drafts)
    published(teacher, first, "const answer = 35 * 9;", variants=True)
    variant = variant_of(fresh(first), "a")
    assert (variant is not None and variant.text.startswith(stem) and variant.text != first.text) == varies
