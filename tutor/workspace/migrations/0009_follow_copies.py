"""Joins the copies that were made before, and carries to them what teachers had already withdrawn."""

import hashlib
import json
from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

from django.db import migrations
from django.db.models import Count, Q
from django.utils import timezone

TURNED_DOWN = 64


def subject_of(wording: Any, program: str) -> str:
    digests = [figure["digest"] for figure in wording.figures]
    facts = [wording.text, digests, wording.sheet and wording.sheet["rows"], program]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def join_copies(apps: Any, schema_editor: Any) -> None:
    runs = apps.get_model("workspace", "Run").objects
    doubled = runs.values("created").annotate(count=Count("pk")).filter(count__gt=1).values("created")
    alike = defaultdict(list)
    for pk, *which in (
        runs.filter(created__in=doubled).order_by("pk").values_list("pk", "created", "version__text")
    ):
        alike[tuple(which)].append(pk)
    for copies in alike.values():
        if len(copies) > 1:
            runs.filter(pk__in=copies).update(first_copy=copies[0])

    failures = apps.get_model("finetuning", "Failure").objects.filter(round__run__first_copy__isnull=False)
    dismissals = failures.exclude(dismissed=None).values_list(
        "round__run__first_copy", "round__created", "dismissed"
    )
    for first_copy, created, when in list(dismissals):
        failures.filter(round__run__first_copy=first_copy, round__created=created, dismissed=None).update(
            dismissed=when
        )


def carry_withdrawals(apps: Any, schema_editor: Any) -> None:
    rounds = apps.get_model("workspace", "Round").objects.select_related("run__version")
    solutions = apps.get_model("notebooks_app", "WorkedSolution").objects
    failures = apps.get_model("finetuning", "Failure").objects.exclude(withdrawn=[])
    listed = [
        (failure.round.run, program)
        for failure in failures.select_related("round__run__version", "round__run__question__notebook")
        for program in failure.withdrawn
    ]

    # When it was withdrawn was not kept. But that took its approval away, so one that is there came later.
    latest: dict[str, datetime] = {}
    for run, program in listed:
        subject = subject_of(run.version, program)
        anew = solutions.filter(
            question__notebook=run.question.notebook, question_version__text=run.version.text, program=program
        ).first()
        when = anew.approved - timedelta(microseconds=1) if anew else timezone.now()
        latest[subject] = min(when, latest.get(subject, when))
    for run, program in listed:
        _revoke(apps, run, program, latest[subject_of(run.version, program)])

    rejections = rounds.filter(judgment__judge="teacher", judgment__accepted=False, judged_by__isnull=False)
    for round in rejections.exclude(judged=None).iterator():
        subject = subject_of(round.run.version, round.program)
        latest[subject] = max(round.judged, latest.get(subject, round.judged))
    withdrawal = apps.get_model("workspace", "Withdrawal")
    withdrawal.objects.bulk_create(
        (withdrawal(subject=each, latest=when) for each, when in latest.items()), batch_size=500
    )

    standing = rounds.filter(
        run__status__in=["solved", "unjudged"], run__doubt__lt=TURNED_DOWN, answer__isnull=False
    )
    last = {}
    for round in (
        standing.only("program", "run__version").order_by("run", "number").iterator() if latest else ()
    ):
        last[round.run_id] = subject_of(round.run.version, round.program)
    for run_id, subject in last.items():
        if subject in latest:
            apps.get_model("workspace", "Run").objects.filter(pk=run_id).update(doubt=TURNED_DOWN)


def _revoke(apps: Any, run: Any, program: str, when: datetime) -> None:
    """The approvals of the notebook's owner, and those that were signed in it, are void in every copy."""
    subject, owner = subject_of(run.version, program), run.question.notebook.owner_id
    void = {(owner, when)} if owner else set()
    if run.first_copy in {None, run.pk}:
        signed = apps.get_model("notebooks_app", "SolutionVersion").objects.filter(
            solution__question=run.question, program=program, approver__isnull=False, approved__lt=when
        )
        void |= set(signed.values_list("approver", "approved"))
    for approver, approved in void:
        apps.get_model("workspace", "Revocation").objects.get_or_create(
            subject=subject, approver_id=approver, approved=approved
        )

    def is_void(approval: Any) -> bool:
        return subject_of(approval.question_version, approval.program) == subject and any(
            approval.approved == approved
            or (approval.approver_id == approver and approval.approved < approved)
            for approver, approved in void
        )

    holders = apps.get_model("notebooks_app", "WorkedSolution").objects
    for solution in holders.filter(Q(program=program) | Q(published__program=program)):
        approval = solution if solution.program == program else solution.published
        if is_void(approval):
            solution.held |= approval is solution
            if solution.published and solution.published.program == program:
                solution.published = None
            solution.save(update_fields=["held", "published"])


class Migration(migrations.Migration):
    dependencies = [
        ("workspace", "0008_copies_and_withdrawals"),
        ("notebooks_app", "0006_old_keys_and_held_drafts"),
        ("finetuning", "0005_example_count"),
    ]

    operations = [
        migrations.RunPython(join_copies, migrations.RunPython.noop),
        migrations.RunPython(carry_withdrawals, migrations.RunPython.noop),
    ]
