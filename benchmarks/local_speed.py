"""The local engine beside llama.cpp and plain transformers, on the same questions and the same prompt.

    python -m benchmarks.local_speed gsm8k-test.jsonl --gguf MODEL-Q4_K_M.gguf --results speed.jsonl

Rows hold `question` and a numeric `answer`. Each engine runs alone, in a fresh process, and first answers the
file's last question untimed. Each reply is appended to the results file, so the same command resumes.
llama.cpp needs `llama-cpp-python` on the path and a GGUF file, which its `convert_hf_to_gguf.py` and
`llama_model_quantize` make from the model's own files.
"""

import argparse
import json
import multiprocessing
import sys
import threading
import time
from dataclasses import asdict, dataclass
from fractions import Fraction
from pathlib import Path
from statistics import mean, median

import psutil

from benchmarks.local_engines import Contestant, LlamaCpp, Ours, PlainTransformers
from progressive.backends.defaults import LOCAL_MODEL
from progressive.backends.local import machine
from progressive.backends.local.backend import LocalBackend
from progressive.program.extract import extract_program
from progressive.prompts import solve_messages
from progressive.sandbox import shared_sandbox

ENGINES = ("ours", "llama.cpp", "transformers")
_TYPICAL_PROMPT, _TYPICAL_REPLY = 650, 90


@dataclass(frozen=True)
class Trial:
    engine: str
    label: str
    question: str
    reply: str
    tokens: int
    seconds: float
    first_token_seconds: float
    peak_bytes: int


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--results", type=Path, required=True)
    parser.add_argument("--gguf", type=Path)
    parser.add_argument("--model", default=LOCAL_MODEL)
    parser.add_argument("--limit", type=int, default=20)
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=ENGINES)
    options = parser.parse_args()
    if "llama.cpp" in options.engines and not options.gguf:
        parser.error("llama.cpp needs --gguf. Give one, or leave it out of --engines.")

    setup = options.results.with_suffix(".setup")
    wanted = repr((options.model, solve_messages("")))
    if options.results.exists() and (not setup.exists() or setup.read_text(encoding="utf-8") != wanted):
        parser.error(f"{options.results} is from another model or prompt. Give a new --results file.")
    setup.write_text(wanted, encoding="utf-8")

    rows = [json.loads(line) for line in options.questions.read_text(encoding="utf-8").splitlines()]
    keys = {row["question"]: row["answer"] for row in rows[: options.limit]}
    for engine in options.engines:
        done = {trial.question for trial in read_trials(options.results) if trial.engine == engine}
        if questions := [question for question in keys if question not in done]:
            arguments = (engine, options, rows[-1]["question"], questions)
            process = multiprocessing.get_context("spawn").Process(target=run_engine, args=arguments)
            process.start()
            process.join()
            if process.exitcode:
                sys.exit(f"{engine} failed. Mend that and run the same command to go on.")
    print(report([trial for trial in read_trials(options.results) if trial.question in keys], keys))


def run_engine(engine: str, options: argparse.Namespace, warm_up: str, questions: list[str]) -> None:
    contestant: Contestant
    if engine != "ours":
        machine.yield_to_others()  # As ours does in its own process.
    if engine == "ours":
        contestant = Ours(options.model)
    elif engine == "llama.cpp":
        contestant = LlamaCpp(options.model, options.gguf)
    else:
        contestant = PlainTransformers(options.model, _TYPICAL_PROMPT, _TYPICAL_REPLY)
    if engine != "transformers":  # It keeps nothing between questions, and its trial has warmed it.
        contestant.reply(solve_messages(warm_up), LocalBackend.reply_tokens, lambda: None)
    for number, question in enumerate(questions, start=1):
        trial = time_reply(engine, contestant, question)
        with options.results.open("a", encoding="utf-8") as results:
            print(json.dumps(asdict(trial)), file=results)
        print(f"{engine} {number}/{len(questions)}: {trial.seconds:.1f} s", file=sys.stderr)


def time_reply(engine: str, contestant: Contestant, question: str) -> Trial:
    process, finished = psutil.Process(contestant.pid), threading.Event()
    resident = [process.memory_info().rss]
    arrivals: list[float] = []

    def watch_memory() -> None:
        while not finished.wait(0.2):
            resident.append(process.memory_info().rss)

    threading.Thread(target=watch_memory, daemon=True).start()
    started = time.perf_counter()
    text, tokens = contestant.reply(
        solve_messages(question), LocalBackend.reply_tokens, lambda: arrivals.append(time.perf_counter())
    )
    ended = time.perf_counter()
    finished.set()
    first = min(arrivals, default=ended) - started
    return Trial(engine, contestant.label, question, text, tokens, ended - started, first, max(resident))


def read_trials(path: Path) -> list[Trial]:
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return [Trial(**json.loads(line)) for line in lines]


def answer_of(reply: str) -> Fraction | None:
    program = extract_program(reply)
    answer = shared_sandbox().execute(program).answer if program else None
    try:
        return Fraction(answer.text) if answer else None
    except ValueError:
        return None


def report(trials: list[Trial], keys: dict[str, str]) -> str:
    """Ratios compare an engine with ours on the questions that both answered.

    Answers are compared with the full weights' where those gave one.
    """
    by_engine = {
        name: {trial.question: trial for trial in trials if trial.engine == name} for name in ENGINES
    }
    answers: dict[Trial | None, Fraction | None] = {trial: answer_of(trial.reply) for trial in trials}
    ours, full = by_engine["ours"], by_engine["transformers"]
    lines = [
        f"{machine.threads()} threads, greedy. The first token's time is a median; the others are means.\n",
        "| Engine | Seconds a question | Times ours | Tokens a reply | First token, s | Peak GB | Right "
        "| Same answer as full weights |",
        "| --- " * 8 + "|",
    ]
    for own in (list(found.values()) for found in by_engine.values() if found):
        timed = [trial for trial in own if trial.question in ours]
        our_seconds = sum(ours[trial.question].seconds for trial in timed)
        compared = [trial for trial in own if answers.get(full.get(trial.question)) is not None]
        right = sum(answers[trial] == Fraction(keys[trial.question].replace(",", "")) for trial in own)
        same = sum(answers[trial] == answers[full[trial.question]] for trial in compared)
        cells = [
            own[0].label,
            f"{mean(trial.seconds for trial in own):.1f}",
            f"{sum(trial.seconds for trial in timed) / our_seconds:.2f}" if timed else "",
            f"{mean(trial.tokens for trial in own):.0f}",
            f"{median(trial.first_token_seconds for trial in own):.2f}",
            f"{max(trial.peak_bytes for trial in own) / machine.GB:.1f}",
            f"{right} of {len(own)}",
            f"{same} of {len(compared)}" if compared else "",
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


if __name__ == "__main__":
    main()
