"""Each ranker's arithmetic, on scores that are given by hand."""

import math
from dataclasses import dataclass, field
from itertools import product

import pytest

from progressive.program.execution import Execution, Finding, FindingKind, Step, Value
from progressive.ranking.candidates import Candidate
from progressive.ranking.choosing import choose, samples_wanted, with_programs
from progressive.ranking.contest import Contest, Target
from progressive.ranking.javascript import JAVASCRIPT, without_comments
from progressive.ranking.rankers import RANKERS

PLAIN = Target(as_reply=str, as_code=str, coding=str, describing=str)
SCORING = [name for name in RANKERS if name != "first"]


@dataclass
class Table:
    """`logs` maps (what is given, what follows) to a log probability."""

    logs: dict = field(default_factory=dict)
    correct: dict = field(default_factory=dict)

    def likelihoods(self, prompt, replies):
        return [self.logs[prompt, reply] for reply in replies]

    def describe(self, prompt):
        return f"about {prompt}"

    def verify(self, question, candidates):
        return [math.log(self.correct[one.program]) for one in candidates]


def candidate(program, result, count=1, findings=()):
    answer = result and Value(result)
    return Candidate(program, Execution(answer, findings=findings), answer, count)


def rank(name, *candidates, question="Q", **table):
    return choose(RANKERS[name], Contest(question, "Q", candidates, PLAIN, Table(**table)))


def test_first_wins_even_if_it_failed():
    ranking = rank("first", candidate("a", None), candidate("b", "2"))
    assert (ranking.chosen, ranking.agreement.count) == (0, 0)


def test_vote_counts_duplicates_and_not_failures():
    ranking = rank(
        "vote", candidate("a", None, 4), candidate("b", "1"), candidate("c", "2", 2), candidate("d", "2")
    )
    assert (ranking.winner.program, str(ranking.agreement)) == ("c", "3 of 8 programs give 2")
    assert [one.program for one in ranking.others] == ["a", "b", "d"]


def test_tie_goes_to_the_earlier_program():
    assert rank("vote", candidate("a", "2"), candidate("b", "1", 2), candidate("c", "2")).chosen == 0


def test_program_that_fails_a_check_wins_only_if_all_do():
    failed = (Finding(FindingKind.FAILED_CHECK, "Not whole."),)
    bad, worse = candidate("a", "0.5", 1, failed), candidate("b", "1.5", 3, failed)
    assert rank("vote", bad, worse, candidate("c", "2")).winner.program == "c"
    assert rank("vote", bad, worse).winner.program == "b"


@pytest.mark.parametrize("name", SCORING)
def test_nothing_is_scored_where_it_could_not_change_the_result(name):
    assert rank(name, candidate("a", None), candidate("b", "2"), candidate("c", "2")).chosen == 1
    assert rank(name, candidate("a", None), candidate("b", None)).chosen == 0


def test_reviewer_overturns_likelihood_for_a_program_that_explains_the_question():
    logs = {("Q", "a"): -3000, ("Q", "b"): -3002, ("a", "Q"): -2005, ("b", "Q"): -2001}
    both = candidate("a", "1"), candidate("b", "2")
    assert rank("likelihood", *both, logs=logs).winner.program == "a"
    ranking = rank("reviewer", *both, logs=logs)
    assert (ranking.winner.program, ranking.winner.score) == ("b", -5003)


@pytest.mark.parametrize("shift", [0, -5000])
def test_rsa_prefers_the_program_that_no_other_description_fits(shift):
    literal = {"Q": (0.6, 0.4), "about a": (0.9, 0.1), "about b": (0.5, 0.5)}
    logs = {
        (words, program): math.log(share) + shift
        for words, shares in literal.items()
        for program, share in zip("ab", shares, strict=True)
    }
    ranking = rank("rsa", candidate("a", "1"), candidate("b", "2"), logs=logs)
    # S1(Q | a) = 0.6 / 2.0 and S1(Q | b) = 0.4 / 1.0.
    assert [math.exp(one.score) for one in ranking.candidates] == pytest.approx([3 / 7, 4 / 7])
    assert ranking.chosen == 1


def test_lever_sums_over_programs_with_one_result():
    candidates = candidate("a", "1", 3), candidate("b", "2"), candidate("c", "2"), candidate("d", "3")
    ranking = rank("lever", *candidates, correct={"a": 0.2, "b": 0.5, "c": 0.4, "d": 0.8})
    assert (ranking.winner.result, math.exp(ranking.winner.score)) == ("2", pytest.approx(0.9 / 6))


def test_duplicates_are_run_once_and_keep_their_count():
    ran = []
    found = with_programs(
        (), ["a\nb", "c", "  a\n\nb "], lambda text: ran.append(text) or candidate(text, "1")
    )
    assert (ran, [one.count for one in found]) == (["a\nb", "c"], [2, 1])


@pytest.mark.parametrize(
    ("question", "result", "weight"),
    [
        ("Ann shares 12 buns among 4. How many each?", "3", 1),
        ("Ann shares 12 buns among 4. How many each?", "0", 1 / 2),
        ("Ann shares 12 buns among 4. How many each?", "-8", 1 / 2),
        ("Ann shares 12 buns among 4. How many each?", "2.5", 1 / 2),
        ("Ann shares 12 buns among 4. How many each?", "1/3", 1 / 2),
        ("Two friends share a £7 pizza. How much does each pay?", "3.5", 1),
        ("A car goes 100 km at 30 km/h. How long does it take?", "10/3", 1),
        ("A car goes 100 km at 30 km/h. How many hours does it take?", "10/3", 1),
        ("5 games have 12 goals. How many is that on average?", "2.4", 1),
        ("It is –3 °C and falls by 4. How much is it then?", "-7", 1),
        ("The table below shows 5 and 9. How many are left?", "-4", 1 / 2),
        ("Ann shares 12 buns among 4. How many each?", "1/0", 1),
        ("Ann shares 12 buns among 4. How many each?", "three buns", 1),
        ("A bun is $1.25. How much are 3?", "3.75", 1),
        ("A bun is $1.25. How much are 3?", "5/12", 1 / 2),
        ("Ann eats 1/4 of a cake and Bo 2/3. How much is left?", "1/12", 1),
        (r"Ann eats $\frac14$ of a cake, twice. How much is left?", "0.5", 1),
        ("How far is a third of 10 km, to 3 decimal places?", "3.333", 1),
        ("It is -3 °C and gets 4 degrees colder. How high is the temperature?", "-7", 1),
        ("Bo is £20 overdrawn and spends £5. How much has he?", "-25", 1),
        ("Solve 3x + 7 = 0.", "-7/3", 1),
    ],
)
def test_a_result_is_doubted_only_where_the_question_does_not_expect_it(question, result, weight):
    assert RANKERS["weighted"].weight(question, candidate("a", result)) == weight


def test_weighted_passes_over_a_result_that_two_doubtful_programs_share():
    unused = (Finding(FindingKind.UNUSED_GIVEN, "It ignores 4."),)
    execution = Execution(Value("8"), steps=(Step(1, "", "", value=Value("-8")),), findings=unused)
    both = Candidate("a", execution, Value("8"), count=2), candidate("b", "3")
    assert rank("vote", *both, question="How many?").winner.program == "a"
    ranking = rank("weighted", *both, question="How many?")
    assert (ranking.winner.program, math.exp(ranking.winner.score)) == ("b", pytest.approx(2 / 3))
    assert (ranking.outvoted, rank("vote", *both).outvoted) == (True, False)


def test_a_doubt_is_no_veto():
    both = candidate("a", "3"), candidate("b", "2.5", 3)
    assert rank("weighted", *both, question="How many pizzas?").winner.result == "2.5"


@pytest.mark.parametrize("name", ["vote", "weighted"])
@pytest.mark.parametrize("samples", [2, 3, 4, 5])
def test_stopping_early_never_changes_the_vote(name, samples):
    def gathered(results):
        return with_programs((), results, lambda text: candidate(text, text.strip("!") or None))

    for results in product(["1", "2", "0", "-1/3", "!"], repeat=samples):
        drawn = 1
        while more := samples_wanted(RANKERS[name], "How many?", gathered(results[:drawn]), samples):
            drawn += more
        early, whole = (
            rank(name, *gathered(part), question="How many?").winner.result
            for part in (results[:drawn], results)
        )
        assert early == whole, results
        if set(results) == {"1"}:
            assert drawn == (samples + 1) // 2


def test_comments_are_hidden_from_the_reviewer_and_strings_are_kept():
    program = '// The question\nconst a = "http://x"; /* more\nwords */ // and more\nconst answer = 1;'
    assert without_comments(program) == 'const a = "http://x";\nconst answer = 1;'
    assert "//" not in JAVASCRIPT.describing("const a = 1; // Sam's pens")[-1].content
