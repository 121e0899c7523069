import json

import pytest

from notebooks_app.actions.questions import add_question, add_questions
from notebooks_app.drafts import Draft
from progressive.training.examples import Kind
from progressive.training.split import Split
from tests.authoring import approved, published
from tests.corrections import BROKEN, GIVEN, RIGHT, WRONG, reply
from tests.school import answer, enrol
from tutor.classroom.actions.assignments import Plan, assign
from tutor.classroom.actions.classes import add_class
from tutor.finetuning import datasets
from tutor.finetuning.card import card_of
from tutor.finetuning.export import FORMATS
from tutor.finetuning.models import Failure


def said(text):
    return [{"role": "assistant", "content": text}]


def test_rows_have_the_prompts_that_the_model_was_sent(solve, ask, model, exported):
    solve(BROKEN, RIGHT, question=ask())
    first, second = (request["messages"] for request in model.requests)
    right, wrong = said(reply(RIGHT)), said(f"```js\n{BROKEN}\n```")
    assert exported("sft") == [{"messages": first + right}, {"messages": second + right}]
    assert exported("dpo") == [{"prompt": first, "chosen": right, "rejected": wrong}]
    assert exported("kto") == [
        {"prompt": first, "completion": right, "label": True},
        {"prompt": first, "completion": wrong, "label": False},
        {"prompt": second, "completion": right, "label": True},
    ]


def test_edited_step_teaches_solving_and_continuing(solve, ask, model, press, exported):
    run = solve(WRONG, WRONG, WRONG, question=ask())
    opening, rest = f"{GIVEN}// Boxes times things\n", "const answer = boxes * each;"
    model.script(reply(opening + rest))
    press(f"/rounds/{run.rounds.last().pk}/outline/2/edit/", words="Boxes times things")
    examples = list(datasets.examples(Split.TRAIN))
    assert [each.kind for each in examples] == [Kind.SOLVE, Kind.REPAIR, Kind.REPAIR, Kind.CONTINUE]
    assert {each.reply for each in examples} == {reply(opening + rest)}
    assert examples[-1].opening == f"```javascript\n{opening}"
    assert exported("sft")[-1]["messages"] == model.requests[-1]["messages"] + said(f"{rest}\n```")


def test_edited_step_that_ends_the_program_leaves_nothing_to_continue(solve, ask, model, press, exported):
    run = solve(WRONG, WRONG, WRONG, question=ask())
    model.script("```")
    press(f"/rounds/{run.rounds.last().pk}/outline/2/edit/", words="Answer: 6 × 7")
    examples = list(datasets.examples(Split.TRAIN))
    assert [each.kind for each in examples] == [Kind.SOLVE, Kind.REPAIR, Kind.REPAIR]
    assert all("const answer = boxes * each;" in row["messages"][-1]["content"] for row in exported("sft"))


def test_repeated_failure_gives_each_row_once(solve, ask, exported):
    question = ask()
    for _ in range(2):
        solve(BROKEN, RIGHT, question=question)
    assert [len(exported(format)) for format in FORMATS] == [2, 2, 1, 3]


def test_variants_and_parts_stay_on_their_sources_side(solve, ask, notebook, exported):
    kept, held = ask(), ask(Split.HELD_OUT)
    variant = add_question(notebook, Draft(held.text.replace("6 boxes of 7", "21 boxes of 2"), "42"))
    parts = add_questions(notebook, [Draft(held.text, "42", part="a"), Draft(ask().text, "42", part="b")])
    for question in (kept, held, parts[1]):
        solve(BROKEN, RIGHT, question=question)
    solve("const answer = x;", "const answer = 21 * 2;", question=variant)
    assert [row["question"] for row in exported(split="train")] == [kept.text]
    for format in FORMATS:
        train, held_out = exported(format, "train"), exported(format, "held-out")
        assert len(held_out) == 3 * len(train) > 0
        assert len(exported(format)) == 4 * len(train)


def test_held_out_solution_in_a_prompt_does_not_reach_training(solve, ask, teacher, model, exported):
    teacher.learns_from_approvals = True
    teacher.save()
    held, kept = ask(Split.HELD_OUT), ask()
    for question in (held, kept):
        approved(teacher, question, RIGHT)
    solve(BROKEN, RIGHT, question=ask())
    assert held.text in str(model.requests[0])
    for format in FORMATS:
        text = json.dumps(exported(format, "train"))
        assert (kept.text in text, held.text in text) == (True, False)


def test_no_name_students_words_or_service_key_is_exported(
    solve, ask, press, model, teacher, exported, client, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "plainsecretvalue")
    classroom, set_question = add_class(teacher, "Set B"), ask()
    published(teacher, set_question, RIGHT)
    item = assign([classroom], Plan("Week one", [set_question]))[0].items.get()
    typed = "i just added them because my dad told me to"
    answer(enrol(classroom, "Zofia Okoro"), item, "13").work.messages.create(text=typed, status="shown")
    run = solve(WRONG, WRONG, f"// As Zofia should have\n{RIGHT}", question=ask(key=""))
    reasons = (
        f"One wrote: {typed}",
        "Zofia adds too. Mail zo@school.example. plainsecretvalue sk-Ab3dEf6hIj9lMn2pQr",
    )
    for reason in reasons:
        press(f"/rounds/{run.rounds.last().pk}/reject/", reason=reason)
    press(f"/rounds/{run.rounds.last().pk}/approve/")
    texts = [json.dumps(exported(format)) for format in FORMATS]
    assert all("adds too" in text for text in (texts[0], texts[1]))
    everything = "".join(
        [*texts, client.get("/failures/card/").text, repr(list(datasets.examples(Split.ALL)))]
    )
    secrets = "Zofia", "Okoro", "my dad", "school.example", "plainsecretvalue", "sk-Ab3", teacher.name
    assert [secret for secret in secrets if secret in everything] == []


@pytest.mark.parametrize("label", ["What Zofia left out", "i just added them because my dad told me to"])
def test_the_words_of_a_typed_calculation_are_cleaned_too(solve, ask, press, model, teacher, exported, label):
    classroom, set_question = add_class(teacher, "Set B"), ask()
    published(teacher, set_question, RIGHT)
    item = assign([classroom], Plan("Week one", [set_question]))[0].items.get()
    typed = "i just added them because my dad told me to"
    answer(enrol(classroom, "Zofia Okoro"), item, "13").work.messages.create(text=typed, status="shown")
    run = solve(WRONG, question=ask(key=""))
    model.script("```")
    press(f"/rounds/{run.rounds.get().pk}/outline/0/edit/", words=f"{label}: 6 × 7")
    press(f"/rounds/{run.rounds.last().pk}/approve/")
    everything = "".join(json.dumps(exported(format)) for format in FORMATS).lower()
    assert "6 * 7" in everything
    assert [secret for secret in ("zofia", "my dad") if secret in everything] == []


def test_name_in_a_borrowed_correction_is_not_exported(solve, ask, press, teacher, notebook, exported):
    enrol(add_class(teacher, "Set B"), "Zofia Okoro")
    first = ask(key="")
    solve(BROKEN, WRONG, question=add_question(notebook, Draft(first.text)))
    run = solve(WRONG, f"// As Zofia should have\n{RIGHT}", question=first)
    press(f"/rounds/{run.rounds.last().pk}/reject/", reason="Zofia adds too.")
    press(f"/rounds/{run.rounds.last().pk}/approve/")
    assert all("should have" in row["target"]["program"] for row in exported())
    assert "Zofia" not in json.dumps([exported(format) for format in FORMATS])


def test_names_and_ids_in_a_remark_leave_the_program_as_it_was(solve, ask, press, teacher, exported):
    classroom = add_class(teacher, "Set B")
    enrol(classroom, "Max Tan")
    classroom.memberships.update(school_id="42000")
    program = "const max = Math.max(6, 42000 / 42000);\nconst tan = 7;\nconst answer = max * tan;"
    run = solve(WRONG, program, question=ask(key=""))
    press(f"/rounds/{run.rounds.last().pk}/reject/", reason="max said so, and Mr Tan. Use 42000 / 42000.")
    press(f"/rounds/{run.rounds.last().pk}/approve/")
    assert {example.reply for example in datasets.examples(Split.ALL)} == {reply(program)}
    row = exported()[0]
    assert row["target"]["program"] == program
    assert row["judgment"]["reason"] == "robin said so, and Mr Morgan. Use 42000 / 42000."


def test_colleague_exports_nothing_of_the_owners(solve, ask, colleagues_client):
    solve(BROKEN, RIGHT, question=ask())
    assert {colleagues_client.get("/failures/download/", {"format": each}).text for each in FORMATS} == {""}


@pytest.mark.parametrize("query", [{"format": "csv"}, {"split": "test"}])
def test_unknown_format_or_split_is_not_found(client, query):
    assert client.get("/failures/download/", query).status_code == 404


def test_card_counts_what_the_exports_hold(solve, ask, exported, client):
    solve(BROKEN, WRONG, RIGHT, question=ask())
    solve(BROKEN, RIGHT, question=ask(Split.HELD_OUT))
    solve(BROKEN, BROKEN, BROKEN, question=ask())
    sizes = {name: [len(exported(name, side)) for side in ("train", "held-out")] for name in FORMATS}
    assert card_of(Split.ALL).rows == sizes
    card = client.get("/failures/card/").text
    for line in ("`failures` | 3 | 1", "Repairing after feedback | 2 | 1", "test-model | 3 | 1"):
        assert f"| {line} |" in card
    assert "?format=dpo&amp;split=held-out" in client.get("/failures/data/").text


def test_samples_to_test_on_are_never_trained_on(solve, ask, teacher):
    held, approved_only, solved, corrected = ask(Split.HELD_OUT), ask(Split.HELD_OUT, key=""), ask(), ask()
    approved(teacher, approved_only, RIGHT)
    solve(RIGHT, question=solved)
    solve(BROKEN, RIGHT, question=corrected)
    solve(RIGHT, question=corrected)
    found = {(problem.text, problem.key) for problem in datasets.held_out_problems(10)}
    assert found == {(held.text, "42"), (approved_only.text, "42")}
    assert [problem.text for problem in datasets.solved_problems(10)] == [solved.text]


def test_new_examples_are_counted_from_when_they_got_their_target(solve, ask, press):
    run = solve(BROKEN, RIGHT, question=ask(key=""))
    failed = Failure.objects.get().created
    press(f"/rounds/{run.rounds.last().pk}/approve/")
    assert datasets.count_new_examples(failed) == 2
    assert datasets.count_new_examples(failed, {next(datasets.examples(Split.TRAIN)).digest}) == 1
    assert datasets.count_new_examples(run.question.solution.approved) == 0


@pytest.mark.slow
@pytest.mark.parametrize("format", ["sft", "dpo", "kto"])
def test_trl_trains_on_the_exported_file(solve, ask, client, press, model, make_model, tmp_path, format):
    import datasets as hub_datasets
    import trl

    run = solve(BROKEN, WRONG, WRONG, WRONG, question=ask())
    model.script(reply(f"{GIVEN}// Multiply\nconst answer = boxes * each;"))
    press(f"/rounds/{run.rounds.last().pk}/outline/2/edit/", words="Multiply")
    file = tmp_path / "rows.jsonl"
    file.write_bytes(client.get("/failures/download/", {"format": format}).content)
    rows = hub_datasets.Dataset.from_json(str(file), cache_dir=str(tmp_path))
    settings = getattr(trl, f"{format.upper()}Config")(
        output_dir=str(tmp_path),
        max_steps=1,
        per_device_train_batch_size=2,
        max_length=4096,
        use_cpu=True,
        bf16=False,
        save_strategy="no",
        report_to=[],
    )
    tiny = str(make_model("llama", max_position_embeddings=4096))
    trainer = getattr(trl, f"{format.upper()}Trainer")(tiny, args=settings, train_dataset=rows)
    assert len(trainer.train_dataset) == len(rows) > 3
    assert 0 < trainer.train().training_loss < 100
