"""What the actions take for granted holds on both databases."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from notebooks_app.models import Notebook, Question
from tutor.database.locks import snapshot


def elsewhere(action):
    """On another connection. Returns its future."""

    def act():
        try:
            return action()
        finally:
            connection.close()

    return ThreadPoolExecutor(1).submit(act)


def test_transactions_that_read_and_then_write_lose_nothing(notebook):
    start = threading.Barrier(4)

    def append():
        start.wait()
        for _ in range(5):
            with transaction.atomic():
                name = Notebook.objects.get().name
                time.sleep(0.005)
                Notebook.objects.update(name=name + "!")

    for future in [elsewhere(append) for _ in range(4)]:
        future.result()
    assert Notebook.objects.get().name.count("!") == 20


def test_lone_write_cannot_land_between_a_transactions_read_and_its_write(notebook):
    with transaction.atomic():
        read = Notebook.objects.get()
        renaming = elsewhere(lambda: Notebook.objects.update(name="Renamed"))
        time.sleep(0.5)
        read.decimal_comma = True
        read.save()
    renaming.result()
    assert Notebook.objects.values_list("name", "decimal_comma").get() == ("Renamed", True)


def test_snapshot_sees_one_moment_and_holds_up_no_writer(notebook):
    with snapshot():
        before = Notebook.objects.get().name
        elsewhere(lambda: Notebook.objects.update(name="Renamed")).result(10)
        assert Notebook.objects.get().name == before
    assert Notebook.objects.get().name == "Renamed"


@pytest.mark.parametrize("text", ["a\0b", "a\\u0000b", "a" * 1000], ids=["nul", "escape", "long"])
def test_any_text_can_be_stored(question, text):
    Notebook.objects.update(name=text)
    Question.objects.update(checks={"note": text}, position=2**40)
    kept = {text, text.replace("\0", "\ufffd")}
    assert {Notebook.objects.get().name, Question.objects.get().checks["note"]} <= kept
