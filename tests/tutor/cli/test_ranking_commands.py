"""`evaluate`, `solve` and `train-verifier` with several programs, each as a process of its own."""

import csv
import json
import sys

import pytest

from tests.provider import Refuse
from tests.server import fence

pytestmark = pytest.mark.slow

QUESTION = "What is 6 times 7?"
RIGHT, WRONG = "const answer = 6 * 7;", "const answer = 6 + 7;"
# Runs the command, and fails if its own process loaded torch.
WITHOUT_TORCH = "import atexit, os, sys; atexit.register(lambda: 'torch' in sys.modules and os._exit(9))"


def write(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    return path


def test_evaluate_goes_on_after_an_outage_but_not_with_another_model(installation, provider, tmp_path):
    rows = write(tmp_path / "rows.jsonl", [{"question": QUESTION, "answer": "42"}] * 2)
    provider.script(fence(RIGHT), Refuse(401), fence(WRONG), fence(WRONG), fence(WRONG))
    assert "Run the same command" in installation.run("evaluate", rows).stderr
    installation.environment["PROGTUTOR_MODEL"] = "another"
    assert installation.json("evaluate", rows)[0]["correct"] == 0
    installation.environment["PROGTUTOR_MODEL"] = "test-model"
    (report,) = installation.json("evaluate", rows)
    assert (report["correct"], report["reply_tokens"], len(provider.requests)) == (1, 14, 5)
    assert report["interval"] == pytest.approx([0.0945, 0.9055], abs=1e-4)
    assert not list((tmp_path / "data" / "evaluations").iterdir())


def test_evaluate_compares_setups_and_candidates_stand_in_for_samples(installation, provider, tmp_path):
    rows = write(
        tmp_path / "rows.jsonl", [{"question": QUESTION, "answer": 42, "candidates": [WRONG, RIGHT, RIGHT]}]
    )
    provider.script("The answer is 41.")
    direct, first, vote = installation.json("evaluate", rows, "--compare", "direct,first,vote")
    assert [(one["setup"], one["correct"], one["oracle"]) for one in (direct, first, vote)] == [
        ("direct", 0, 0),
        ("first", 0, 1),
        ("vote", 1, 1),
    ]
    assert (vote["difference"]["gained"], len(provider.requests)) == (1, 1)
    table = installation.run("evaluate", rows, "--compare", "first,vote", "--samples", 2).stdout
    assert table.count("0 of 1") == 2
    assert "Mean vProG: 1.000 (0.167 to 1.000)" in installation.run("evaluate", rows).stdout


def test_evaluate_writes_each_questions_result_and_loses_none_to_a_bad_path(installation, provider, tmp_path):
    recorded = {"question": QUESTION, "answer": "42", "candidates": [f"Like this:\n{fence(RIGHT)}"]}
    rows = write(tmp_path / "rows.jsonl", [{}, recorded])
    provider.script("The answer is 41.")
    command = ["evaluate", rows, "--skip", 1, "--compare", "direct,quick", "--csv"]
    assert "results are kept" in installation.run(*command, tmp_path / "missing" / "out.csv").stderr
    installation.json(*command, tmp_path / "out.csv")
    lines = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [(line["number"], line["setup"], line["answer"], line["result"]) for line in lines] == [
        ("2", "direct", "41", "wrong"),
        ("2", "quick", "42", "right"),
    ]
    assert len(provider.requests) == 1


def test_solve_shows_how_far_the_candidates_agree(installation, provider):
    provider.script(fence(WRONG), fence(RIGHT), fence(RIGHT))
    assert "2 of 3 programs give 42" in installation.run("solve", QUESTION, "--samples", 3).stdout


@pytest.fixture
def encoder(tmp_path):
    """A tiny one with random weights."""
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "whole", "negative", "below", "zero", "-", "+"]
    folder = tmp_path / "encoder"
    BertTokenizer(vocab={word: number for number, word in enumerate(words)}).save_pretrained(folder)
    shape = {"hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(words), initializer_range=0.2, **shape)).save_pretrained(folder)
    return folder


def test_trained_verifier_overturns_a_wrong_vote(installation, encoder, tmp_path):
    def rows(name, numbers):
        def row(n):
            programs = [f"const answer = 2 - {n};", f"const answer = -{n} + 2;", f"const answer = {n} + 2;"]
            return {"question": f"Add 2 to {n}.", "answer": n + 2, "candidates": programs}

        return write(tmp_path / name, map(row, numbers))

    out = tmp_path / "verifier"
    training = ["train-verifier", rows("train.jsonl", range(3, 15)), "--out", out, "--encoder", encoder]
    (manifest,) = installation.json(*training, "--epochs", 25)
    assert (manifest["questions"], manifest["programs"]) == (12, 36)
    assert manifest["losses"][-1] < manifest["losses"][0] / 2
    installation.command = [sys.executable, "-c", f"{WITHOUT_TORCH}; from tutor.cli import main; main()"]
    test = rows("test.jsonl", range(50, 53))
    reports = installation.json("evaluate", test, "--compare", "vote,lever", "--verifier", out)
    assert [report["correct"] for report in reports] == [0, 3]


def test_model_that_cannot_classify_is_refused_before_the_training(installation, encoder, tmp_path):
    from transformers import GPT2Config, GPT2Model

    GPT2Model(GPT2Config(vocab_size=11, n_embd=8, n_layer=1, n_head=1)).save_pretrained(encoder)
    row = {"question": QUESTION, "answer": "42", "candidates": [RIGHT, WRONG]}
    done = installation.run("train-verifier", write(tmp_path / "rows.jsonl", [row]), "--encoder", encoder)
    assert (done.returncode, done.stderr.count("\n"), "such as MiniLM" in done.stderr) == (1, 1, True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["solve", "Why?", "--ranker", "best"], "no ranker"),
        (["evaluate", "rows.jsonl", "--ranker", "lever"], "train-verifier"),
        (["evaluate", "rows.jsonl", "--compare", "quick,slow"], "no set-up"),
        (["evaluate", "rows.jsonl", "--csv", "./rows.jsonl"], "file of questions"),
        (["evaluate", "rows.jsonl", "--skip", "1"], "Skip fewer"),
        (["train-verifier", "rows.jsonl"], "both right and wrong"),
        (["train-verifier", "--limit", "5"], "Give a file"),
        (["train-verifier", "rows.jsonl", "--out", "."], "other files"),
    ],
)
def test_bad_input_gets_a_one_line_error(installation, tmp_path, arguments, words):
    write(tmp_path / "rows.jsonl", [{"question": QUESTION, "answer": "42", "candidates": [RIGHT]}])
    done = installation.run(*arguments)
    assert (done.returncode > 0, done.stdout, done.stderr.count("\n")) == (True, "", 1)
    assert words in done.stderr
