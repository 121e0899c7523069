"""Fuzz the marker with atheris, which is installed apart from the project:

pip install --target /tmp/atheris atheris
PYTHONPATH=/tmp/atheris python -m tests.progressive.marking.fuzz -max_total_time=240

An input is a key, an answer and a question, one to a line. Each kind of crash is printed once.
"""

import json
import signal
import sys
import tempfile
import traceback
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["progressive"]):
    from progressive.marking import Form, MarkingSettings, final_answer, propose_rounding, results, tasks
    from progressive.marking.judging import judge

from latex2mathml.converter import convert

from progressive.program.execution import Value

SETTINGS = [
    MarkingSettings(),
    MarkingSettings(decimal_comma=True, decimal_places=2),
    MarkingSettings(significant_figures=2, tolerance="1%"),
    MarkingSettings(required_unit="cm"),
    *(MarkingSettings(required_form=form) for form in Form),
]
seen = set()


class TooSlow(BaseException):
    """Stands in for the deadline that a worker's parent holds."""


def stop(*_):
    raise TooSlow


def try_input(data):
    key, given, question, *_ = [*data.decode("utf-8", "ignore").split("\n"), "", ""]
    settings = SETTINGS[len(data) % len(SETTINGS)]
    signal.setitimer(signal.ITIMER_VIRTUAL, 2)
    try:
        propose_rounding(question)
        final_answer(given)
        if latex := tasks.read(given, settings).latex:
            convert(latex)
        judge(key, given, settings, question, result_is_exact=(None, None, True, False)[len(data) % 4])
        results.round_value(Value(given), settings)
    except (Exception, TooSlow) as error:
        ours = [
            frame for frame in traceback.extract_tb(error.__traceback__) if "progressive" in frame.filename
        ]
        kind = (type(error).__name__, Path(ours[-1].filename).name, ours[-1].lineno)
        if kind not in seen:
            seen.add(kind)
            print("FOUND", *kind, repr(data.decode("utf-8", "ignore")), len(data), flush=True)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


if __name__ == "__main__":
    signal.signal(signal.SIGVTALRM, stop)
    tasks.warm_up()
    with tempfile.TemporaryDirectory() as corpus:
        for path in Path("tests/cases").glob("answers*.jsonl"):
            for number, line in enumerate(path.read_text(encoding="utf-8").splitlines()):
                case = json.loads(line)
                text = "\n".join((case["expected"], case["given"], case.get("question", "")))
                Path(corpus, f"{path.stem}-{number}").write_text(text, encoding="utf-8")
        atheris.Setup([*sys.argv, "-max_len=160", corpus], try_input)
        atheris.Fuzz()
