"""Questions as a Jupyter notebook, in which each approved program can be run again."""

import base64
import re

import nbformat
from django.utils.translation import gettext as _
from nbformat import NotebookNode, v4

from notebooks_app.formats.handout import Entry, Handout, image_name
from notebooks_app.formats.prose import key_markdown, literal, solution_markdown
from notebooks_app.models import Figure

_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}
_CODE = re.compile(r"(```.*?```|`[^`\n]*`)", re.DOTALL)


def write_jupyter(handout: Handout) -> bytes:
    cells = [_markdown(f"# {literal(handout.title)}", handout)]
    if any(entry.program for entry in handout.entries):
        about = _("The programs are JavaScript with exact arithmetic. Running them needs ProgTutor's Python.")
        cells += [_markdown(about, handout), v4.new_code_cell("from progressive import execute")]
    for exercise in handout.exercises:
        heading = _("Question %s") % exercise.number
        cells.append(_markdown(f"## {heading}\n\n{exercise.opening}", handout, exercise.figures))
        if not exercise.has_parts:
            cells += _answer(exercise.entries[0], handout)
        for entry, figures in exercise.parts:
            cells.append(
                _markdown(f"### ({entry.draft.part})\n\n{exercise.text_of(entry)}", handout, figures)
            )
            cells += _answer(entry, handout)
    for number, cell in enumerate(cells, 1):
        cell["id"] = f"cell-{number}"
    text: str = nbformat.writes(v4.new_notebook(cells=cells, metadata=_METADATA))
    return text.encode()


def _answer(entry: Entry, handout: Handout) -> list[NotebookNode]:
    pieces = []
    if entry.solution:
        pieces += [f"**{_('Hint %s') % n}:** {hint}" for n, hint in enumerate(entry.solution.hints, 1)]
        pieces += [f"**{_('Worked solution')}**", solution_markdown(entry.solution)]
    if entry.draft.key:
        pieces.append(f"**{_('Answer')}:** {key_markdown(entry.draft, handout.decimal_comma)}")
    cells = [_markdown("\n\n".join(pieces), handout)] if pieces else []
    if entry.program:
        source = entry.program.strip().replace("\\", "\\\\").replace('"""', r"\"\"\"")
        cells.append(v4.new_code_cell(f'execute("""\n{source}\n""").answer.text'))
    return cells


def _markdown(text: str, handout: Handout, figures: tuple[Figure, ...] = ()) -> NotebookNode:
    source, attachments = _with_dollar_maths(text, handout), {}
    for figure in figures:
        image = handout.images[figure.digest]
        source += f"\n\n![{literal(figure.description)}](attachment:{image_name(image)})"
        attachments[image_name(image)] = {image.content_type: base64.b64encode(image.data).decode()}
    cell: NotebookNode = v4.new_markdown_cell(source, **({"attachments": attachments} if figures else {}))
    return cell


def _with_dollar_maths(text: str, handout: Handout) -> str:
    """Jupyter takes any two dollar signs for maths, so the site's parser says which ones are."""
    formulas = []

    def collect(latex: str, *, block: bool = False) -> str:
        formulas.append((latex, "$$" if block else "$"))
        return ""

    handout.render(text, collect)
    written, position = "", 0
    for latex, dollars in formulas:
        body = r"\s+".join(map(re.escape, latex.split()))
        if found := re.compile(rf"(?:\$\$?|\\[(\[])\s*{body}\s*(?:\$\$?|\\[)\]])").search(text, position):
            formula = re.sub(r"(?<!\\)%", r"\\%", latex)
            written += _prose(text[position : found.start()]) + dollars + formula + dollars
            position = found.end()
    return written + _prose(text[position:])


def _prose(text: str) -> str:
    """Keep money, the stars of 2*3*4, a typed tag and a line's end as the site shows them."""
    pieces = _CODE.split(text)
    for index in range(0, len(pieces), 2):
        piece = re.sub(r"\\?\$", r"\\\\$", pieces[index])
        piece = re.sub(r"(?<=[\w)])\*(?=[\w(])", r"\\*", piece)
        piece = re.sub(r"\\?<", "&lt;", piece)
        pieces[index] = re.sub(r"(?<!\n)\n(?!\n)", "  \n", piece)
    return "".join(pieces)
