import re

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import F, OuterRef, Q, Subquery

_ENDLESS = re.compile(r"\d\.\d{6}|sqrt|pi|ln|exp|sin|cos|tan|\^\(")


def keep_closed_classes_closed(apps: Apps, schema_editor: object) -> None:
    """An open one has just been given a day."""
    apps.get_model("classroom", "Classroom").objects.filter(Q(open_to_join=False)).update(joinable_until=None)


def count_copied_answers_apart(apps: Apps, schema_editor: object) -> None:
    right = apps.get_model("classroom", "Attempt").objects.filter(
        Q(override="correct") | Q(override="", verdict="correct"), work=OuterRef("pk")
    )
    works = apps.get_model("classroom", "Work").objects.filter(solved=True)
    first = Subquery(right.order_by("pk").values("after_solution")[:1])
    works.alias(first=first).filter(first=True).update(after_solution=True)


def mark_roundings_again(apps: Apps, schema_editor: object) -> None:
    """They were incorrect beside an unrounded key. The job leaves those that are still wrong as they are."""
    wrong = apps.get_model("classroom", "Attempt").objects.filter(
        verdict="incorrect", version__number=F("version__question__version")
    )
    solutions = apps.get_model("notebooks_app", "WorkedSolution").objects.filter(
        question__in=wrong.values("version__question")
    )
    for question, *answers in solutions.values_list("question", "answer", "published__answer"):
        if any(answer and _ENDLESS.search(answer["text"]) for answer in answers):
            wrong.filter(version__question=question).update(stale=True)
            apps.get_model("jobs", "Job").objects.get_or_create(task="remark", subject_id=question)


class Migration(migrations.Migration):
    dependencies = [
        ("classroom", "0002_joining_and_counting_apart"),
        ("jobs", "0002_queues_and_workers"),
        ("notebooks_app", "0005_spreadsheet_questions"),
    ]

    operations = [
        migrations.RunPython(keep_closed_classes_closed),
        migrations.RunPython(count_copied_answers_apart),
        migrations.RunPython(mark_roundings_again),
    ]
