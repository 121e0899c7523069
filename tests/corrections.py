"""Programs for a question about 6 boxes of 7 things."""

GIVEN = "// Boxes\nconst boxes = 6;\n// In each box\nconst each = 7;\n"
BROKEN = GIVEN + "// In all\nconst answer = boxes * every;"
WRONG = GIVEN + "// In all\nconst answer = boxes + each;"
RIGHT = GIVEN + "// In all\nconst answer = boxes * each;"
ALSO_RIGHT = GIVEN + "// Altogether\nconst answer = each * boxes;"


def reply(program):
    return f"```javascript\n{program}\n```"
