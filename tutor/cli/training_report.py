"""What `progtutor train` prints. Import it after `open_site`."""

from dataclasses import asdict

from rich.console import Console
from rich.table import Table

from progressive.backends.local.machine import GB
from progressive.training.comparing import Finding, Showing
from tutor.cli import output
from tutor.finetuning import findings
from tutor.finetuning.models import Training
from tutor.finetuning.selectors.trainings import sides
from tutor.language_models.adapter_files import on_disk
from tutor.language_models.selectors import activated_adapters


def show(training: Training, *, as_json: bool) -> None:
    active = activated_adapters()[:1] == [training.adapter]
    if as_json:
        output.print_json(_as_json(training, active))
        return
    trained = training.trained
    assert trained is not None
    print(f"Trained {trained.model} on {trained.examples:,} examples in {trained.seconds:,.0f} s.")
    if trained.too_long:
        print(f"Left out as too long: {trained.too_long:,}.")
    speed, memory = trained.tokens_per_second, trained.peak_memory / GB
    print(f"{speed:,.0f} tokens a second, and {memory:.1f} GB of memory at most ({trained.device}).")
    print("Loss in each pass:", ", ".join(f"{loss:.3f}" for loss in trained.epoch_losses))
    table = Table("", "Held out: right", "ProG", "Already solved: right", "ProG")
    for name, side in sides(training).items():
        table.add_row(findings.side_name(training, name), *_cells(side.held_out), *_cells(side.solved))
    Console().print(table)
    print(f"{findings.headline(Finding(training.finding))}. {findings.explanation(training)}")
    if training.reason:
        print(training.reason)
    print(f"The adapter is in {on_disk(training.name)}")
    print("It is now in use." if active else f"To use it: progtutor adapters --activate {training.name}")


def _cells(showing: Showing) -> tuple[str, str]:
    if not showing.outcomes:
        return "–", "–"
    prog = showing.report.mean_prog
    return f"{showing.right} of {len(showing.outcomes)}", "–" if prog is None else f"{prog:.3f}"


def _as_json(training: Training, active: bool) -> dict[str, object]:
    trained = training.trained
    assert trained is not None
    roles = {training.rival: "in_use", "": "without", training.name: "with"}
    return {
        "adapter": training.name,
        "folder": str(on_disk(training.name)),
        **asdict(trained),
        "tokens_per_second": trained.tokens_per_second,
        "comparison": {
            roles[name]: {"held_out": _figures(side.held_out), "solved": _figures(side.solved)}
            for name, side in sides(training).items()
        },
        "finding": training.finding,
        "active": active,
    }


def _figures(showing: Showing) -> dict[str, float | None]:
    report = showing.report if showing.outcomes else None
    return {
        "total": len(showing.outcomes),
        "correct": showing.right,
        "accuracy": report.accuracy if report else None,
        "mean_prog": report.mean_prog if report else None,
    }
