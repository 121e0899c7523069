"""JavaScript as the target of ranking.

Comments repeat the question's words, so a model that scores code against a question is not shown them.
"""

import re

from progressive.backends.base import Message
from progressive.prompts import arithmetic_examples, fenced, text
from progressive.ranking.candidates import same_text
from progressive.ranking.contest import Prompt, Target

_STRING_OR_COMMENT = re.compile(r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`)|//.*|/\*(?s:.*?)\*/""")


def without_comments(program: str) -> str:
    return same_text(_STRING_OR_COMMENT.sub(lambda found: found[1] or "", program))


def _as_code(program: str) -> str:
    return fenced(without_comments(program))


def _coding(description: str) -> Prompt:
    examples = [(question, _as_code(program)) for question, program in arithmetic_examples()]
    return _conversation("code.md", examples, description)


def _describing(program: str) -> Prompt:
    examples = [(_as_code(example), question) for question, example in arithmetic_examples()]
    return _conversation("describe.md", examples, _as_code(program))


def _conversation(instructions: str, examples: list[tuple[str, str]], last: str) -> Prompt:
    messages = [Message("system", text(instructions))]
    for asked, replied in examples:
        messages += [Message("user", asked), Message("assistant", replied)]
    return (*messages, Message("user", last))


JAVASCRIPT = Target(fenced, _as_code, _coding, _describing)
