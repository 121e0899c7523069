"""Whether a text states an answer that is not a number: words, a choice, a ratio or algebra."""

import re
from collections.abc import Sequence

from progressive.calculations.announcing import content_words, is_announced
from progressive.calculations.chains import Chain, find_chains
from progressive.calculations.claims import sentence_around
from progressive.calculations.truth import identical
from progressive.marking import MarkingSettings, Verdict, mark

_MOST_MARKED = 8
_VERDICTS = ("yes", "no", "true", "false")
_OTHER_SPELLINGS = {"-": "[-−–]", ":": "(?::|to)"}
_TELLS = re.compile(r"\b(?:is|it['’]s|be|are|choose|pick)(?: an?| option)?[\s*(]*$", re.IGNORECASE)
_SUPPOSES = re.compile(r"\b(?:if|when|whether|unless)\b", re.IGNORECASE)


def states_words(text: str, answer: str, question: str, written: Sequence[str]) -> bool:
    """Looks for the answer's own spelling, whatever the spaces and the markup."""
    pieces = re.findall(r"[^\W\d_]+|\d+|[^\s$*\\{}]", answer.replace("−", "-"))
    spelling = r"[\s$*\\{}]{0,9}".join(_OTHER_SPELLINGS.get(piece, re.escape(piece)) for piece in pieces)
    is_choice, is_verdict = len(answer) == 1, answer.lower() in _VERDICTS
    flags = 0 if is_choice and answer.isupper() else re.IGNORECASE
    pattern = re.compile(rf"(?<![^\W_]){spelling}(?![^\W_]|\.\d)", flags)
    is_written = any(pattern.search(each) for each in written)
    is_everyday = is_choice or is_verdict or answer.lower() in ("right", "even", "odd")
    for match in pattern.finditer(text) if pieces else ():
        before, after = sentence_around(text, *match.span())
        if is_announced(text, *match.span()) or not (is_everyday or is_written or pattern.search(question)):
            return True
        if is_verdict and not before.strip() and after[:1] in ("", ","):
            return True
        is_asked = text[match.end() + len(after) :].startswith("?") or " or " in before[-15:] + after[:15]
        is_told = _TELLS.search(before) and not (is_asked or _SUPPOSES.search(before))
        if is_told and answer[0].isalpha() and not is_written and not (is_everyday and after[1:2].isalpha()):
            return True
    return is_verdict and _settles(text, question)


def _settles(text: str, question: str) -> bool:
    """As "91 is not prime" settles "Is 91 prime?"."""
    asked = re.split(r"(?<=[.!?])\s+", question.strip())[-1]
    subject = {*content_words(asked), *re.findall(r"\d+", asked)}
    return len(subject) > 1 and any(
        subject <= {*content_words(sentence), *re.findall(r"\d+", sentence)}
        for sentence in re.split(r"(?<=[.!?])\s+", text)
        if not sentence.endswith("?") and not _SUPPOSES.search(sentence)
    )


def states_algebra(
    text: str, answer: str, question: str, written: Sequence[str], settings: MarkingSettings
) -> bool:
    """The marker decides, for it knows that "expand" is not answered by a form with brackets."""
    comma = settings.decimal_comma
    keys = find_chains(answer, decimal_comma=comma)
    if not keys:
        return False
    known = [_squeezed(each) for each in (question, *written)]
    spans = [span for chain in find_chains(text, decimal_comma=comma) for span in _likely_spans(chain, keys)]
    spans = [
        (start, end)
        for start, end in spans
        if is_announced(text, start, end) or not any(_squeezed(text[start:end]) in each for each in known)
    ]
    candidates = dict.fromkeys(text[start:end].replace("$", "") for start, end in spans)
    return any(
        mark(answer, candidate, settings, question=question).verdict is Verdict.CORRECT
        for candidate in list(candidates)[-_MOST_MARKED:]
    )


def _likely_spans(chain: Chain, keys: Sequence[Chain]) -> list[tuple[int, int]]:
    key = keys[0].sides[-1].expression
    spans = [
        (side.start, side.end)
        for side in chain.sides
        if key and side.expression and identical(key, side.expression)
    ]
    if keys[0].signs and chain.signs:
        spans += [(link.left.start, link.right.end) for link in chain.links]
        spans.append((chain.sides[0].start, chain.sides[-1].end))
    elif not key or key.operators & {":", "r"}:
        spans += [(side.start, side.end) for side in chain.sides if len(side.tokens) > 2]
    return spans


def _squeezed(text: str) -> str:
    return re.sub(r"[\s$*{}]", "", text).replace("²", "^2").replace("³", "^3").replace("−", "-")
