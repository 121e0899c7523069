"""One spreadsheet question, and its worked solution by the real actions."""

from notebooks_app.actions.solutions import approve, publish
from notebooks_app.drafts import Draft
from progressive.running import run_program
from progressive.sheet_questions import problem_from
from progressive.spreadsheets import read_table

TEXT = "Add up what was spent on food."
TYPED = "Item\tKind\tCost\nBread\tfood\t2.4\nBus\ttravel\t3.1\nApples\tfood\t4.75\nPens\tschool\t6"
TABLE = read_table(TYPED)
KEY = '=SUMIF(B2:B5,"food",C2:C5)'
ALSO_RIGHT = '=SUMPRODUCT((B2:B5="food")*C2:C5)'
FITS_ONLY_THE_EXAMPLE = "=C2+C4"
SPENDING = Draft(TEXT, KEY, table=TABLE)


def publish_formula(user, question, formula):
    ran = run_program(
        formula, problem_from(question.text, question.key, question.marking_in_force, question.table)
    )
    assert ran.answer, ran.execution.error
    approve(user, question, program=formula, execution=ran.execution, answer=ran.answer)
    return publish(user, question)
