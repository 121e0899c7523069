import pytest

from tutor.pages.downloads import download, file_name


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Year 7/8: ratios?", "Year 7 8 ratios.csv"),
        ("../..\\x\r\ny", "x y.csv"),
        ("CON", "_CON.csv"),
        ("...", "ProgTutor.csv"),
        ("数" * 200, "数" * 50 + ".csv"),
    ],
)
def test_any_title_makes_a_file_name(title, name):
    assert file_name(title, ".csv") == name


def test_a_download_keeps_accents_in_its_name():
    response = download(b"x", "Größen", ".csv", "text/csv")
    assert response["Content-Disposition"] == "attachment; filename*=utf-8''Gr%C3%B6%C3%9Fen.csv"
