"""Checks what a teacher has typed into a solution."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from progressive.calculations import false_calculations, states_answer
from progressive.marking import Verdict, mark
from progressive.program.execution import FindingKind
from progressive.program.syntax import normalise, parse
from progressive.running import run_program
from progressive.sheet_questions import is_formula, problem_from
from progressive.solutions.drafting.units import number_key
from progressive.solutions.filling import as_written, fill, key_of, marking_of
from progressive.solutions.numerals import Numeral, counts_in, decimal_text, number_of, numerals_in, values_in
from progressive.solutions.script import REFERENCE, Basis, Script
from progressive.solutions.variants.copies import literals_in
from progressive.solutions.variants.givens import typed_numbers
from progressive.solutions.worked import Worked
from progressive.stated_formulas import states_formula, without_formulas

_CALLED_THE_ANSWER = re.compile(
    r"\b(?:the|final|our|your) answer (?:is|=|must be|will be):? *[-−]?\\?[$£€]?$", re.I
)
# "The time taken in the two days is 720 minutes" converts nothing.
_PERIOD = re.compile(r"\w+ (?:second|minute|hour|day|week|month|year)s? (?:is|are|was|were) ")
_HALF_A_REFERENCE = re.compile(
    r"\[ *(?:step|working) *\d+(?! *\]|\d)|(?<![\[\w])answer\]|\[answer\b(?! *\])", re.I
)


@dataclass(frozen=True)
class Place:
    """`section` is "steps", "conclusion" or "hints". Steps and hints count from 1."""

    section: str
    number: int = 1

    def __str__(self) -> str:
        names = {"steps": f"Step {self.number}", "hints": f"Hint {self.number}"}
        return names.get(self.section, "The final sentence")


@dataclass(frozen=True)
class Problem:
    """One that `blocks` stops the solution from being published. `excerpt` is the text at fault."""

    place: Place
    message: str
    excerpt: str = ""
    blocks: bool = True

    def __str__(self) -> str:
        return f"{self.place}: {f'“{self.excerpt}”. ' if self.excerpt else ''}{self.message}"


def errors_in(script: Script, basis: Basis) -> list[Problem]:
    """The problems that block."""
    worked = fill(script, basis)
    problems = [
        problem
        for place, text in _texts(worked)
        for problem in (*_dead_references(place, text, worked), *_falsehoods(place, text, basis))
    ]
    findings = basis.execution.findings if basis.execution else ()
    problems += [Problem(Place("steps"), each.message) for each in findings if each.blocks_approval]
    if not any(step.words.strip() or step.value for step in worked.steps):
        problems.append(Problem(Place("steps"), "There is nothing to publish yet. Write at least one step."))
    if not any(problem.place.section == "conclusion" for problem in problems):
        problems += _wrong_conclusion(script, worked, basis)
    return problems


def warnings_in(script: Script, basis: Basis) -> list[Problem]:
    """What a teacher must have seen in the editor before the solution is published."""
    worked, key = fill(script, basis), key_of(basis)
    if basis.answer and number_of(basis.answer) is None:
        # An equation to be solved can look like its solution: 5x - y = 5 and y = 5.
        hints = tuple(re.sub(r"\[working \d+\]", "it", hint) for hint in script.hints)
        worked = fill(replace(script, hints=hints), basis)
    problems = [
        Problem(Place("hints", number), "This hint gives the answer away.", blocks=False)
        for number, (typed, hint) in enumerate(zip(script.hints, worked.hints, strict=True), 1)
        if any(not reference["step"] for reference in REFERENCE.finditer(typed) if basis.answer)
        or _gives_away(hint, key, basis)
    ]
    problems += _means_otherwise(basis)
    if basis.table is not None:
        return [*problems, *_findings(script, basis)]
    if basis.execution and not _wrong_conclusion(script, worked, basis):
        known = values_in(basis.question, decimal_comma=basis.marking.decimal_comma) | {_answer(basis)}
        known |= {abs(n) for step in basis.execution.steps if (n := number_of(step.value)) is not None}
        message = "This number was typed, not computed. Check it."
        problems += [
            Problem(Place("conclusion"), message, numeral.text, blocks=False)
            for numeral in _quantities(script.conclusion, basis)
            if numeral.value not in known and number_of(basis.answer) is not None
        ]
    return [*problems, *_typed_into_steps(script, basis), *_findings(script, basis), *_refused_by_key(basis)]


def _means_otherwise(basis: Basis) -> Iterator[Problem]:
    """The numbers were stored when the program ran, and an earlier release may have read it otherwise."""
    if basis.answer is None:
        return
    problem = problem_from(basis.question, "", basis.marking, basis.table)
    now = run_program(basis.program, problem, recompute=False).answer
    if now is None or now.text != basis.answer.text:
        outcome = now.text if now else "an error"
        message = f"Worked out again today, this gives {outcome}. Check it, or solve the question again."
        yield Problem(Place("conclusion"), message, basis.answer.text, blocks=False)


def _gives_away(hint: str, key: str, basis: Basis) -> bool:
    if basis.table is not None and is_formula(key):
        return states_formula(hint, key, basis.table)
    return states_answer(hint, key, question=basis.question, settings=basis.marking)


def _typed_into_steps(script: Script, basis: Basis) -> Iterator[Problem]:
    """A number that the question does not give: stated as a step, or used while one that it gives is not."""
    steps = basis.execution.steps if basis.execution else ()
    typed = set(typed_numbers(basis.question, basis.program, decimal_comma=basis.marking.decimal_comma))
    is_suspect = bool(typed) and _leaves_out_a_given(basis)
    for number, shown in enumerate(script.steps, 1):
        if not (shown.source and shown.source <= len(steps)):
            continue
        step = steps[shown.source - 1]
        sizes = set() if step.working else {abs(number_of(step.value) or Fraction(0))}
        if is_suspect:
            sizes |= {literal.value for literal in literals_in(parse(step.code))}
        for size in sorted(sizes & typed):
            message = "This number is not in the question. The model typed it, so check it."
            yield Problem(Place("steps", number), message, decimal_text(size), blocks=False)


def _leaves_out_a_given(basis: Basis) -> bool:
    findings = basis.execution.findings if basis.execution else ()
    used = {literal.value for literal in literals_in(parse(normalise(basis.program)))} | {Fraction(1)}
    return any(finding.kind is FindingKind.UNUSED_GIVEN for finding in findings) or any(
        count.value not in used for count in counts_in(basis.question)
    )


def _findings(script: Script, basis: Basis) -> Iterator[Problem]:
    """What the run was warned about, at the step that it concerns."""
    if basis.execution is None:
        return
    steps = basis.execution.steps
    numbers = {step.source: number for number, step in enumerate(script.steps, 1)}
    for finding in (each for each in basis.execution.findings if each.is_about_program):
        if finding.blocks_approval:
            continue
        source = next((index for index, step in enumerate(steps, 1) if step.line == finding.line), None)
        place = Place("steps", numbers[source]) if source and source in numbers else Place("conclusion")
        yield Problem(place, finding.message, blocks=False)


def _refused_by_key(basis: Basis) -> Iterator[Problem]:
    """A teacher can approve an answer that the key left to them, such as 10/3 for 3.33."""
    key, answer = number_key(basis), number_of(basis.answer)
    if not basis.key.strip() or answer is None or (key and key.value == answer):
        return
    shown, settings = fill(Script(), basis).answer, replace(marking_of(basis), required_unit="")
    assert shown is not None
    typed = shown.text + "%" * ("%" in basis.key)
    if mark(basis.key, typed, settings, question=basis.question).verdict is not Verdict.CORRECT:
        message = (
            f"The key, {basis.key}, would not accept this from a student. "
            "Edit the question's key, its rounding or its tolerance."
        )
        yield Problem(Place("conclusion"), message, shown.text, blocks=False)


def _texts(worked: Worked) -> Iterator[tuple[Place, str]]:
    yield from ((Place("steps", step.number), step.words) for step in worked.steps)
    yield Place("conclusion"), worked.conclusion
    yield from ((Place("hints", number), hint) for number, hint in enumerate(worked.hints, 1))


def _dead_references(place: Place, filled: str, worked: Worked) -> Iterator[Problem]:
    advice = "Take it out, or use “Insert a value”." if worked.computed else "Type the number itself."
    for reference in REFERENCE.finditer(filled):
        yield Problem(place, f"Nothing has been computed to fill this in. {advice}", reference[0])
    for piece in _HALF_A_REFERENCE.finditer(filled):
        yield Problem(place, f"A bracket is missing, so this is not filled in. {advice}", piece[0])


def _falsehoods(place: Place, filled: str, basis: Basis) -> Iterator[Problem]:
    if basis.table is not None:
        filled = without_formulas(filled)
    for false in false_calculations(filled, decimal_comma=basis.marking.decimal_comma):
        if _PERIOD.match(false.text) and re.search(r"\b(?:the|in|for|over) $", filled[: false.start]):
            continue
        truth = f"It comes to {false.true_value}." if false.true_value else "Check both sides."
        yield Problem(place, f"This calculation is false. {truth}", false.text)
    if (answer := _answer(basis)) is None:
        return
    for numeral in _quantities(filled, basis):
        goes_on = re.match(
            r" ?(?:[-+×÷*/^%]|\\|…|times|more|less|plus|minus|divided|digit)| \d", numeral.after
        )
        is_called_so = _CALLED_THE_ANSWER.search(numeral.before) and not goes_on
        if is_called_so and numeral.value != answer and not _states(numeral.text + numeral.after[:15], basis):
            yield Problem(place, f"The answer is {_shown_answer(basis)}, not this.", numeral.text)


def _wrong_conclusion(script: Script, worked: Worked, basis: Basis) -> list[Problem]:
    place, typed = Place("conclusion"), _quantities(script.conclusion, basis)
    if worked.computed:
        giving = {step.number for step in worked.steps if step.value == worked.answer}
        for reference in REFERENCE.finditer(script.conclusion):
            if not reference["step"] or (
                reference["kind"].lower() == "step" and int(reference["step"]) in giving
            ):
                return []
    elif _answer(basis) is None or not typed:
        return []
    if _states(worked.conclusion, basis):
        return []
    advice = (
        "Use “Insert a value” to put it in." if worked.computed else "Correct this, or the question's key."
    )
    message = f"This does not give the answer, which is {_shown_answer(basis)}. {advice}"
    return [Problem(place, message, typed[0].text if len(typed) == 1 else "")]


def _states(text: str, basis: Basis) -> bool:
    """Whether the text has the very answer in it. A near miss would leak the answer, but does not give it."""
    answer = _answer(basis)
    if answer is not None:
        numerals = numerals_in(text, decimal_comma=basis.marking.decimal_comma)
        is_negative = (
            (basis.answer.text if basis.answer else basis.key).lstrip("$£€x= ").startswith(("-", "−"))
        )
        for numeral in numerals:
            if numeral.value == answer:
                return is_negative or not numeral.is_negative
        is_near = any(abs(numeral.value - answer) <= answer / 10 for numeral in numerals)
        if is_near and not basis.marking.tolerance:
            return False
    if basis.table is not None and basis.answer:
        return basis.answer.text in text or states_formula(text, key_of(basis), basis.table)
    return states_answer(text, key_of(basis), settings=basis.marking) or (
        basis.answer is not None
        and states_answer(text, key_of(replace(basis, key="")), settings=basis.marking)
    )


def _answer(basis: Basis) -> Fraction | None:
    """Its size, where it is one number."""
    key = number_key(basis) if basis.table is None else None
    answer = number_of(basis.answer) if basis.answer else key.value if key else None
    return None if answer is None else abs(answer)


def _shown_answer(basis: Basis) -> str:
    return as_written(basis.answer, basis).text if basis.answer else basis.key


def _quantities(text: str, basis: Basis) -> list[Numeral]:
    return [
        numeral
        for numeral in numerals_in(text, decimal_comma=basis.marking.decimal_comma)
        if not (numeral.is_label or numeral.is_rounding)
    ]
