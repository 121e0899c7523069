"""The release chose its default local model at each load. An upgrade keeps the one that it was using."""

from zipfile import ZipFile

import pytest
from django.utils.crypto import salted_hmac

from progressive.backends.config import ModelConfig
from progressive.backends.defaults import LOCAL_MODEL
from tests.released.files import DATA_FOLDER
from tutor.backups import schema
from tutor.language_models.selectors import fingerprint

pytestmark = pytest.mark.slow

SMALL, LARGE = "Qwen/Qwen2.5-1.5B-Instruct", "Qwen/Qwen3-4B-Instruct-2507"
FALLBACK = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
ENGINE = "ONNX Runtime on CPU, 4-bit weights"


def report(name, *, asked="", engine=ENGINE, key=None):
    """As the release wrote it. A backup that is being restored was written under another key."""
    salt, config = "tutor.language_models.selectors", repr((asked, "", ""))
    digest = salted_hmac(salt, config, secret=key, algorithm="sha256").hexdigest()
    return {"fingerprint": digest, "name": name, "engine": engine}


@pytest.fixture
def upgrade(tmp_path, django_db_blocker):
    def upgrade(reports, adapter="", last_run=""):
        file = ZipFile(DATA_FOLDER).extract("progtutor.sqlite3", tmp_path)
        with schema.opened(file) as database:
            applied = schema.applied(database)
        models = schema.migrate_file(file, applied)

        def rows(model):
            return models.get_model(model).objects.using("backup")

        with schema.opened(file):
            for each in reports:
                rows("language_models.ModelReport").create(**each)
            if adapter:
                rows("language_models.Adapter").update(model=adapter, activated="2026-01-01T00:00Z")
            if last_run:
                rows("workspace.Run").update(model=last_run, server="")
        new = {
            ("language_models", name) for name in ("0005_offers", "0006_local_model", "0007_keep_local_model")
        }
        models = schema.migrate_file(file, applied | new)
        with schema.opened(file):
            known = dict(rows("language_models.ModelReport").values_list("fingerprint", "name"))
            return list(rows("language_models.LocalModel").values_list("name", "recommended")), known

    with django_db_blocker.unblock():
        yield upgrade


@pytest.mark.parametrize("name", [SMALL, LARGE, FALLBACK])
def test_the_default_that_last_answered_is_kept_and_still_known_to_be_downloaded(upgrade, name):
    stored, known = upgrade([report(name), report(SMALL, asked="other")])
    assert stored == [(name, "")]
    assert known[fingerprint(ModelConfig(name))] == name


def test_an_adapter_that_a_busy_gpu_had_dropped_gets_its_model_back(upgrade):
    assert upgrade([report(SMALL)], adapter=LARGE)[0] == [(LARGE, "")]


def test_a_backup_with_another_key_keeps_the_default_of_its_last_run(upgrade):
    reports = [report(LARGE, key="theirs"), report(FALLBACK, asked=FALLBACK, key="theirs")]
    assert upgrade(reports, last_run=LARGE)[0] == [(LARGE, "")]


def test_a_backup_with_no_local_run_keeps_the_default_that_it_loaded(upgrade):
    assert upgrade([report(SMALL, key="theirs")])[0] == [(SMALL, "")]


def test_a_school_that_named_its_model_is_told_of_the_new_default(upgrade):
    assert upgrade([report("my/model", asked="my/model")])[0] == [(LOCAL_MODEL, "")]


def test_a_school_that_only_used_servers_has_nothing_to_keep(upgrade):
    assert upgrade([report(SMALL, engine="server at gpu-box", key="theirs")])[0] == []
