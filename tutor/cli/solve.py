from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from progressive.loop import DEFAULT_H, DEFAULT_R, Round, Rules, State, Status
from progressive.marking import read_answer
from progressive.result import RunResult
from progressive.setups import QUICK, THOROUGH
from tutor.cli import options, output
from tutor.cli.site import open_site

if TYPE_CHECKING:
    from progressive.solver import Problem
    from tutor.workspace.models import Run


def solve(
    question: str,
    expect: Annotated[str, typer.Option(metavar="KEY", help="The right answer, which then judges.")] = "",
    max_r: options.MaxR = DEFAULT_R,
    max_h: options.MaxH = DEFAULT_H,
    thorough: options.Thorough = False,
    feedback: options.Feedback = None,
    samples: options.Samples = None,
    ranker: options.Ranker = None,
    verifier: options.Verifier = None,
    json: options.Json = False,
) -> None:
    """Solve one question. The run is stored, in the administrators' notebook "Command line"."""
    from progressive.solver import Problem

    try:
        problem = Problem.from_text(question, expect)
        setup = (THOROUGH if thorough else QUICK).adjusted(feedback, samples, ranker)
        rules = options.rules_for(setup, Rules(max_r, max_h), verifier)
    except ValueError as error:
        raise typer.TyperException(str(error)) from error
    if problem.key and (unreadable := read_answer(problem.key).problem):
        raise typer.TyperException(f"The key cannot be read. {unreadable}")
    solve_and_report(problem, rules, json)


def solve_and_report(problem: "Problem", rules: Rules, json: bool) -> None:
    open_site()
    run = _run(problem, rules)
    if run.adapter:
        output.note(f"Solved with the adapter {run.adapter}.")
    for notice in {round.ranking.notice for round in run.state.rounds if round.ranking} - {""}:
        output.note(notice)
    if json:
        output.print_json(asdict(RunResult.of(run.state)))
    else:
        _describe(run.state, run.model_label, shows_program=problem.spreadsheet is not None)
    if run.state.status is Status.FAILED:
        raise typer.TyperException("The model ran out of rounds. The run is in the failure queue.")
    if run.state.status not in {Status.SOLVED, Status.UNJUDGED}:
        raise typer.TyperException(f"The run is {run.status}. {run.reason}")


def _run(problem: "Problem", rules: Rules) -> "Run":
    from django.db import transaction

    from notebooks_app.actions.notebooks import notebook_for_commands
    from notebooks_app.drafts import Draft
    from notebooks_app.refusal import Refusal
    from tutor.jobs import actions as jobs
    from tutor.jobs.worker import work
    from tutor.language_models.models import Purpose
    from tutor.language_models.selectors import model_in_use
    from tutor.workspace.actions import runs
    from tutor.workspace.models import Run
    from tutor.workspace.topics import RUN_TASK

    sheet = problem.spreadsheet
    key, table = (sheet.reference or problem.key, sheet.table) if sheet else (problem.key, None)
    # Claimed before anyone else can see it: a running server may be set to a different model.
    with transaction.atomic():
        run = runs.solve_typed_question(
            None, notebook_for_commands(), Draft(problem.text, key, table=table), rules
        )
        job = jobs.claim(task=RUN_TASK, subject_id=run.pk)
    assert job is not None
    try:
        with output.progress_bars() as bars:
            bars.add_task("Solving", total=None)
            work(job, output.model_listener(bars))
    except KeyboardInterrupt:
        with suppress(Refusal):
            runs.stop_run(run)
        raise
    if notice := model_in_use(Purpose.SOLVING).report.notice:
        output.note(notice)
    return Run.objects.get(pk=run.pk)


def _describe(state: State, model: str, *, shows_program: bool) -> None:
    for round in state.rounds:
        print(f"Round {round.number} ({model})")
        if shows_program and round.program:
            print(f"  {round.program}")
        _describe_round(round)
    result = RunResult.of(state)
    score = "no ProG until it is judged" if result.prog is None else f"ProG {result.prog:.3f}"
    print(f"{result.status.capitalize()}: r = {result.r}, h = {result.h}, {score}. {state.reason}".strip())


def _describe_round(round: Round) -> None:
    if round.execution:
        output.print_steps(round.execution.steps)
        if round.execution.error:
            print(f"  Error: {round.execution.error}")
        for finding in round.execution.findings:
            print(f"  Warning: {finding.message}")
    if round.answer:
        print(f"  Answer: {output.value_text(round.answer)}")
    if round.agreement:
        print(f"  {round.agreement}.")
    if round.review:
        print("  The model revised this program." if round.revised else "  The model accepted its program.")
    if round.judgment:
        print("  Agrees with the key." if round.judgment.accepted else "  Does not agree with the key.")
