"""Until now an empty name stood for one of three models, chosen at each load. Store the one in use."""

from typing import Any

from django.db import migrations
from django.utils.crypto import salted_hmac

ON_A_CPU, ON_A_GPU = "Qwen/Qwen2.5-1.5B-Instruct", "Qwen/Qwen3-4B-Instruct-2507"
DEFAULTS = (ON_A_CPU, ON_A_GPU, "HuggingFaceTB/SmolLM2-1.7B-Instruct")
NEW_DEFAULT = "HuggingFaceTB/SmolLM3-3B"


def fingerprint(name: str) -> str:
    salt = "tutor.language_models.selectors"
    return salted_hmac(salt, repr((name, "", "")), algorithm="sha256").hexdigest()


def keep_local_model(apps: Any, schema_editor: Any) -> None:
    def rows(app: str, model: str) -> Any:
        return apps.get_model(app, model).objects.using(schema_editor.connection.alias)

    every = rows("language_models", "ModelReport")
    reports = every.exclude(name="").exclude(engine__startswith="server at ").order_by("-pk")
    if not reports.exists():
        return
    if unnamed := reports.filter(fingerprint=fingerprint("")).first():
        name = unnamed.name
    else:
        # A backup is upgraded under another secret key than its own, so its fingerprints say nothing.
        runs = rows("workspace", "Run").filter(server="", model__in=DEFAULTS).order_by("-pk")
        loaded = reports.filter(name__in=DEFAULTS)
        name = (
            runs.values_list("model", flat=True).first()
            or loaded.values_list("name", flat=True).first()
            or NEW_DEFAULT
        )
    # These two took turns as the GPU's memory came and went. The one with an active adapter was meant.
    if name in (ON_A_CPU, ON_A_GPU):
        active = rows("language_models", "Adapter").exclude(activated=None).order_by("-activated")
        name = active.filter(model__in=(ON_A_CPU, ON_A_GPU)).values_list("model", flat=True).first() or name
    rows("language_models", "LocalModel").create(name=name)
    if unnamed and unnamed.name == name:
        every.get_or_create(fingerprint=fingerprint(name), defaults={"name": name, "engine": unnamed.engine})


class Migration(migrations.Migration):
    dependencies = [("language_models", "0006_local_model"), ("workspace", "0006_targets")]

    operations = [migrations.RunPython(keep_local_model, migrations.RunPython.noop)]
