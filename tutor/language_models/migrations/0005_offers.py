from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("language_models", "0004_adapter_pieces")]

    operations = [
        migrations.AddField(
            model_name="modelreport",
            name="offers",
            field=models.JSONField(default=list, help_text="The models that its server last listed."),
        ),
    ]
