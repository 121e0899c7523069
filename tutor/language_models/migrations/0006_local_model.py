from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("language_models", "0005_offers")]

    operations = [
        migrations.CreateModel(
            name="LocalModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=500)),
                (
                    "recommended",
                    models.CharField(
                        blank=True,
                        help_text="ProgTutor's default when this was settled. A later one is news.",
                        max_length=500,
                    ),
                ),
            ],
        ),
    ]
