from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def hold_corrected_drafts(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Those whose approved round a teacher went on to correct. What is published stays so."""
    database = schema_editor.connection.alias
    corrections = (
        apps.get_model("workspace", "Run")
        .objects.using(database)
        .filter(
            origin__in=["step_edit", "program_edit", "candidate"],
            question=models.OuterRef("question"),
            edited_from=models.OuterRef("round_id"),
            created__gt=models.OuterRef("approved"),
        )
    )
    solutions = apps.get_model("notebooks_app", "WorkedSolution").objects.using(database)
    solutions.filter(models.Exists(corrections)).update(held=True)


class Migration(migrations.Migration):
    dependencies = [
        ("notebooks_app", "0006_old_keys_and_held_drafts"),
        ("workspace", "0006_targets"),
    ]

    operations = [
        migrations.AlterField(
            model_name="run",
            name="doubt",
            field=models.PositiveSmallIntegerField(
                choices=[
                    (0, "Not finished"),
                    (10, "To write by hand"),
                    (20, "Agrees with the key"),
                    (30, "No key to check it"),
                    (40, "Agrees after another try"),
                    (45, "The model cannot see its image"),
                    (50, "The programs disagree"),
                    (55, "To approve again"),
                    (60, "Has a warning"),
                    (63, "Changed: check the key"),
                    (66, "Uses the old numbers"),
                    (70, "No answer"),
                    (80, "The key cannot decide"),
                    (90, "Disagrees with the key"),
                ],
                default=0,
            ),
        ),
        migrations.RunPython(hold_corrected_drafts, migrations.RunPython.noop),
    ]
