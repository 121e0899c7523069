"""Markdown with maths and highlighted code. Raw HTML stays text, and images are not loaded."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import JavascriptLexer

from notebooks_app.formats.handout import Typeset
from tutor.pages.maths import typeset

_BRACKETED = re.compile(r"\\\((?P<inline>.{1,5000}?)\\\)|\\\[(?P<block>.{1,5000}?)\\\]", re.DOTALL)
_TIMES = re.compile(r"(?<=[^\W_]|\))\*\*?(?=[^\W_]|[(√]|[-.]\d)")
_AMOUNT_THEN_WORDS = re.compile(r"\$\d[\d,.]*[^$\\{}=+^*<>-]*?\s[^\W\d_]{2,}\s")


@lru_cache(maxsize=256)
def highlight_program(code: str) -> SafeString:
    return SafeString(highlight(code, JavascriptLexer(stripnl=False), HtmlFormatter(nowrap=True)))


def _highlight_fence(code: str, language: str, attributes: str) -> str:
    return highlight_program(code) if language in {"js", "javascript"} else ""


def _bracketed_maths(state: StateInline, silent: bool) -> bool:
    match = _BRACKETED.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        token = state.push("math_inline" if match["inline"] else "math_inline_double", "math", 0)
        token.content = match["inline"] or match["block"]
    state.pos = match.end()
    return True


def _plain_signs(state: StateInline, silent: bool) -> bool:
    """Keep as text the stars of 2*3*4, which would read as 234, and a dollar that is plainly money."""
    times = _TIMES.match(state.src, state.pos, state.posMax)
    money = _AMOUNT_THEN_WORDS.match(state.src, state.pos, min(state.posMax, state.pos + 200))
    sign = times[0] if times else "$" if money else ""
    if not silent:
        state.pending += sign
    state.pos += len(sign)
    return bool(sign)


def _render_maths(
    renderer: object, tokens: Sequence[Token], index: int, options: object, env: Mapping[str, Typeset]
) -> str:
    token = tokens[index]
    return env.get("maths", typeset)(token.content.strip(), block=token.type != "math_inline")


def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"breaks": True, "highlight": _highlight_fence}).disable("image")
    parser.use(
        dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False, double_inline=True
    )
    parser.inline.ruler.before("math_inline", "plain_signs", _plain_signs)
    parser.inline.ruler.before("escape", "bracketed_maths", _bracketed_maths)
    for kind in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(kind, _render_maths)
    return parser


_PARSER = _parser()


def render(text: str, maths: Typeset = typeset) -> SafeString:
    """An export can give its own `maths`, which must return safe HTML."""
    return SafeString(_PARSER.render(text, {"maths": maths}))


@lru_cache(maxsize=1024)
def render_line(text: str) -> SafeString:
    """For a place that is itself a link or a button: one line, with no links or blocks in it."""
    tokens = _PARSER.parseInline(" ".join(text.split()))[0].children or []
    kept = [token for token in tokens if not token.type.startswith("link_")]
    for token in kept:
        token.type = token.type.removesuffix("_double")
    return SafeString(_PARSER.renderer.render(kept, _PARSER.options, {}))
