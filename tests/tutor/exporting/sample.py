"""A notebook with one of each thing that an export must cope with."""

import io

from django.utils import timezone
from PIL import Image, ImageDraw

from notebooks_app.actions.notebooks import add_notebook
from notebooks_app.actions.questions import add_questions
from notebooks_app.actions.solutions import publish
from notebooks_app.drafts import Draft
from notebooks_app.images import check_image, store_images
from notebooks_app.models import Figure, WorkedSolution
from progressive.marking import Form, MarkingSettings
from progressive.records import to_json
from progressive.solutions.script import Script, ScriptStep
from tests.authoring import approved, published

PENS = """// Price of a pen
const pen = 5;
// Pens bought
const pens = 12;
// Price of the bag
const bag = 10;
// Total cost
const answer = pen * pens + bag;"""
BIG = "const trays = 123456789012;\nconst seeds = 98765432;\nconst answer = trays * seeds;"
AREA = "// Base\nconst base = 8;\n// Height\nconst height = 6;\n// Area\nconst answer = base * height / 2;"
STEM = "The triangle has a right angle, a base of 8 cm and a height of 6 cm."


def triangle():
    picture = Image.new("RGB", (260, 170), "white")
    draw = ImageDraw.Draw(picture)
    draw.polygon([(45, 145), (245, 145), (45, 10)], outline="black", width=2)
    draw.text((130, 150), "8 cm", "black", font_size=14)
    draw.text((5, 70), "6 cm", "black", font_size=14)
    picture.save(file := io.BytesIO(), "PNG")
    return check_image(file.getvalue())


def by_hand(user, question, *steps, conclusion):
    WorkedSolution.objects.create(
        question=question,
        question_version=question.versions.get(),
        marking=to_json(question.marking_in_force),
        approver=user,
        approver_name=user.name,
        approved=timezone.now(),
        wording=to_json(Script(tuple(map(ScriptStep, steps)), conclusion, ("Name the numbers.",))),
    )
    publish(user, question)


def sample_notebook(user):
    store_images([image := triangle()])
    part = {"stem": STEM, "figures": (Figure(image.digest, "A right-angled triangle"),), "tags": ("shape",)}
    notebook = add_notebook(user, "Year 9: mixed revision")
    pens, big, fraction, area, _, _, _, proof, *_ = add_questions(
        notebook,
        [
            Draft(
                "A pen costs $5 and a bag costs $10. What do 12 pens and a bag cost?", "$70", tags=("money",)
            ),
            Draft("A farm has 123456789012 trays of 98765432 seeds. How many seeds is that?"),
            Draft(
                r"Work out $\frac{1}{2} + \frac{1}{4}$, in its **lowest** terms.",
                "3/4",
                MarkingSettings(required_form=Form.LOWEST_TERMS),
            ),
            Draft("Find its area.", "24 cm²", part="a", **part),
            Draft("Find its longest side.", "10 cm", MarkingSettings(required_unit="cm"), part="b", **part),
            Draft("Find its smallest angle.", "36.87", MarkingSettings(tolerance="0.05"), part="c", **part),
            Draft(
                "Solve\n\n$$(x + 1)^2 = \\sqrt[3]{8} + \\sum_{k=1}^{2} k + 4$$",
                "x = 2 or x = -4",
                MarkingSettings(other_answers=("2, -4",)),
            ),
            Draft("Prove that the sum of two odd numbers is even.", by_hand=True),
            Draft("=2*3*4 is typed into a cell. Is its value < 30 & even?", "yes", rounding_from_text=False),
            Draft("Give 2 ÷ 3 to 2 decimal places.", "2/3"),
        ],
    )
    published(user, pens, PENS)
    published(user, big, BIG)
    published(user, area, AREA)
    approved(user, fraction, "// Only a draft\nconst answer = 1/2 + 1/4;")
    steps = "Call them $2m + 1$ and $2n + 1$.", "Their sum is $2(m + n + 1)$."
    by_hand(user, proof, *steps, conclusion="That is a multiple of 2, so it is even.")
    return notebook
