from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from progressive.json_lines import BadFile, Line, read_lines
from progressive.problem import Problem
from progressive.program.extract import extract_program


@dataclass(frozen=True)
class Row:
    """`candidates` are recorded programs, which stand in for the model."""

    problem: Problem
    candidates: tuple[str, ...] = ()


def read_rows(path: Path, limit: int | None = None, skip: int = 0) -> list[Row]:
    """Reads them all before any is solved, so that a bad line does not end a long measurement halfway."""
    rows = [_row(line) for line in islice(islice(read_lines(path), skip, None), limit)]
    if skip and not rows:
        raise BadFile(f"{path} has no questions after the first {skip}. Skip fewer.")
    if not rows:
        raise BadFile(f'{path} has no questions. Each line needs a "question" and an "answer".')
    return rows


def _row(line: Line) -> Row:
    candidates = line.fields.get("candidates") or []
    if not (isinstance(candidates, list) and all(isinstance(program, str) for program in candidates)):
        raise BadFile(f'{line.where}: "candidates" must be a list of programs, each as text.')
    # GSM8K's own files give the working, then "#### 72".
    question, key = line.text("question"), line.text("answer").rpartition("####")[2]
    if not key.strip():
        raise BadFile(f"{line.where} has an empty answer. Add one or delete the line.")
    try:
        return Row(Problem.from_text(question, key), tuple(map(_program, candidates)))
    except ValueError as error:
        raise BadFile(f"{line.where}: {error}") from error


def _program(candidate: str) -> str:
    """A model's whole reply may have been recorded."""
    return (extract_program(candidate) if "```" in candidate else None) or candidate
