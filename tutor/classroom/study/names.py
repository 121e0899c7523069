"""Takes people's names out of what a student typed, before it goes to a model.

Each name gets a stand-in of its own, so that a question about two people can still be solved, and the reply
gets the real names back.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import count

from progressive.marking.words import word_set

_STAND_INS = ("Robin", "Morgan", "Casey", "Jamie", "Riley", "Jordan", "Taylor", "Avery", "Quinn", "Harper")
_TITLES = word_set("mr mrs ms miss mx dr sir madam prof professor teacher herr frau sr sra mme")
# Names that are also everyday or maths words. They count only where they are used as names.
_ORDINARY = word_set(
    """admin al amber an angle april art august ball bell best bill bin black bob brown can carry chance
    chase cook cos cross da dan das dawn day de del den der di do don dot drew du el even faith field
    frank gene grace grant gray green guy ha he hope hill ho hunter in jack joy june king la lane le
    lee les lin line ln lo log long love low ma man mark marks math maths max may me mean miles min more my
    near no on page park pat penny per pi pie price ray read rich rob rod root rose sec short sin small so
    son square stone student sue sum summer sun tan ten test than the to um una van von ward way well west
    white will win wood you young"""
)
_INTRODUCED = re.compile(
    rf"(?:\b(?:name is|name['’]?s|called|friend|signed|ask|asked|{'|'.join(sorted(_TITLES))})\b\.?)\s+$"
)
_SELF = re.compile(r"\b(?:i am|i['’]?m|this is|it['’]s)\s+$")
_SPEAKS = re.compile(r"\s+(?:said|says|told|tells|thinks|thought|got|showed|helped|wrote|and (?:i|me))\b")
_OPENS_A_SENTENCE = re.compile(r"(?:^|[.!?:\n])[\s\"'“(*-]*$")
_ASKS = re.compile(
    r"\s+(?:i|you|we|it|he|she|they|this|that|these|those|the|a|an|my|me|there|of|is|not|someone)\b|\s*[\d(=]"
)
_ADDRESS = r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
_SHORTEST_NUMBER = 5
_CONTEXT = 30


class Disguise:
    """Hides `names` (people's names and usernames) in any number of texts.

    A single name that `question` itself mentions is a person in the question, and is left alone.
    """

    def __init__(self, names: Iterable[str], question: str = "") -> None:
        wholes = {" ".join(_folded(name).split()) for name in names}
        singles = {word for whole in wholes for word in re.findall(r"[^\W\d_]{2,}", whole)}
        # A username of a digit or two, or of one letter, cannot be told from maths.
        self._names = {
            name
            for name in (wholes | singles) - _TITLES
            if len(name) >= (_SHORTEST_NUMBER if name.isdecimal() else 2)
        }
        longest_first = sorted(self._names, key=lambda name: (-len(name), name))
        self._pattern = re.compile("|".join([_ADDRESS, *map(_pattern_of, longest_first)]))
        self._in_question = set(re.findall(r"\w+", _folded(question)))
        self._taken = self._names | self._in_question
        self._stand_ins: dict[str, tuple[str, str]] = {}

    def hide(self, text: str) -> str:
        text = unicodedata.normalize("NFC", text)
        folded = _folded(text)
        self._taken |= set(re.findall(r"\w+", folded))
        pieces, done = [], 0
        for match in self._pattern.finditer(folded):
            typed = text[match.start() : match.end()]
            if self._is_a_person(match, typed):
                pieces += [text[done : match.start()], self._stand_in(match[0], typed)]
                done = match.end()
        return "".join([*pieces, text[done:]])

    def restore(self, text: str) -> str:
        real = {stand_in.lower(): typed for stand_in, typed in self._stand_ins.values()}
        return re.sub(r"\w+", lambda word: real.get(word[0].lower(), word[0]), text)

    def _is_a_person(self, match: re.Match[str], typed: str) -> bool:
        name = match[0]
        before = match.string[max(0, match.start() - _CONTEXT) : match.start()]
        after = match.string[match.end() : match.end() + _CONTEXT]
        if name not in _ORDINARY:
            return name not in self._in_question or bool(_INTRODUCED.search(before) or _SELF.search(before))
        if _INTRODUCED.search(before) and not _ASKS.match(after):
            return True
        if _SELF.search(before) and (typed.istitle() or not after[:2].strip().isalnum()):
            return True
        if _SPEAKS.match(after):
            return True
        if name in self._in_question or not typed.istitle():
            return False
        return not (_OPENS_A_SENTENCE.search(before) and _ASKS.match(after))

    def _stand_in(self, name: str, typed: str) -> str:
        if name not in self._stand_ins:
            stand_in = next(each for each in _stand_ins() if each.lower() not in self._taken)
            self._taken.add(stand_in.lower())
            self._stand_ins[name] = stand_in, typed
        return self._stand_ins[name][0]


def _stand_ins() -> Iterator[str]:
    # Letters, since a digit would read as one of the question's numbers.
    for turn in count():
        suffix = "".join(chr(ord("a") + int(digit)) for digit in str(turn)) if turn else ""
        yield from (name + suffix for name in _STAND_INS)


def _pattern_of(name: str) -> str:
    words = r"\s+".join(map(re.escape, name.split()))
    if unicodedata.east_asian_width(name[0]) == "W":
        return words  # Chinese and Japanese put no spaces between words.
    return rf"(?<![\d.]){words}(?!\d)" if name.isdecimal() else rf"(?<![^\W_]){words}(?![^\W\d_])"


def _folded(text: str) -> str:
    """Lower case and without accents, each character in its place."""
    return "".join(
        unicodedata.normalize("NFD", character.lower())[0] if ord(character) < 0x2000 else character
        for character in unicodedata.normalize("NFC", text)
    )
