"""Options that several commands share."""

from typing import Annotated

import typer

from progressive.loop import MOST_ROUNDS, FeedbackMode

Json = Annotated[bool, typer.Option("--json", help="Write only JSON to standard output.")]
MaxR = Annotated[int, typer.Option("-R", min=1, max=MOST_ROUNDS, help="Tries to get a program that runs.")]
MaxH = Annotated[int, typer.Option("-H", min=0, max=MOST_ROUNDS, help="Retries after a rejected answer.")]
Feedback = Annotated[FeedbackMode, typer.Option(help="What the model is told about a wrong program.")]
