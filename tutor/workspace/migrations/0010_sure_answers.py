from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("workspace", "0009_follow_copies"),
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
                    (25, "Two methods agree"),
                    (30, "No key to check it"),
                    (40, "Agrees after another try"),
                    (45, "The model cannot see its image"),
                    (50, "Look closely: methods disagree"),
                    (55, "To approve again"),
                    (60, "Has a warning"),
                    (63, "Changed: check the key"),
                    (64, "A teacher turned it down"),
                    (66, "Uses the old numbers"),
                    (70, "No answer"),
                    (80, "The key cannot decide"),
                    (90, "Disagrees with the key"),
                ],
                default=0,
            ),
        ),
    ]
