import subprocess

import pytest

from notebooks_app.actions.questions import add_question
from notebooks_app.drafts import Draft

FORMULAS = r"""
\begin{pmatrix}1&2\\3&4\end{pmatrix}  \begin{cases}1&x>0\\2&\text{else}\end{cases}  |x-2|  \binom{5}{2}
\int_0^1x\,dx  \lim_{x\to0}\frac{\sin{x}}{x}  \log_28  \vec{a}  \overline{AB}  30^\circ  f'(x)  0.\dot{3}
25\%  [0,1)  \{1,2\}  y=  =3  ^{14}C  (x+1  \left.x\right|_0  \boxed{2}  \underbrace{a+b}_{c}  n!  2:3
\begin{aligned}x+y&=1\\&=2\end{aligned}  P(A|B)  \$5  A'\cap{B}  x^{-}  \angle{ABC}  \nonsense  3{,}5
""".split()  # noqa: SIM905


@pytest.mark.slow
def test_libreoffice_numbers_the_questions_and_sets_every_equation(sample, export, require_program, tmp_path):
    add_question(sample, Draft("\n\n".join(rf"{n}: \({formula}\)" for n, formula in enumerate(FORMULAS))))
    names = ("docx", "docx-key", "docx-solutions")
    for name in names:
        (tmp_path / f"{name}.docx").write_bytes(export(sample, name))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    for command in (
        [require_program("soffice"), profile, "--headless", "--convert-to", "pdf", *tmp_path.glob("*.docx")],
        *([require_program("pdftotext"), "-layout", f"{name}.pdf"] for name in names),
    ):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    text = "".join((tmp_path / f"{name}.txt").read_text(encoding="utf-8") for name in names)
    pages = [" ".join(page.split()) for page in text.split("\f")]
    assert any(page.startswith(f"{sample} Answer key 1. $70 2. 12193263100103033184") for page in pages)
    assert any("4. The triangle" in page and "(a) Find its area." in page for page in pages)
    # This is what LibreOffice shows in an equation that it cannot read.
    assert [line for line in text.splitlines() if "¿" in line] == []
