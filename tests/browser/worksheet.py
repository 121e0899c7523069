"""A teacher's Word file, and a model that solves it.

`questions` maps each text to its key, and to the two numbers and the sign that the model uses for it.
"""

from docx import Document

from tests.server import fence


def word_file(questions, path):
    document = Document()
    for text in questions:
        document.add_paragraph(text, style="List Number")
    document.add_heading("Answers")
    for number, (key, *_) in enumerate(questions.values(), 1):
        document.add_paragraph(f"{number}. {key}")
    document.save(path)
    return path


def solver(questions, better_step):
    """Once a teacher has written `better_step`, it multiplies."""

    def reply(body):
        said = " ".join(message["content"] for message in body["messages"][-3:])
        if better_step in said:
            return "const answer = first * second;\n```"
        _key, first, second, sign = next(facts for text, facts in questions.items() if text in said)
        givens = f"// First number\nconst first = {first};\n// Second number\nconst second = {second};"
        return fence(f"{givens}\n// Combine them\nconst answer = first {sign} second;")

    return reply
