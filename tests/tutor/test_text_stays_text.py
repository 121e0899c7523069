"""With markup and a formula in every stored text, each page and download of each person is looked at."""

# ruff: noqa: F401, F811
import csv
import io
from zipfile import ZipFile

import lxml.html
import pytest
from django.apps import apps
from django.db import models
from django.test import Client
from django.urls import reverse

from tests.school import browser_of
from tests.tutor.whole_site import item, paths, people, question
from tutor.exporting.files import SUFFIXES

PROBE = (
    "=1+1 ../\"' data-probe=1></textarea></title><x-probe> [a](javascript:1) "
    r"$\text{<x-probe>}$ $\href{javascript:1}{a}$" + "\r\nX-Probe: 1 "
)
WORDS = {
    *("name", "title", "text", "stem", "description", "invitee", "model", "engine", "notice", "result"),
    *("reason", "comment", "words", "content", "message", "reply", "conclusion", "hints", "tags", "prompt"),
    *("approver_name", "school_id", "username", "problem", "note"),
}
UNSAFE = """
    //x-probe | //@data-probe | //style | //@style
    | //script[not(starts-with(@src, "/static/")) and not(@type="application/json")]
    | //@*[starts-with(name(), "on") or starts-with(name(), "hx-on") or starts-with(., "javascript:")]
"""


def probed(name, value):
    if isinstance(value, dict):
        return {key: probed(key, each) for key, each in value.items()}
    if isinstance(value, list):
        return [probed(name, each) for each in value]
    # Only a part has a stem.
    return PROBE + value if isinstance(value, str) and name in WORDS and (value or name != "stem") else value


def put_probe_everywhere():
    kinds = models.CharField | models.TextField | models.JSONField
    for model in apps.get_models():
        names = [each.name for each in model._meta.fields if isinstance(each, kinds) and not each.choices]
        for row in model._base_manager.values("pk", *names) if names else ():
            changed = {name: new for name in names if (new := probed(name, row[name])) != row[name]}
            model._base_manager.filter(pk=row["pk"]).update(**changed)


def faults_in(response):
    kind, disposition = response.get("Content-Type", ""), response.get("Content-Disposition", "")
    if response.status_code >= 500 or "X-Probe" in response.headers:
        yield response.status_code
    if "default-src 'self'" not in (policy := response["Content-Security-Policy"]) or "unsafe" in policy:
        yield policy
    if response["X-Content-Type-Options"] != "nosniff":
        yield "may be sniffed"
    if set(disposition) & set("\r\n/\\<>") or "%2F" in disposition or disposition.count('"') > 2:
        yield disposition
    if kind.startswith("text/html") and response.content.strip():
        found = lxml.html.document_fromstring(response.text).xpath(UNSAFE)
        # A file that is saved has no site to take its styles from.
        yield from (each for each in found if not (disposition and getattr(each, "tag", "") == "style"))
    elif "csv" in kind:
        cells = (cell for row in csv.reader(io.StringIO(response.text.lstrip("\ufeff"))) for cell in row)
        yield from (cell for cell in cells if cell.startswith("=1+1"))
    elif "spreadsheetml" in kind:
        with ZipFile(io.BytesIO(response.content)) as package:
            yield from (name for name in package.namelist() if b"<f>1+1" in package.read(name))


@pytest.mark.slow
def test_no_page_or_download_takes_text_for_more(paths, people, item):
    put_probe_everywhere()
    code = item.assignment.classroom.join_code
    downloads = [f"{paths['export']}?format={name}" for name in SUFFIXES]
    downloads += [path.replace("csv", "xlsx") for path in paths.values() if "csv" in path]
    visits = [(Client(), [f"{reverse('join-class')}?code={code}", "/sign-in/"])]
    visits += [(browser_of(people[who]), [*paths.values(), *downloads]) for who in ("owner", "student")]
    faults, shown, saved = [], 0, set()
    for client, addresses in visits:
        client.raise_request_exception = False
        for path in addresses:
            response = client.get(path)
            faults += [(path, fault) for fault in faults_in(response)]
            shown += b"&lt;x-probe&gt;" in response.content
            saved.add(response.get("Content-Disposition", "").strip('"').rpartition(".")[2])
    assert faults == []
    assert shown > 50
    assert saved >= {"csv", "xlsx", "docx", "xml"}
