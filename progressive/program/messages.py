"""Errors in words that a small model can repair its program from."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from progressive import limits
from progressive.program.execution import ErrorKind, ProgramError

_LONGEST_MESSAGE = 300
_ASSIGN_ANSWER = "End with `const answer = ...;`."
_MATH_NAMES = "abs cbrt ceil cos exp floor hypot log log10 log2 max min pow sin sqrt tan trunc PI"
_UNAVAILABLE = re.compile(
    r"require|process|module|exports|fetch|eval|Function|Promise|Proxy|set(Timeout|Interval)|WebAssembly"
    r"|Atomics|\w+\d+Array|\w*ArrayBuffer|document|window|prompt|input|alert|performance"
)
# Tried in turn on the line that V8 stopped at, without its strings and comments.
_SYNTAX_HINTS = (
    (r"\d,\d{3}\b", "Write numbers without commas: 1250000, not 1,250,000."),
    (r"^\s*(import|export)\b", "Nothing can be imported or exported. Use plain JavaScript."),
    (r"\bawait\b", "async and await are not available."),
    (r"^\s*(#|def |elif |for \w+ in )", "Write JavaScript, not Python. Comments start with //."),
    (r"[×÷−²³√π]", "Write maths with * / - ** Math.sqrt and Math.PI."),
    (r"-\s*[\w.]+\s*\*\*", "Add brackets: (-x) ** 2 or -(x ** 2)."),
    (r"(?<![\w.])\d+(\.\d+)?\s*%\s*([;*,)]|of\b|$)", "Write a percentage as a fraction: 15 / 100."),
    (r"[$£€]\s*\d|\d +[A-Za-z]", "Write numbers without units or currency signs."),
    (r"(?<![\w.])\d+[A-Za-df-mo-z]", "Write 2 * x, not 2x. A name cannot start with a digit."),
    (r"^\s*(const|let|var) \w+ +\w", "A name cannot contain spaces."),
    (r"^[^=(]*[\w)]\s*[-+*/]\s*[\w(][^=]*=[^=]", 'To solve an equation, write solve("2*x + 3 = 7").'),
    (r"^\s*[A-Z]?[a-z]+( [a-z]+){3}", "Start a line of explanation with //."),
)
_RUNTIME_HINTS = (
    (r"Assignment to constant", "Declare it with let, not const."),
    (r"before initialization", "Give it its value before the line that uses it."),
    (r"BigInt", "Ordinary numbers are exact here at any size, so leave out BigInt and the n suffix."),
    (r"Division by zero", "Check the value that you divide by."),
    (r"Maximum call stack", "A function calls itself without end. Give it a case that stops, or use a loop."),
    (
        r"of (undefined|null)",
        "The value before the dot or bracket does not exist. Check names and positions.",
    ),
    (r"^(\d+|The value here) is not a function", "To multiply, write *, as in 2 * (3 + 4)."),
)


def _with_hint(message: str, hints: tuple[tuple[str, str], ...], subject: str) -> str:
    hint = next((hint for pattern, hint in hints if re.search(pattern, subject)), "")
    return f"{message.rstrip('.')}. {hint}".strip()


def syntax_error(message: str, line: int | None, program: str) -> ProgramError:
    lines = program.rstrip().split("\n")
    if line is not None and line > len(lines):
        message = "The program ends too early. Close every bracket and finish the last statement."
        return ProgramError(ErrorKind.SYNTAX, f"SyntaxError: {message}", len(lines))
    if found := re.search(r"'(.+)' has already been declared", message):
        message += f". Use a new name, or declare {found[1]} once with let and then assign to it."
    elif "Missing initializer in const" in message and line and re.search(r"const \w+\s*;", lines[line - 1]):
        message += ". Give it a value, or declare it with let."
    elif line:
        code = re.sub(r"""(["'`]).*?\1|//.*""", "", lines[line - 1])
        message = _with_hint(message, _SYNTAX_HINTS, code)
    return ProgramError(ErrorKind.SYNTAX, f"SyntaxError: {message}", line)


def thrown_error(thrown: Mapping[str, Any], runtime: str, names: set[str]) -> ProgramError:
    message = _without_rewriting(thrown["message"], runtime)[:_LONGEST_MESSAGE]
    if found := re.fullmatch(r"(\S+) is not defined", message):
        message = f"{message}. {_undefined_hint(found[1], names)}"
    else:
        message = _with_hint(message or "The program threw an error", _RUNTIME_HINTS, message)
    return ProgramError(ErrorKind.RUNTIME, f"{thrown['name'][:40]}: {message}", thrown["line"])


def _without_rewriting(message: str, runtime: str) -> str:
    """V8 quotes the code that it ran, which is not what the model wrote."""
    message = message.replace("#<Ratio>", "a number").replace("#<Surd>", "a number")
    if not any(sign in message for sign in (runtime, "(intermediate value)", "Symbol(Symbol.iterator)")):
        return message
    if found := re.search(r"(?:\.(\w+))? is not a function$", message):
        return f"{'.' + found[1] if found[1] else 'The value here'} is not a function"
    if "iterable" in message:
        return "The value here is not iterable: it is not a list"
    if found := re.match(r"(Cannot destructure .*?) of '.*'( as it is \w+)", message):
        return f"{found[1]} of this value{found[2]}"
    return "The value here cannot be used in this way"


def _undefined_hint(name: str, names: set[str]) -> str:
    if _UNAVAILABLE.fullmatch(name):
        return "It is not available here. Use plain JavaScript, with the numbers from the question."
    if name == "print":
        return _ASSIGN_ANSWER
    if name in names:
        return "It is declared inside a block or function. Declare it before that, with let."
    if name == "math":
        return "Write Math with a capital M."
    if name.replace("pi", "PI") in _MATH_NAMES.split():
        return f"Write Math.{name.replace('pi', 'PI')}, or declare it first."
    if close := get_close_matches(name, names, n=1, cutoff=0.8):
        return f"Did you mean {close[0]}? Otherwise declare it with its value first."
    if len(name) == 1:
        return f'Give it a value first. If it is an unknown, use quotes: solve("2*{name} + 3 = 7").'
    return f"Declare it before this line: const {name} = ...;"


def unusable_answer(report: Mapping[str, Any], line: int | None) -> ProgramError:
    what, origin = report["unusable"], report.get("firstNaN")
    message = f"The answer {'contains' if report.get('inside') else 'is'} {what}"
    if what == "NaN" and origin:
        return ProgramError(
            ErrorKind.RUNTIME, f"{message}, because {origin['cause']}.", origin["line"] or line
        )
    if what in ("NaN", "Infinity", "-Infinity"):
        return ProgramError(ErrorKind.RUNTIME, f"{message}. It must be a finite number.", line)
    advice = {
        "a function": "Call the function, and put its result in answer.",
        "undefined": "Give answer a value, and make sure that each function returns its result.",
    }.get(what, "Put the result in answer.")
    return ProgramError(ErrorKind.NO_ANSWER, f"{message}. {advice}", line)


def no_answer(uncalled_function: str) -> ProgramError:
    if uncalled_function:
        message = f"{uncalled_function} is never called. End with `const answer = {uncalled_function}(...);`."
        return ProgramError(ErrorKind.NO_ANSWER, message)
    return ProgramError(ErrorKind.NO_ANSWER, f"The program gives no answer. {_ASSIGN_ANSWER}")


def unclear_answer(reason: str) -> ProgramError:
    advice = (
        "End with `const answer = ...;`, holding only the value that the question asks for, with no words. "
        "If it asks for several, write `const answer = [first, second];`."
    )
    return ProgramError(ErrorKind.NO_ANSWER, f"The program's answer is unclear. {reason} {advice}")


def too_much_output(line: int | None) -> ProgramError:
    message = f"The program prints more than {limits.PROGRAM_OUTPUT_BYTES >> 10} KB. Print only the answer."
    return ProgramError(ErrorKind.OUTPUT, message, line)


def answer_too_long() -> ProgramError:
    message = f"The answer is longer than {limits.PROGRAM_OUTPUT_BYTES >> 10} KB. Check the method."
    return ProgramError(ErrorKind.OUTPUT, message)
