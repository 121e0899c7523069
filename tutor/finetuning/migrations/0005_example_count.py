from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("finetuning", "0004_targets"),
    ]

    operations = [
        migrations.CreateModel(
            name="ExampleCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ready", models.PositiveIntegerField()),
                ("held_out", models.PositiveIntegerField()),
                (
                    "new",
                    models.PositiveIntegerField(
                        help_text="Since the last training, if there has been one.", null=True
                    ),
                ),
            ],
        ),
    ]
