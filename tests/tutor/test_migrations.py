from io import StringIO

from django.core.management import call_command


def test_models_have_no_changes_without_a_migration(db):
    output = StringIO()
    call_command("makemigrations", dry_run=True, stdout=output)
    assert output.getvalue().strip() == "No changes detected"
