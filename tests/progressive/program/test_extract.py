import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from progressive.program.extract import extract_program

P = "const a = 6;\nconst answer = a * 7;"


@pytest.mark.parametrize(
    "reply",
    [
        P,
        f"```javascript\n{P}\n```",
        f"```JS\n{P}\n```",
        f"```\n{P}\n```",
        f"~~~js\n{P}\n~~~",
        f"````js\n{P}\n````",
        f"```js {P}```",
        f"```{P}```",
        f'```js title="a.js"\n{P}\n```',
        f"```java\n{P}\n```",
        f"```js\n{P}\n```".replace("\n", "\r\n"),
        f"Here it is: ```js\n{P}\n``` and the answer is 42.",
        "1. Run this:\n   ```js\n   const a = 6;\n   const answer = a * 7;\n   ```\n2. Done.",
        f"```js\n{P}",
        f"```js\n{P}\n```\nOutput:\n```\n42\n```",
        f"```js\n{P}\n```\nOutput:\n```js\n// 42\n```",
        f"```js\n{P}\n```\nRun it:\n```bash\nnode a.js\n```",
        f"The formula is\n```\narea = width * height\n```\n```js\n{P}\n```",
        f"```js\nconst a = 5;\nconst answer = a;\n```\nNo, wait:\n```js\n{P}\n```",
        f"```js\n{P}\n```\nTo round, use:\n```js\nMath.round(2.5)\n```",
        "First:\n```js\nconst a = 6;\n```\nThen:\n```js\nconst answer = a * 7;\n```",
        f"<think>\n```js\nconst answer = 1;\n```\n</think>\n```js\n{P}\n```",
        f"maybe\n```js\nconst answer = 1;\n```\n</think>\n{P}",
        f"Sure! Here is the program:\n\n{P}\n\nThis multiplies six by seven.",
        "We start with six.\nconst a = 6;\nThen we multiply it.\nconst answer = a * 7;\nThat is all.",
        f"The program is: {P}",
        f"<script>\n{P}\n</script>",
        f"<pre><code>{P}</code></pre>",
        f"```js\n{P}\n```\nThe key step is:\n```js\nconst answer = a * 7;\n```",
        f"```js\n{P}\n```\nTry other values:\n```js\nconst answer = a * 100;\n```",
        "Write `const a = 6;` and then `const answer = a * 7;` to finish.",
    ],
)
def test_program_is_found(reply):
    assert extract_program(reply) == P


def test_later_block_is_joined_to_the_blocks_it_needs():
    reply = "```js\nfunction f(n) { return n * 7; }\n```\nCall it:\n```js\nconsole.log(f(6));\n```"
    assert extract_program(reply) == "function f(n) { return n * 7; }\nconsole.log(f(6));"


def test_block_that_only_updates_a_variable_is_kept():
    blocks = ["let t = 1;", "t += 2;", "const answer = t;"]
    assert extract_program("\n".join(f"```js\n{b}\n```" for b in blocks)) == "\n".join(blocks)


@pytest.mark.parametrize("wrap", ["```js\n{}\n```", "Try this:\n{}"])
def test_program_with_a_syntax_error_is_kept_so_that_its_line_can_be_named(wrap):
    broken = "const a = 6;\nconst answer = a *;"
    assert extract_program(wrap.format(broken)) == broken


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "42",
        "The answer is 42.",
        "I cannot help with that.",
        "Subtract 3:\n2x = 10\nx = 5\nThe answer is 5.",
        "6 * 7 = 42, so she has 42 apples.",
        "```python\ndef f():\n    return 42\n```",
        "```js\n```",
        f"<think>\n```js\n{P}\n```",
    ],
)
def test_reply_without_a_program_gives_none(reply):
    assert extract_program(reply) is None


@pytest.mark.parametrize("reply", ["```js\nconst a = 6;", "const a = 6;", f"```js\n{P}\n```\n```js\nconst a"])
def test_half_a_program_is_never_taken(reply):
    assert extract_program(reply, cut_off=True) is None


def test_cut_off_reply_whose_blocks_state_no_result_is_not_taken():
    assert (
        extract_program("```js\nconst a = 1;\nconst b = 2;\n```\nNow we multiply and", cut_off=True) is None
    )


@pytest.mark.parametrize("rest", ["This multipl", "Output:\n```\n4"])
def test_reply_cut_off_after_its_program_still_gives_it(rest):
    assert extract_program(f"```js\n{P}\n```\n{rest}", cut_off=True) == P


def test_quoted_wrong_line_is_passed_over_for_the_fix():
    fix = "const d = 6;\nconst speed = d / 2;\nconsole.log(speed);"
    assert extract_program(f"Wrong:\n```js\nconst answer = d / time;\n```\nFixed:\n```js\n{fix}\n```") == fix


@pytest.mark.parametrize(
    "program", ["const t = 1;\nconst answer = t\n+ 2;", "const t = 1;\nconst answer = t +\n2;"]
)
def test_unfenced_statement_keeps_its_next_line(program):
    assert extract_program(f"Here we go:\n{program}\nThat is all.") == program


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from(["```", "js", "\n", "<think>", "</think>", "const a", "=", "(", " ", "é", "1"]))
)
def test_any_reply_gives_a_program_or_none(pieces):
    program = extract_program("".join(pieces))
    assert program is None or program.strip()
