import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import tutor.classroom.models.classroom


class Migration(migrations.Migration):
    dependencies = [
        ("classroom", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="classroom",
            name="joinable_until",
            field=models.DateTimeField(
                default=tutor.classroom.models.classroom.end_of_joining,
                help_text="Null once it is closed.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="work",
            name="after_solution",
            field=models.BooleanField(
                default=False,
                help_text="It is solved, but the first right answer came after seeing the solution.",
            ),
        ),
        migrations.CreateModel(
            name="JoinRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "classroom",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="join_requests",
                        to="classroom.classroom",
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="join_requests",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("classroom", "student"), name="one_request_to_join")
                ],
            },
        ),
    ]
