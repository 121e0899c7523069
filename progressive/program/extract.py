"""Takes the program out of a model's reply."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from progressive.program.syntax import parse
from progressive.reasoning import without_reasoning

_MOST_BLOCKS = 30
_LABELS = {"js", "javascript", "node", "nodejs", "mjs", "cjs", "jsx", "ecmascript", "ts", "typescript"}
_FENCE = re.compile(
    r"(?P<fence>`{3,}|^[ \t]*~{3,})"
    r"(?:[ \t]*(?P<label>[A-Za-z][\w+#-]*)?(?:[ \t]+\w+=\"[^\n]*)?[ \t]*\n|(?i:javascript|js)[ \t]+)?"
    r"(?P<code>.*?)(?:(?P<close>(?P=fence)[`~]*)|\Z)",
    re.DOTALL | re.MULTILINE,
)
_HTML_WRAPPER = re.compile(r"^(?:<(?:script|pre|code)\b[^>\n]*>)+|(?:</(?:script|pre|code)>)+$", re.MULTILINE)
_DECLARES = re.compile(r"^\s*(?:const|let|var|function)\s", re.MULTILINE)
_STATEMENT = (
    r"(?:const|let|var)\s+(?:[\w$]+\s*[=,;]|[\[{])|function\b\s*[\w$]*\s*\(|class\s+\w+\s*\{|console\.\w+\("
)
_CODE_LINE = re.compile(
    rf"\s*(?:{_STATEMENT}|//|/\*|(?:for|while|if|switch)\s*\(|[}}\])]"
    r"|[A-Za-z_$][\w$.\[\]]*\s*(?:\*\*|[-+*/%])?=[^=]|[\w$.]+\(.*\);?\s*$|[\w$]+;\s*$)"
)
_INLINE_CODE = re.compile(rf"`((?:{_STATEMENT})[^`]*)`|:\s+((?:{_STATEMENT}).*)")
_PROSE_LINE = re.compile(r"(?:#+ |\*\*|\d+\. )|[A-Z][a-z']*,?(?: [\w`*'$]+\b|:)")
_COMPUTES = {
    "variable_declarator",
    "function_declaration",
    "augmented_assignment_expression",
    "call_expression",
    "binary_expression",
}
_GLOBALS = {"console", "Math", "Number", "BigInt", "String", "Array", "Object", "parseInt", "parseFloat"}
_NAMES = {"identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"}


@dataclass(frozen=True)
class _Block:
    code: str
    parses: bool
    computes: bool
    assigns: bool
    defines: frozenset[str]
    needs: frozenset[str]

    @property
    def names(self) -> frozenset[str]:
        return self.defines | self.needs


def extract_program(reply: str, *, cut_off: bool = False) -> str | None:
    """The program in a reply, or None where there is none.

    Half a program can run and give a wrong answer, so a reply that was `cut_off` yields only a program that
    is closed and states its result.
    """
    text = without_reasoning(reply.replace("\r\n", "\n").encode(errors="replace").decode())
    text = _HTML_WRAPPER.sub("", text)
    fences = list(_FENCE.finditer(text))[-_MOST_BLOCKS:]
    if cut_off and fences and not fences[-1]["close"] and _is_javascript(fences.pop()):
        return None
    labelled = [_read(f["code"]) for f in fences if _is_javascript(f)]
    bare = [_read(f["code"]) for f in fences if not f["label"]]
    program = _choose(labelled) or _choose([block for block in bare if _is_code(block)])
    if cut_off:
        return program if program and _read(program).names & {"answer", "console"} else None
    return program or _unfenced(_FENCE.sub("", text))


def _is_javascript(fence: re.Match[str]) -> bool:
    return (fence["label"] or "").lower() in _LABELS or bool(_DECLARES.search(fence["code"]))


def _is_code(block: _Block) -> bool:
    return block.computes and (block.parses or any(map(_CODE_LINE.match, block.code.splitlines())))


def _choose(blocks: list[_Block]) -> str | None:
    """Later blocks revise earlier ones, or build on them: take the last that makes a whole program."""
    blocks = [block for block in blocks if block.code]
    useful = [block for block in blocks if block.computes or block.assigns] or blocks
    defined = {name for block in useful for name in block.defines}
    programs = [_with_what_it_needs(useful[: i + 1]) for i in range(len(useful))]
    # A block that quotes one line of another needs names that it cannot get.
    whole = [program for program in programs if not program.needs & defined] or programs
    chosen = [program for program in whole if "answer" in program.names] or whole
    return chosen[-1].code if chosen else None


def _with_what_it_needs(blocks: list[_Block]) -> _Block:
    program = blocks[-1]
    for block in reversed(blocks[:-1]):
        if block.names & (program.needs - _GLOBALS) and not block.defines & program.defines:
            program = _read(f"{block.code}\n{program.code}")
    return program


def _unfenced(text: str) -> str | None:
    whole = _read(text)
    if whole.parses and whole.computes:
        return whole.code
    lines = text.splitlines()
    code_lines = [i for i, line in enumerate(lines) if _CODE_LINE.match(line)]
    inline = [quoted or trailing for quoted, trailing in _INLINE_CODE.findall(text)]
    if not code_lines:
        return "\n".join(inline) or None
    end = code_lines[-1] + 1
    while end < len(lines) and _continues(lines[end - 1], lines[end]):
        end += 1
    lead_in = _INLINE_CODE.search(lines[code_lines[0] - 1]) if code_lines[0] else None
    kept = [line for line in lines[code_lines[0] : end] if not _PROSE_LINE.match(line)]
    block = _read("\n".join([lead_in[2], *kept] if lead_in and lead_in[2] else kept))
    return block.code if block.computes and (block.parses or _DECLARES.search(block.code)) else None


def _continues(previous: str, line: str) -> bool:
    unfinished = not previous.rstrip().endswith((";", "}"))
    joined = re.match(r"[-+*/%?:&|.]+ ?[\w(]", line) or previous.rstrip().endswith(tuple("-+*/%=(,"))
    return line.startswith((" ", "\t")) or (unfinished and bool(joined))


def _read(code: str) -> _Block:
    code = textwrap.dedent(code).strip()
    root = parse(code.encode(errors="replace").decode())
    nodes = list(_walk(root))
    return _Block(
        code=code,
        parses=not root.has_error,
        computes=any(node.type in _COMPUTES for node in nodes) or bool(_DECLARES.search(code)),
        assigns=any(node.type in {"assignment_expression", "update_expression"} for node in nodes),
        defines=frozenset(name for statement in root.named_children for name in _bound_by(statement)),
        needs=frozenset(_names(root)) - {name for node in nodes for name in _bound_by(node)},
    )


def _bound_by(node: Node) -> Iterator[str]:
    if node.type in {"lexical_declaration", "variable_declaration"}:
        targets = [declarator.child_by_field_name("name") for declarator in node.named_children]
    elif node.type in {"function_declaration", "class_declaration"}:
        targets = [node.child_by_field_name("name")]
    else:
        targets = [node if node.type == "formal_parameters" else node.child_by_field_name("parameter")]
    for target in filter(None, targets):
        yield from _names(target)


def _names(root: Node) -> Iterator[str]:
    return ((node.text or b"").decode() for node in _walk(root) if node.type in _NAMES)


def _walk(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(node.named_children)
