"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from progressive.loop import MOST_ROUNDS, MOST_SAMPLES, FeedbackMode, Rules
from progressive.ranking.rankers import RANKERS
from progressive.setups import USUAL_SAMPLES, Setup, with_verifier
from tutor import data_folder

Json = Annotated[bool, typer.Option("--json", help="Write only JSON to standard output.")]
MaxR = Annotated[int, typer.Option("-R", min=1, max=MOST_ROUNDS, help="Tries to get a program that runs.")]
MaxH = Annotated[int, typer.Option("-H", min=0, max=MOST_ROUNDS, help="Retries after a rejected answer.")]
Feedback = Annotated[
    FeedbackMode | None,
    typer.Option(help="What the model is told about its program.", show_default="execution"),
]
Samples = Annotated[
    int | None,
    typer.Option(
        min=1, max=MOST_SAMPLES, metavar="N", help="The most programs to choose among. Implies --ranker vote."
    ),
]
Ranker = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help=f"How to choose: {', '.join(RANKERS)}. Implies {USUAL_SAMPLES} samples."
    ),
]
Verifier = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="For --ranker lever. By default, the school's own from train-verifier."),
]
Thorough = Annotated[bool, typer.Option("--thorough", help="Start from the Thorough set-up, not from Quick.")]


def rules_for(setup: Setup, rules: Rules, verifier: Path | None) -> Rules:
    """Raises `ValueError`."""
    return with_verifier(setup.applied_to(rules), verifier or data_folder.verifier())
