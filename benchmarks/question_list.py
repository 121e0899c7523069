"""The question list at 10,000 questions, beside the same page at 100.

python -m benchmarks.question_list
"""

import os
import statistics
import sys
import tempfile
import time

from django.test import Client

_SIZES = (100, 10_000)
_LOADS = 41
_MOST_RATIO = 2.0


def main() -> int:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["PROGTUTOR_DATA"] = folder
        from tutor.cli.site import open_site

        open_site()
        return _measure()


def _measure() -> int:

    pages: dict[str, list[tuple[Client, str]]] = {"first page": [], "last page": []}
    for size in _SIZES:
        client = Client(SERVER_NAME="localhost")
        notebook_id = _fill(client, size)
        pages["first page"].append((client, f"/notebooks/{notebook_id}/"))
        pages["last page"].append((client, f"/notebooks/{notebook_id}/?page={size}"))
    ratios: list[float] = []
    for name, pair in pages.items():
        loads = [[_seconds(*page) for page in pair] for _ in range(_LOADS)]
        small, large = (statistics.median(times) for times in zip(*loads, strict=True))
        ratios.append(large / small)
        print(
            f"{name}: {small * 1000:.1f} ms at 100, {large * 1000:.1f} ms at 10,000; {ratios[-1]:.2f} times"
        )
    return max(ratios) > _MOST_RATIO


def _fill(client: Client, size: int) -> int:
    """A teacher's notebook in which each question has a tag and a run."""
    from notebooks_app.actions.notebooks import add_notebook
    from notebooks_app.actions.questions import add_questions
    from notebooks_app.drafts import Draft
    from notebooks_app.models import QuestionVersion
    from tutor.accounts.models import User
    from tutor.workspace.models import Run

    teacher = User.objects.create(username=f"teacher{size}", name="Teacher")
    client.force_login(teacher)
    notebook = add_notebook(teacher, "Questions")
    drafts = [Draft(f"What is {n} times 7?", str(n * 7), tags=(f"topic {n % 20}",)) for n in range(size)]
    add_questions(notebook, drafts)
    Run.objects.bulk_create(
        Run(question_id=version.question_id, version=version, rules={}, marking={}, status="solved", prog=1)
        for version in QuestionVersion.objects.filter(question__notebook=notebook)
    )
    return notebook.pk


def _seconds(client: Client, path: str) -> float:
    start = time.perf_counter()
    response = client.get(path)
    assert response.status_code == 200, path
    return time.perf_counter() - start


if __name__ == "__main__":
    sys.exit(main())
