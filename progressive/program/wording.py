"""The words that a teacher reads for a step."""

import re

from tree_sitter import Node

from progressive.program.syntax import DECLARATIONS, parts, text_of

# A tag, code that is commented out, or the model's guess at what is printed.
_NOT_WORDS = re.compile(
    r"@|(const|let|var) \w+ *=|console\.|[\w.]+ *[-+*/]?=.*;$|(?i:(expected )?(outputs?|prints?)\b:? *[-$\d])"
)
# "dollars", "km/h", "in square metres", "per hour", "15%", "20 apples".
_ASIDE = re.compile(r"(in|per) [^\s]+( \S+){0,2}|[a-z]\S*( per \w+)?|[$£€]?\d[\d,.]*%?( \S+)?")


def spelt_out(name: str) -> str:
    """`totalCost2`, `total_cost_2` and `total.cost[2]` all give "Total cost 2"."""
    spaced = re.sub(
        r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[^\W\d_]{2})(?=\d)|(?<=\d)(?=[A-Z])", " ", name
    )
    words = re.findall(r"[^\W_]+", spaced)
    if len(words) <= 1 and len(name) <= 2:
        return name
    keeps_acronyms = not name.isupper()
    phrase = " ".join(word if keeps_acronyms and word.isupper() else word.lower() for word in words)
    return phrase[:1].upper() + phrase[1:]


def comment_on(statement: Node, label: str) -> str:
    """The comments just above a statement, or else the one at the end of its first or last line.

    One at the end that only gives a unit is added to the label: "Price (dollars)".
    """
    # In `const a = 1, // ...`, the statement stands for its first declarator.
    declarators = parts(statement) if statement.type in DECLARATIONS else []
    own = declarators[0] if len(declarators) > 1 else statement
    after = [own.children[-1], own.next_sibling]
    if own.type == "variable_declarator" and own.parent:
        after += [own.next_named_sibling, own.parent.next_sibling]
    beside = [
        node for node in after if node and node.type == "comment" and node.start_point[0] == own.end_point[0]
    ]
    if words := _plain(comments_above(statement)):
        return words
    words = _plain(beside[:1])
    return f"{label} ({words})" if _ASIDE.fullmatch(words) else words


def comments_above(statement: Node) -> list[Node]:
    above: list[Node] = []
    node = statement.prev_sibling
    while node and node.type == "comment" and not _follows_code(node):
        if above and node.end_point[0] < above[0].start_point[0] - 1:
            break
        above.insert(0, node)
        node = node.prev_sibling
    return above


def _follows_code(comment: Node) -> bool:
    before = comment.prev_named_sibling
    return before is not None and before.end_point[0] == comment.start_point[0]


def _plain(comments: list[Node]) -> str:
    lines = [line for comment in comments for line in text_of(comment).removesuffix("*/").splitlines()]
    lines = [line.strip().lstrip("/*").strip() for line in lines]
    text = " ".join(line for line in lines if re.search(r"\w", line) and not _NOT_WORDS.match(line))
    text = re.sub(r"^(?:step \d+\s*(?:[:.)-]|$)|\d+[.)](?=\s))\s*", "", text, flags=re.IGNORECASE)
    # The model's own arithmetic may be wrong, and the step shows the real one.
    return text if re.search(r"[^\W\d_]|%$", text) else ""
