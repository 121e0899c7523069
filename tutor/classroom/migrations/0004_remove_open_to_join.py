from django.db import migrations


class Migration(migrations.Migration):
    # PostgreSQL cannot alter a table in the transaction that changed its rows.
    dependencies = [("classroom", "0003_fill_joining_and_marks")]

    operations = [migrations.RemoveField(model_name="classroom", name="open_to_join")]
