import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notebooks_app.merge import merge


@pytest.mark.parametrize(
    ("base", "stored", "edited", "merged"),
    [
        ("a", "a", "b", "b"),
        ("a", "b", "a", "b"),
        ("a\nb\nc", "A\nb\nc", "a\nb\nC", "A\nb\nC"),
        ("a\nb", "A\nb", "a\nB", "A\nB"),
        ("a\nb\nc", "a\nc", "a\nb\nc\nd", "a\nc\nd"),
        ("a", "a\nfrom one", "a\nfrom two", "a\nfrom one\nfrom two"),
        ("", "one", "two", "one\ntwo"),
        ("x\na\ny", "x\none\ny", "x\ntwo\ny", "x\none\ntwo\ny"),
        ("x\na\ny", "x\ny", "x\nchanged\ny", "x\nchanged\ny"),
        ("", "Hel", "Hello", "Hello"),
        ("a", "a\nb\nc", "a\nb", "a\nb\nc"),
    ],
)
def test_both_edits_survive(base, stored, edited, merged):
    assert merge(base, stored, edited) == merged


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(["", "p.", "q.", "r.", "s."]), max_size=8), st.randoms())
def test_no_written_line_is_lost_or_doubled(base, random):
    def edit(name):
        lines = list(base)
        for number in range(random.randint(1, 3)):
            at = random.randint(0, len(lines))
            lines[at : at + random.randint(0, 2)] = [f"{name}{number}."] * random.randint(0, 1)
        return lines

    stored, edited = edit("stored"), edit("edited")
    merged = merge(*map("\n".join, (base, stored, edited))).split("\n")
    for line in {*stored, *edited} - {*base}:
        assert merged.count(line) == 1
