import pytest

from progressive.marking import MarkingSettings
from progressive.marking.canonical import canonical_value


@pytest.mark.parametrize(
    ("key", "groups"),
    [
        (
            "3/4",
            [
                ["1/2", "0.5", "2/4", ".50", "x = 0.5", "50%", "one half"],
                ["0.51"],
                ["-1/2"],
                ["1/3"],
                ["0.33"],
            ],
        ),
        ("2 m", [["50 cm", "0.5 m", "0.5"], ["50 m", "50"], ["50 kg"]]),
        ("x^2", [["2x+2", "2(x+1)", "2 + 2x"], ["2y+2"], ["2x+1"]]),
        ("1", [["sqrt(8)", "2sqrt(2)"], ["2.828"], ["1" * 40], ["1" * 39 + "2"]]),
        ("x = 1 or x = 2", [["x = 3 or x = -3", "x = ±3", "-3, 3"], ["3"], ["(3, -3)"], ["(-3, 3)"]]),
        ("x > 1", [["x > 2", "2 < x"], ["x >= 2"], ["x < 2"]]),
        ("y = x", [["y = 2x + 1", "y = 1 + 2x"], ["2x + 3y = 6", "12 = 4x + 6y"], ["2x + 3y = 7"]]),
        ("1:5", [["2:3", "4:6"], ["3:2"]]),
        ("", [["It is even.", "it is  even."], ["9^9^9^9"], [")("]]),
    ],
)
def test_answers_share_a_value_only_when_they_are_equal(key, groups):
    values = [{canonical_value(text, key) for text in group} for group in groups]
    assert [len(each) for each in values] == [1] * len(groups)
    assert len(set.union(*values)) == len(groups)


def test_decimal_comma_is_followed():
    assert canonical_value("0,5", settings=MarkingSettings(decimal_comma=True)) == canonical_value("1/2")
