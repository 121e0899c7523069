import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from progressive.backends.base import Listener, ModelUnavailable
from progressive.marking import Verdict
from progressive.ranking.models import RankingModels
from progressive.ranking.verifier.client import Verifier
from progressive.spreadsheets import evaluate_formula, mark_formula
from progressive.spreadsheets.table import Spreadsheet, Table


def test_rankers_that_need_torch_say_to_choose_another(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ModelUnavailable, match=r"cannot run a model itself.*choose another ranker"):
        Verifier(Path("verifier"), SimpleNamespace(max_tokens=8)).score([])
    with pytest.raises(ModelUnavailable, match=r"cannot run a model itself.*choose another ranker"):
        RankingModels(None, "", Listener()).likelihoods((), ["a reply"])


def test_with_no_formula_engine_a_formula_is_undecided_and_not_wrong(monkeypatch):
    monkeypatch.setitem(sys.modules, "formualizer", None)
    table = Table((("Price",), ("4",)))
    assert "cannot work out spreadsheet formulas" in evaluate_formula("=A2", table).execution.error.message
    assert mark_formula("=A2", Spreadsheet(table, "=A2")).verdict is Verdict.UNDECIDED
