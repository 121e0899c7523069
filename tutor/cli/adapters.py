from typing import Annotated

import typer

from tutor.cli import options, output
from tutor.cli.site import open_site


def adapters(
    activate: Annotated[str, typer.Option(metavar="NAME", help="Put this adapter into use.")] = "",
    roll_back: Annotated[
        bool, typer.Option("--roll-back", help="Go back to the adapter before, or to none.")
    ] = False,
    json: options.Json = False,
) -> None:
    """List the trained adapters, or change the one in use. A running ProgTutor follows at once."""
    if activate and roll_back:
        raise typer.BadParameter("give --activate or --roll-back, not both.")
    open_site()

    from notebooks_app.refusal import Refusal
    from tutor.finetuning.selectors.trainings import trainings
    from tutor.language_models import adapters as actions
    from tutor.language_models.selectors import activated_adapters

    known = {each.name: (each.adapter, each.finding) for each in trainings(None) if each.adapter}
    if activate and activate not in known:
        raise typer.TyperException(f'There is no adapter "{activate}". progtutor adapters lists them.')
    if roll_back and not activated_adapters():
        raise typer.TyperException("No adapter is in use, so there is nothing to roll back.")
    try:
        if activate:
            actions.activate(known[activate][0])
        elif roll_back:
            actions.roll_back(activated_adapters()[0])
    except Refusal as refusal:
        raise typer.TyperException(str(refusal)) from refusal
    in_use = activated_adapters()[:1]
    rows = [
        {
            "adapter": name,
            "model": adapter.model,
            "finding": finding or None,
            "active": adapter in in_use,
        }
        for name, (adapter, finding) in known.items()
    ]
    if json:
        output.print_json({"adapters": rows})
        return
    for row in rows:
        print(f"{row['adapter']}  {row['finding'] or 'not tested':<10}  {row['model']}")
    print(f"In use: {in_use[0]}" if in_use else "No adapter is in use.")
