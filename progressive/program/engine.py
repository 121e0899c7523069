"""Runs a program in V8. Only a worker imports this; other code calls `Sandbox.execute`."""

import json
import re
import sys
from dataclasses import dataclass
from typing import Any

from py_mini_racer import JSEvalException
from tree_sitter import Node

from progressive import limits
from progressive.program import contexts, floor_division, messages
from progressive.program.ambiguity import doubt_about, written_numerals
from progressive.program.execution import ErrorKind, Execution, ProgramError, Step, Value
from progressive.program.formulas import Formula, Operand, filled
from progressive.program.rewrite import Hooks, Refused, Rewriter
from progressive.program.steps import Plan, PlannedStep
from progressive.program.syntax import declared_names, line_of, normalise, parse, text_of, walk
from progressive.program.working import working_of
from progressive.sandbox import unmetered

_MOST_ALGEBRA_CALLS = 40
_LONGEST_WORKING = 2_000

# What runtime/run.js returns.
Report = dict[str, Any]


@dataclass(frozen=True)
class Operation:
    """One operation as V8 did it."""

    line: int | None
    formula: Formula
    result: Value


@dataclass(frozen=True)
class Trace:
    """An execution, with each step's filled-in formula and, in an audit, the first operations."""

    execution: Execution
    formulas: tuple[Formula | None, ...] = ()
    operations: tuple[Operation, ...] = ()


def warm_up() -> None:
    # A sum of a few hundred terms is a tree of that depth.
    sys.setrecursionlimit(10_000)
    execute("const answer = 1 / 2 + 1;")


def execute(program: str) -> Execution:
    return trace(program).execution


def trace(program: str, audit: bool = False) -> Trace:
    try:
        return _trace(normalise(program), audit)
    except RecursionError:
        return _failed(
            ErrorKind.SYNTAX, "An expression is too long or too deeply nested. Split it into steps."
        )
    except (JSEvalException, LookupError, TypeError, json.JSONDecodeError):
        # The runtime catches all that a program throws, so the program must have broken it or its report.
        return _failed(
            ErrorKind.RUNTIME, "The program changes JavaScript's built-in objects. Leave them as they are."
        )


def _failed(kind: ErrorKind, message: str, line: int | None = None) -> Trace:
    return Trace(Execution(error=ProgramError(kind, message, line)))


def _trace(program: str, audit: bool) -> Trace:
    root = parse(program)
    job: dict[str, Any] = {"original": program, "code": None, "replies": {}, "audit": audit}
    if root.has_error:
        for suspect in floor_division.suspects(root):
            # As in `f(a // 2)`, the comment may have taken a bracket with it.
            if re.search(r"[])},{]", text_of(suspect.comment)):
                return _failed(ErrorKind.SYNTAX, floor_division.ADVICE, line_of(suspect.comment))
        return Trace(Execution(error=_syntax_error(program, _run(job)) or _unparsed(root)))
    hooks = Hooks(program)
    rewriter = Rewriter(program, root, hooks)
    try:
        plan = Plan(root, hooks)
        job.update(code=rewriter.program(plan.prologue), constants=rewriter.constants)
        job.update(written=written_numerals(root), writesMaths=rewriter.writes_maths)
    except Refused as refusal:
        return Trace(Execution(error=_syntax_error(program, _run(job)) or refusal.error))

    report, error = _run_with_algebra(job)
    operands = {int(slot): _operand(found) for slot, found in report["operands"].items() if found}
    steps, formulas = _steps(plan, report, operands)
    error = error or _syntax_error(program, report) or _error(report, plan, steps, hooks.runtime, root)
    answer = None if error else _value(report["answer"])
    operations = tuple(
        Operation(
            entry["line"],
            Formula(entry["operation"], tuple(Formula("number", value=_value(x)) for x in entry["operands"])),
            _value(entry["result"]),
        )
        for entry in report["operations"]
    )
    return Trace(Execution(answer, error, steps, _storable(report["output"])), formulas, operations)


def _run(job: dict[str, Any]) -> Report:
    reply = contexts.evaluate(f"run({json.dumps({**job, 'outputBytes': limits.PROGRAM_OUTPUT_BYTES})})")
    report: Report = json.loads(str(reply))
    return report


def _run_with_algebra(job: dict[str, Any]) -> tuple[Report, ProgramError | None]:
    """Run the program again for each algebra call that stops it, with the replies so far."""
    while True:
        report = _run(job)
        halt = report["halt"]
        if not halt or "request" not in halt:
            return report, None
        if len(job["replies"]) == _MOST_ALGEBRA_CALLS:
            message = (
                f"The program makes more than {_MOST_ALGEBRA_CALLS} algebra calls. Use arithmetic in loops."
            )
            return report, ProgramError(ErrorKind.RUNTIME, message, halt["line"])
        if "progressive.program.algebra" not in sys.modules:
            with unmetered():
                from progressive.program import algebra

                algebra.warm_up()
        from progressive.program.algebra import AlgebraError, reply_to

        try:
            job["replies"][halt["request"]] = reply_to(*json.loads(halt["request"]))
        except AlgebraError as error:
            return report, ProgramError(ErrorKind.RUNTIME, _storable(str(error)), halt["line"])


def _syntax_error(program: str, report: Report) -> ProgramError | None:
    if "syntax" not in report:
        return None
    # Only a script's errors have a line. This one does nothing even if the program closes the function.
    try:
        contexts.evaluate(f"throw 0; function program() {{{program.replace(chr(0), chr(1))}\n}}")
    except JSEvalException as error:
        if found := re.match(r"<anonymous>:(\d+): SyntaxError: (.*)", str(error)):
            line, last = int(found[1]), program.rstrip().count("\n") + 1
            if line <= last or program.count("}") <= program.count("{"):
                return messages.syntax_error(found[2], line, program)
    stray = next((node for node in walk(parse(program)) if node.is_error), None)
    message = "Unexpected token '}'" if program.count("}") > program.count("{") else report["syntax"]
    return messages.syntax_error(message, stray and line_of(stray), program)


def _unparsed(root: Node) -> ProgramError:
    """V8 accepts the program, but it cannot be made exact."""
    line = max((line_of(node) for node in walk(root) if node.is_error), default=None)
    return ProgramError(ErrorKind.SYNTAX, "This code could not be read. Write it more plainly.", line)


def _error(
    report: Report, plan: Plan, steps: tuple[Step, ...], runtime: str, root: Node
) -> ProgramError | None:
    if halt := report["halt"]:
        if halt["kind"] == "output":
            return messages.too_much_output(halt["line"])
        return ProgramError(ErrorKind.RUNTIME, halt["message"], halt["line"])
    if thrown := report.get("thrown"):
        thrown = {**thrown, "name": _storable(thrown["name"]), "message": _storable(thrown["message"])}
        return messages.thrown_error(thrown, runtime, declared_names(root))
    if "ambiguous" in report:
        return messages.unclear_answer(report["ambiguous"])
    if "unusable" in report:
        sources = [step for step in steps if step.name == "answer"] or steps
        return messages.unusable_answer(report, report.get("line") or (sources[-1].line if sources else None))
    if "answer" not in report:
        return messages.no_answer(plan.uncalled_function)
    if len(report["answer"]["text"]) > limits.PROGRAM_OUTPUT_BYTES:
        return messages.answer_too_long()
    ran = [(plan.steps[each["id"]], each["value"] and _value(each["value"])) for each in report["steps"]]
    doubt = doubt_about(_value(report["answer"]), report["source"], ran, root)
    return messages.unclear_answer(doubt) if doubt else None


def _storable(text: str) -> str:
    """JavaScript's strings can hold what UTF-8 and PostgreSQL cannot."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text)


def _value(described: dict[str, Any]) -> Value:
    return Value(_storable(described["text"]), described["exact"], described["latex"], described["decimal"])


def _operand(described: dict[str, Any]) -> Operand:
    items = tuple(map(_operand, described["items"])) if "items" in described else None
    return Operand(_value(described), described.get("number", False), described.get("bigint", False), items)


def _steps(
    plan: Plan, report: Report, operands: dict[int, Operand]
) -> tuple[tuple[Step, ...], tuple[Formula | None, ...]]:
    called_once = {int(function) for function, calls in report["calls"].items() if calls == 1}
    steps, formulas = [], []
    for record in report["steps"]:
        planned = plan.steps[record["id"]]
        if planned.defines in called_once or (planned.owner and planned.owner not in called_once):
            continue
        value = record["value"] and _value(record["value"])
        if value is None and not planned.name and not planned.is_loop:
            continue
        formula = planned.formula and filled(planned.formula, operands)
        working = record["algebra"] if planned.is_algebra else ""
        if formula and formula.operation != "number":
            working = working_of(formula)
        if len(working) > _LONGEST_WORKING or (value and working == value.latex):
            working = ""
        words = _words(planned, report["turns"].get(str(record["id"]), 0))
        steps.append(Step(planned.line, planned.code, words, planned.name, working, value))
        formulas.append(formula)
    return tuple(steps), tuple(formulas)


def _words(step: PlannedStep, turns: int) -> str:
    if step.comment or not step.is_loop:
        return step.comment or step.label
    times = "once" if turns == 1 else f"{turns:,} times"
    return f"{step.label}, after repeating {times}" if step.name else f"Repeat {times}"
