from typing import Any

from django.db import migrations


def count_again(apps: Any, schema_editor: Any) -> None:
    """They were counted as wrong. Opening the page makes a missing row again."""
    apps.get_model("scores", "RunScore").objects.filter(pattern__outcome__unmarked=True).delete()


class Migration(migrations.Migration):
    dependencies = [("scores", "0002_adapters")]

    operations = [migrations.RunPython(count_again, migrations.RunPython.noop)]
