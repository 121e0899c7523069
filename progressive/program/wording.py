"""The words that a teacher reads for a step."""

import re

from tree_sitter import Node

from progressive.program.syntax import text_of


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


def comment_on(statement: Node) -> str:
    """The comments just above a statement, or else the one at the end of its first or last line."""
    above: list[Node] = []
    node = statement.prev_sibling
    while node and node.type == "comment" and not _follows_code(node):
        if above and node.end_point[0] < above[0].start_point[0] - 1:
            break
        above.insert(0, node)
        node = node.prev_sibling
    beside = [
        node
        for node in (statement.children[-1], statement.next_sibling)
        if node and node.type == "comment" and node.start_point[0] == statement.end_point[0]
    ]
    return _plain(above) or _plain(beside[:1])


def _follows_code(comment: Node) -> bool:
    before = comment.prev_sibling
    return before is not None and before.is_named and before.end_point[0] == comment.start_point[0]


def _plain(comments: list[Node]) -> str:
    lines = [line for comment in comments for line in text_of(comment).removesuffix("*/").splitlines()]
    lines = [line.strip().lstrip("/*").strip() for line in lines]
    text = " ".join(line for line in lines if re.search(r"\w", line) and not line.startswith("@"))
    return re.sub(r"^(?:step \d+\s*[:.)-]|\d+[.)](?=\s))\s*", "", text, flags=re.IGNORECASE)
