"""The English around an answer, and answers that are only words."""

import re

from progressive.marking.verdicts import Unreadable


class Hedged(Unreadable):
    """The text is understood, and does not commit to one answer."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# These change what a number means, so they are never taken for the name of what is being counted.
NOT_LABELS = word_set(
    "and or nor but not no never than times plus minus negative positive over under above below between "
    "to squared cubed square cubic factorial root roots sqrt power point divided multiplied doubled "
    "halved tripled double twice half add subtract take recurring repeating remainder rem pi pie infinity "
    "inf is isn was equals equal wrong incorrect false unless except if else otherwise upwards onwards "
    "onward max min maximum minimum least most nearly almost something odd negated inverse reciprocal sin "
    "cos tan log ln exp gross score nope permille mille zillion gazillion quintillion am pm base mod "
    "modulo excluded excluding"
)
# Leaving one of these out of an answer loses half of it.
DIRECTIONS = word_set(
    "north south east west northeast northwest southeast southwest clockwise anticlockwise profit loss "
    "increase decrease up down right bc bce january february march april may june july august september "
    "october november december"
)
_FILLERS = word_set(
    "a an the of in on at for each every altogether total all left remaining long wide tall high deep "
    "away old exactly approx approximately about only more extra per"
)
_SHORT_WORDS = word_set("no up on of is it an in at to so do go he me my we us if or by")

_VERBS = word_set(
    "is are was were be has have had got get gets need needs needed cost costs take takes took make makes "
    "made pay pays paid spend spends spent earn earns earned save saves saved weigh weighs buy buys "
    "bought sell sells sold equals travel travels travelled walk walks walked eat eats ate think hold "
    "holds use uses used receive receives received give gives gave run runs ran score scores scored"
)

HEDGE = re.compile(
    r"\b(?:not(?! equal)|never|isn'?t|maybe|perhaps|possibly|probably|might|could be|unsure|dunno|idk|guess"
    r"|cannot|\w+n't|cant|dont|wont|nope|except|anything|something|somewhere|between"
    r"|or (?:so|more|less|fewer|above|below|higher|lower|over|under|thereabouts))\b"
    r"|(?<=\d)[ -]?ish\b|(?<=[\w)]) ?\?",
    re.IGNORECASE,
)
LEAD_IN = re.compile(
    r"(?:(?:so|therefore|hence|thus|then),? |∴ ?)?"
    rf"(?:(?:[a-z][a-z']*,? ){{1,8}}(?<!\b[b-hj-z] )(?:{'|'.join(sorted(_VERBS))})\b:? ?"
    r"|(?:the )?value of (?=[a-z] )|it'?s |"
    r"(?:the |my |final )*(?:answers?|ans|result|solutions?|total)\b ?[:=]? ?"
    r"|(?:[a-z]{3,} )*[a-z]{3,}:(?= |\d) ?(?![a-z]+ ?=))?"
    r"(?:(?:about|approximately|approx\.?|around|roughly|exactly|only|either|at(?= \d)) |~ ?)?",
    re.IGNORECASE,
)
CHANGE_OF = re.compile(r"^(?:an? )?(increase|decrease|profit|loss) of (.+)", re.IGNORECASE)
BELOW_ZERO = re.compile(r"^(\d[\d.]*(?: ?°[CF]?| degrees(?: [a-z]+)?)?) below (?:zero|0)$", re.IGNORECASE)
CHANGES_MEANING = re.compile(
    r"\b(?:half|twice|double|root|square of|wrong|incorrect|negative|opposite|reciprocal|than|no"
    r"|or|nor|more|less|fewer)\b",
    re.IGNORECASE,
)

_SYNONYMS = {
    "true": "yes", "y": "yes", "t": "yes", "correct": "yes", "false": "no", "n": "no", "f": "no",
    "lessthan": "<", "greaterthan": ">", "morethan": ">", "equal": "=", "equals": "=", "equalto": "=",
    "counterclockwise": "anticlockwise", "trapezoid": "trapezium", "rightangle": "right",
    "rightangled": "right", "mon": "monday", "tue": "tuesday", "tues": "tuesday", "wed": "wednesday",
    "thu": "thursday", "thurs": "thursday", "fri": "friday", "sat": "saturday",
}  # fmt: skip
_COMPASS = {"n": "north", "s": "south", "e": "east", "w": "west"}
_COMPASS |= {a + b: _COMPASS[a] + _COMPASS[b] for a in "ns" for b in "ew"}
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_KINDS = word_set("triangle angle number correlation line sequence solution")
_CHOICE = re.compile(r"(?:(?:option|choice|letter) )?[(\[]?([a-z])[)\]]?", re.IGNORECASE)


def is_word(run: str, variables: frozenset[str] = frozenset()) -> bool:
    """Whether a run of letters is English, like "apples", and not a product, like "xy" or "abc"."""
    lower = run.lower()
    if set(run) <= variables:
        return False
    if len(run) < 3:
        return lower in _SHORT_WORDS and lower not in ("by", "an", "at", "my")
    if not run.isascii():
        return True
    if "".join(sorted(lower)) in "abcdefgh pqrstuvwxyz" or ("x" in lower and "y" in lower and len(run) < 6):
        return False
    return re.search("[aeiouy]", lower) is not None


def singular(word: str) -> str:
    """A stem that a noun shares with its plural."""
    irregular = {"people": "person", "children": "child", "men": "man", "women": "woman", "mice": "mouse"}
    word = irregular.get(word, word)
    return re.sub(r"(?:ies|ie|y|ves|fe?|es|e|(?<!s)s)$", "", word) or word


def label_of(words: list[str]) -> frozenset[str]:
    return frozenset(word if word in DIRECTIONS else singular(word) for word in words if word not in _FILLERS)


def choice_of(text: str) -> str | None:
    """The letter of "B", "(b)" or "option B"."""
    match = _CHOICE.fullmatch(text)
    return match[1].lower() if match else None


def short_answer(text: str) -> str:
    """The "No" of "No, it is not". An ending that disagrees with its start is left on."""
    subject = r",? (?:it|they|he|she|there)(?:'s| is| are| does| do| can| will| has| have)"
    match = re.fullmatch(rf"(yes){subject}|(no){subject}(?: ?not|n't|'t)", text, re.IGNORECASE)
    return match[1] or match[2] if match else text


def position_of(text: str) -> int | None:
    """The 3 of "3rd" or "third"."""
    if match := re.fullmatch(r"(\d{1,9})(?:st|nd|rd|th)", text):
        return int(match[1])
    return ORDINALS.index(text.lower()) + 1 if text.lower() in ORDINALS else None


def same_capitals(key: str, given: str) -> bool:
    """The side AB is also BA, and the angle ABC is CBA. A Roman numeral reads one way only."""
    is_numeral = set(key) <= set("IVXLCDM") and key not in ("CD", "DC")
    return given.upper() in (key, key if is_numeral else key[::-1])


def same_words(key: str, given: str) -> bool:
    """Ignores case, articles, hyphens and the order of things joined by "and". Spelling counts."""
    keys, givens = _phrases(key), _phrases(given)
    if re.search(r"\band\b|&", key, re.IGNORECASE):
        keys, givens = sorted(keys), sorted(givens)
    return len(keys) == len(givens) and all(map(_same_phrase, keys, givens))


def _phrases(text: str) -> list[list[str]]:
    parts = re.split(r",|;|&|\band\b", text.casefold().replace("'", ""))
    phrases = [re.findall(r"[^\s\-.!\"()\[\]]+", part) for part in parts]
    return [
        words[1:] if len(words) > 1 and words[0] in ("a", "an", "the", "on", "in") else words
        for words in phrases
        if words
    ]


def _same_phrase(key: list[str], given: list[str]) -> bool:
    if _spelling(key) == _spelling(given) or _COMPASS.get("".join(given)) == "".join(key):
        return True
    if len(key) > 1 and choice_of(key[-1]) and given == key[-1:]:
        return True
    named = [words[-1].removesuffix("s") for words in (key, given) if words[-1].removesuffix("s") in _KINDS]
    if len(set(named)) != 1:
        return False
    key, given = ([word for word in words if word.removesuffix("s") != named[0]] for words in (key, given))
    return bool(key) and _spelling(key) == _spelling(given)


def _spelling(words: list[str]) -> str:
    joined = "".join(words)
    return _SYNONYMS.get(joined, joined)
