import pytest

from progressive.backends.local.backend import LocalBackend
from progressive.ranking import models
from tests.server import fence

pytestmark = pytest.mark.slow


def test_local_model_scores_for_a_server_and_the_round_says_so(solve, tiny, converted_models, monkeypatch):
    local = LocalBackend(str(tiny), converted_models)
    monkeypatch.setattr(models, "_local_scorer", lambda name: local)
    programs = [
        fence("const six = 6;\nconst seven = 7;\nconst answer = six + seven;"),
        fence("const answer = 6 * 7;"),
    ]
    try:
        rounds = [
            solve(*programs, samples=2, ranker="reviewer").standing,
            solve(*programs, "Add them.", "Multiply them.", samples=2, ranker="rsa").standing,
        ]
    finally:
        local.close()
    # To random weights, the shorter program is the likelier.
    assert rounds[0].answer.text == "42"
    assert [round.cost.reply_tokens for round in rounds] == [14, 28]
    for round in rounds:
        assert str(tiny) in round.ranking.notice
        assert all(one.score <= 0 for one in round.ranking.candidates)
