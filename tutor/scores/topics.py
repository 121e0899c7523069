"""The names under which this app's jobs are queued and its changes are announced."""

from notebooks_app.models import Notebook
from tutor.pages import live

# Its subject is a notebook.
COUNTING_TASK = "scores"
COMPARISON_TASK = "comparison"


def announce(notebook: Notebook, topic: str) -> None:
    for user_id in (notebook.owner_id, *notebook.colleagues.values_list("pk", flat=True)):
        live.announce(live.audience(user_id), topic)
