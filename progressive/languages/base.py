from collections.abc import Callable
from dataclasses import dataclass

from progressive.marking import Mark
from progressive.problem import Problem
from progressive.program.execution import Execution
from progressive.prompts import phrase
from progressive.ranking.candidates import Candidate
from progressive.ranking.contest import Prompt, Target


@dataclass(frozen=True)
class Language:
    """`phrases` names its section of `phrases.toml`.

    `opening` asks for the first program, and `restated` is the question as a later round repeats it.
    `program_in` and `revision_in` give "" for a reply with no program, or no new one. `answer_in_words` is
    what a reply's reasoning comes to before its program, or "". `run` is told whether to make its slow
    checks. `mark` takes a program that ran.
    """

    phrases: str
    opening: Callable[[Problem], Prompt]
    restated: Callable[[Problem], str]
    as_reply: Callable[[str], str]
    program_in: Callable[[str, bool], str]
    answer_in_words: Callable[[str], str]
    revision_in: Callable[[str, bool, str], str]
    run: Callable[[str, Problem, bool], Candidate]
    mark: Callable[[str, Execution, Problem], Mark]
    target: Callable[[Problem], Target]

    def say(self, name: str, /, **values: object) -> str:
        return phrase(f"{self.phrases}.{name}", **values)
