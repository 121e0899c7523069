from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("notebooks_app", "0005_spreadsheet_questions"),
    ]

    operations = [
        migrations.AddField(
            model_name="question",
            name="old_key",
            field=models.TextField(
                blank=True,
                default="",
                help_text="In place of `key`: one typed before an edit, until it is checked.",
            ),
        ),
        migrations.AddField(
            model_name="questionversion",
            name="old_key",
            field=models.TextField(
                blank=True,
                default="",
                help_text="In place of `key`: one typed before an edit, until it is checked.",
            ),
        ),
        migrations.AddField(
            model_name="workedsolution",
            name="held",
            field=models.BooleanField(default=False, help_text="Its approval has been taken back."),
        ),
    ]
