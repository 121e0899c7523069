"""Decide which words are maths: "times", the x of 3 x 4, units, and the names of what is counted."""

from dataclasses import replace
from fractions import Fraction

from progressive.calculations.measures import PERCENT, Measure, measure_of, raised
from progressive.calculations.tokens import Sort, Token
from progressive.marking.words import is_word, word_set

_LINKS = "is|are|equals|equal|makes|make|gives|give|gives us|gives you|give us|is equal to|comes to|leaves"
_LINKS += "|would be|should be|will be|is just|is actually|is still|to get|and got|and get|you get"
_LINKS += "|we get|results in|yields"
_LINKS += "|is the same as|becomes|simplifies to|expands to|factorises to|factors to"
_LINKS += "|which is|which equals|which gives"
_LINKS += "|which gives us|which gives you|which makes|es|son|es igual a|ist|sind|ergibt|font|égale|é|são|fa"
_NEARLY = "about|approximately|roughly|around|nearly|almost"
_MEANINGS = {
    (Sort.OPERATOR, "+"): "plus|added to|increased by|más|mais|più",
    (Sort.OPERATOR, "-"): "minus|take away|decreased by|reduced by|negative|menos|moins|meno",
    (Sort.OPERATOR, "*"): "times|multiplied by|lots of|groups of|por|multiplicado por|fois|mal|vezes",
    (Sort.OPERATOR, "÷"): "divided by|shared by|shared between|dividido por|dividido entre|divisé par"
    "|geteilt durch|diviso",
    (Sort.OPERATOR, "/"): "out of",
    (Sort.OPERATOR, "above"): "more than",
    (Sort.OPERATOR, "below"): "less than|fewer than",
    (Sort.OPERATOR, "^"): "to the power of|to the power|raised to the power of",
    (Sort.OPERATOR, "r"): "remainder|rem|with a remainder of|with remainder|rest|resto|reste",
    (Sort.FUNCTION, "sqrt"): "square root of",
    (Sort.FUNCTION, "cbrt"): "cube root of",
    (Sort.FUNCTION, "twice"): "twice|double",
    (Sort.WORD, "%"): "per cent|percent|por ciento|pour cent|prozent|por cento",
    (Sort.RELATION, "is"): _LINKS,
    (Sort.RELATION, ">"): "is bigger than|is greater than|is larger than|is more than",
    (Sort.RELATION, "<"): "is smaller than|is less than",
    (Sort.RELATION, "≠"): "is not|isn't|isn’t|is not equal to|does not equal|doesn't equal|doesn’t equal",
    (Sort.RELATION, "≈"): "|".join(f"{a} {b}" for a in _LINKS.split("|") for b in _NEARLY.split("|")),
}
_PHRASES = {tuple(words.split()): meaning for meaning, all_ in _MEANINGS.items() for words in all_.split("|")}
_LONGEST_PHRASE = max(map(len, _PHRASES))
_BEFORE_RESULTS = ("→", "->", ":", "? it's", "? it is", "? that's", "? that is")
_POWERS = {"squared": 2, "cubed": 3, "square": 2, "cubic": 3, "sq": 2}
# The opening word: the words that may join its two numbers, and the operator. "from" swaps the numbers.
_VERBS = {
    **dict.fromkeys(("add", "adding", "sum"), ("and to", "+")),
    **dict.fromkeys(("subtract", "subtracting", "take", "taking"), ("from", "-")),
    **dict.fromkeys(("multiply", "multiplying", "product"), ("by and", "*")),
    **dict.fromkeys(("divide", "dividing"), ("by", "÷")),
}
_NOT_IN_LABELS = word_set("and or but so then if because since that which when than not as by from with to")
_OWNERS = word_set("the his her their your")
_LONGEST_LABEL = 4
_ENDS_OPERAND = (Sort.NUMBER, Sort.LETTER, Sort.CLOSE, Sort.SUFFIX)
_STARTS_OPERAND = (Sort.NUMBER, Sort.LETTER, Sort.OPEN, Sort.FUNCTION)
_NOTHING = Token(Sort.BREAK, "", -9, -9)


def interpret(tokens: list[Token]) -> list[Token]:
    """What is still a word afterwards is prose."""
    for stage in (
        _phrases,
        _bare_results,
        _brackets,
        _measures,
        _conversions,
        _named_numbers,
        _letters,
        _labels,
        _verbs,
        _idle_words,
    ):
        tokens = stage(tokens)
    return tokens


def at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else _NOTHING


def _phrases(tokens: list[Token]) -> list[Token]:
    words = [token.text.lower() if token.sort is Sort.WORD else "" for token in tokens]
    done: list[Token] = []
    index = 0
    while index < len(tokens):
        token, length = tokens[index], 1
        for count in range(min(_LONGEST_PHRASE, len(tokens) - index), 0, -1) if words[index] else ():
            if meaning := _PHRASES.get(tuple(words[index : index + count])):
                token, length = Token(*meaning, token.start, tokens[index + count - 1].end, spelt=True), count
                break
        follows_comma = at(done, len(done) - 1).text == ","
        if follows_comma and (token.text == "r" or (token.sort is Sort.RELATION and length > 1)):
            done.pop()
        if token.text in _NEARLY.split("|") and at(done, len(done) - 1).text == "=":
            done[-1] = replace(done[-1], text="≈")
        else:
            done.append(token)
        index += length
    return done


def _bare_results(tokens: list[Token]) -> list[Token]:
    """In "14 × 36 → 504." and "What is 14 × 36? It's 504." the number that ends the sentence is a result."""
    done = list(tokens)
    for index in reversed(range(1, len(tokens))):
        if tokens[index].sort is not Sort.NUMBER or at(tokens, index + 1).text not in ("", ".", "!", "\n"):
            continue
        for first in range(max(index - 3, 1), index):
            link = " ".join(token.text.lower() for token in tokens[first:index]).replace("’", "'")
            if link in _BEFORE_RESULTS and tokens[first - 1].sort is Sort.NUMBER:
                if tokens[first].sort is Sort.BREAK:  # the colon of a ratio is an operator
                    start, end = tokens[first].start, tokens[index - 1].end
                    done[first:index] = [Token(Sort.RELATION, "is", start, end, spelt=True)]
                break
    return done


def _brackets(tokens: list[Token]) -> list[Token]:
    """Brackets around a remark are dropped with it. Those around a statement, or unpaired, are breaks."""
    done: list[Token] = []
    opened: list[int] = []
    for token in tokens:
        if token.sort is Sort.OPEN:
            opened.append(len(done))
        elif token.sort is Sort.CLOSE and opened:
            first = opened.pop()
            inside = done[first + 1 : first + 12]
            is_remark = 0 < len(inside) < 6 and all(word.sort is Sort.WORD for word in inside)
            if is_remark and len(inside[0].text) > 2 and at(done, first - 1).end < done[first].start:
                done[first:] = [replace(word, label="remark") for word in inside]
                continue
        elif token.sort in (Sort.CLOSE, Sort.RELATION) or token.text == "\n":
            for index in opened:
                done[index] = replace(done[index], sort=Sort.BREAK)
            opened.clear()
            token = replace(token, sort=Sort.BREAK) if token.sort is Sort.CLOSE else token
        done.append(token)
    return done


def _measures(tokens: list[Token]) -> list[Token]:
    done: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        index += 1
        while token.sort is Sort.NUMBER and (unit := _unit_at(tokens, index, token)):
            measure, index = unit
            last = tokens[index - 1]
            is_letter = last.sort is Sort.WORD and len(last.text) == 1 and last.text.isalpha()
            token = replace(token, measures=(*token.measures, measure), end=last.end, may_be_letter=is_letter)
        if _is_subdivision(previous := at(done, len(done) - 1), token):
            whole = previous.value * previous.measures[0].size / token.measures[0].size
            token = replace(
                token,
                value=whole + token.value,
                start=done.pop().start,
                may_be_letter=False,
                is_compound=True,
            )
        elif previous.text == "and" and _is_subdivision(larger := at(done, len(done) - 2), token):
            whole = larger.value * larger.measures[0].size / token.measures[0].size
            token = replace(token, value=whole + token.value, start=larger.start, is_compound=True)
            del done[-2:]
        done.append(token)
    return done


def _unit_at(tokens: list[Token], index: int, number: Token) -> tuple[Measure, int] | None:
    word, power = at(tokens, index), 1
    if word.text in ("/", "per"):
        word, power, index = at(tokens, index + 1), -1, index + 1
    elif any(measure.family for measure in number.measures) and word.text not in ("million", "billion"):
        return None
    if word.text in _POWERS:
        word, power, index = at(tokens, index + 1), power * _POWERS[word.text], index + 1
    if word.sort is not Sort.WORD or not (measure := measure_of(word.text)):
        return None
    after = at(tokens, index + 1)
    if measure.family == "length" and after.text == "^":
        braced = at(tokens, index + 2).text == "{"
        exponent = after if after.sort is Sort.SUFFIX else at(tokens, index + 2 + braced)
        if exponent.value in (2, 3):
            power, index = power * int(exponent.value), index + (1 if exponent is after else 2 + 2 * braced)
    elif len(word.text) == 1 and word.text.isalpha() and after.text == "^":
        return None
    return (raised(measure, power), index + 1) if index < len(tokens) else None


def _is_subdivision(larger: Token, smaller: Token) -> bool:
    """As in 2 hours 30 minutes."""
    if not len(larger.measures) == len(smaller.measures) == 1 or larger.as_ratio is not None:
        return False
    big, small = larger.measures[0], smaller.measures[0]
    return big.family == small.family != "" and big.size > small.size and big.power == small.power


def _conversions(tokens: list[Token]) -> list[Token]:
    """Write "there are 60 minutes in an hour" as 60 minutes = 1 hour."""
    done = list(tokens)
    for index in reversed(range(len(tokens))):
        there, _, count, link, one, unit = (at(tokens, index + offset) for offset in range(6))
        if there.text.lower() != "there" or not count.measures or link.text != "in":
            continue
        end = index + 5
        if one.text in ("a", "an", "each", "every") and (measure := measure_of(unit.text)):
            one, end = Token(Sort.NUMBER, "1", one.start, unit.end, Fraction(1), 0, (measure,)), end + 1
        if one.measures and at(tokens, end).sort is Sort.BREAK:
            done[index:end] = [count, replace(link, sort=Sort.RELATION, text="="), one]
    return done


def _named_numbers(tokens: list[Token]) -> list[Token]:
    """In "multiply the distance (210 km) by the speed (84 km/h)" each name stands for its number."""
    done: list[Token] = []
    for token in tokens:
        done.append(token)
        verb, the, name, opening, number = (at(done, len(done) - back) for back in range(6, 1, -1))
        is_named = the.text == "the" and name.sort is Sort.WORD and opening.text == "(" and token.text == ")"
        is_operand = verb.text.lower() in (*_VERBS, "by", "and", "to", "from", "is")
        if is_named and is_operand and number.sort is Sort.NUMBER:
            done[-5:] = [number]
    return done


def _letters(tokens: list[Token]) -> list[Token]:
    done: list[Token] = []
    for index, token in enumerate(tokens):
        before, after = at(done, len(done) - 1), at(tokens, index + 1)
        touches = before.end == token.start and before.sort in _ENDS_OPERAND
        if token.sort is not Sort.WORD:
            done.append(token)
        elif token.text in _OWNERS and before.sort is Sort.OPERATOR and before.text == "of":
            continue
        elif token.text in ("x", "X") and _multiplies(before, token, after, at(tokens, index + 2)):
            done.append(replace(token, sort=Sort.OPERATOR, text="*"))
        elif token.text in ("r", "R") and before.sort is after.sort is Sort.NUMBER:
            done.append(replace(token, sort=Sort.OPERATOR, text="r"))
        elif token.text in ("squared", "cubed") and before.sort in _ENDS_OPERAND:
            done.append(replace(token, sort=Sort.SUFFIX, text="^", value=Fraction(_POWERS[token.text])))
        elif token.text in ("of", "de", "von") and _is_share(done) and _has_amount(tokens, index + 1):
            done.append(replace(token, sort=Sort.OPERATOR, text="of"))
        elif _is_letters(token.text, touches, before, after):
            done += [
                Token(Sort.LETTER, letter, token.start + offset, token.start + offset + 1)
                for offset, letter in enumerate(token.text)
            ]
        else:
            done.append(token)
    return done


def _multiplies(before: Token, cross: Token, after: Token, then: Token) -> bool:
    if before.sort not in (*_ENDS_OPERAND, Sort.WORD):
        return False
    spaced = before.end < cross.start and cross.end < after.start
    if after.text == "-":
        return spaced and before.sort is not Sort.WORD and after.end == then.start
    return after.sort is Sort.NUMBER or (spaced and after.sort in (Sort.OPEN, Sort.FUNCTION))


def _has_amount(tokens: list[Token], index: int) -> bool:
    return at(tokens, index + (at(tokens, index).text in _OWNERS)).sort in (Sort.NUMBER, Sort.OPEN)


def _is_share(done: list[Token]) -> bool:
    last = at(done, len(done) - 1)
    is_part = last.sort is Sort.NUMBER and (PERCENT in last.measures or last.value.denominator > 1)
    return is_part or last.text == "}" or (last.sort is Sort.NUMBER and at(done, len(done) - 2).text == "/")


def _is_letters(word: str, touches: bool, before: Token, after: Token) -> bool:
    if not (word.isascii() and word.isalpha()) or word in ("st", "nd", "rd", "th"):
        return False
    signs = (Sort.OPERATOR, Sort.RELATION, Sort.SUFFIX)
    beside_sign = any(token.sort in signs and not token.spelt for token in (before, after))
    if len(word) == 1:
        is_article = word in "aAI" and after.sort is Sort.WORD
        return touches or (beside_sign and not is_article) or (word in "xn" and after.sort is not Sort.WORD)
    is_placed = touches or (beside_sign and before.sort is not Sort.NUMBER and word not in ("at", "by"))
    return len(word) < 4 and is_placed and not is_word(word) and not measure_of(word)


def _labels(tokens: list[Token]) -> list[Token]:
    """In "3 red hens + 2 ducks" the words only name what is counted."""
    done: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        index = end = index + 1
        if token.sort is Sort.NUMBER:
            while end - index < _LONGEST_LABEL + 2 and _is_label(tokens, end):
                end += 1
            label = " ".join(word.text for word in tokens[index:end] if not word.label).lower()
            after = at(tokens, end)
            is_sign = after.sort in (Sort.OPERATOR, Sort.RELATION, Sort.CLOSE) and not after.spelt
            if end > index and (
                is_sign or (after.spelt and after.sort is not Sort.NUMBER and end - index == 1)
            ):
                token, index = replace(token, end=tokens[end - 1].end), end
            token = replace(token, label=label)
        done.append(token)
    return done


def _is_label(tokens: list[Token], index: int) -> bool:
    token, after = at(tokens, index), at(tokens, index + 1)
    if token.text == "/" or (token.text == "-" and token.end == after.start):
        return after.sort is Sort.WORD
    return token.sort is Sort.WORD and (bool(token.label) or token.text.lower() not in _NOT_IN_LABELS)


def _verbs(tokens: list[Token]) -> list[Token]:
    """Write "subtract 3 from 10" as 10 - 3."""
    done: list[Token] = []
    for index, token in enumerate(tokens):
        done.append(token)
        first, link = at(done, len(done) - 3), at(done, len(done) - 2)
        if token.sort is first.sort is Sort.NUMBER and at(tokens, index + 1).sort is Sort.RELATION:
            back = 5 if at(done, len(done) - 4).text == "of" else 4
            verb = at(done, len(done) - back)
            links, sign = _VERBS.get(verb.text.lower(), ("", ""))
            if link.text in links.split():
                left, right = (token, first) if link.text == "from" else (first, token)
                done[-back:] = [
                    replace(left, start=verb.start, end=first.end),
                    replace(link, sort=Sort.OPERATOR, text=sign, spelt=True),
                    replace(right, start=token.start, end=token.end),
                ]
    return done


def _idle_words(tokens: list[Token]) -> list[Token]:
    """A word such as "is" or "times" is maths only where it has something to work on."""
    done: list[Token] = []
    for index, token in enumerate(tokens):
        before, after = at(done, len(done) - 1), at(tokens, index + 1)
        has_right = after.sort in _STARTS_OPERAND or after.text == "-"
        is_sign = token.text == "-" and token.end - token.start <= len("negative")
        has_left = before.sort in _ENDS_OPERAND or token.sort is Sort.FUNCTION or is_sign
        is_idle = token.spelt and token.sort is not Sort.NUMBER and not (has_left and has_right)
        is_hyphen = token.text == "-" and (
            (before.sort is Sort.WORD and before.end == token.start)
            or (after.sort is Sort.WORD and after.start == token.end)
        )
        if is_idle or is_hyphen:
            token = replace(token, sort=Sort.WORD)
        done.append(token)
    return done
