"""Swaps the people in some texts for made-up ones, and back again."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import count

from progressive.masking import contacts
from progressive.masking.roster import Mention, Roster
from progressive.masking.senses import Sense
from progressive.masking.vocabulary import Kind, folded, kind_of

# None is a word of school maths, as Taylor and Jordan are.
_STAND_INS = ("Robin", "Morgan", "Casey", "Jamie", "Riley", "Avery", "Quinn", "Harper", "Reese", "Blair")
_LATIN_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ONE_MARK = re.compile(r"\b1 mark\b")
ADDRESS, PHONE_NUMBER, ID = "[email]", "[phone number]", "[ID]"


class Disguise:
    """For texts that are read together.

    Each word of a name has a stand-in of its own that none of the texts holds. So two people stay two, Tom is
    still the Tom of "Tom Reed", a table keeps its cells, and a program keeps its variables apart.
    """

    def __init__(
        self, roster: Roster, texts: Iterable[str], beside: str = "", only: Collection[str] | None = None
    ) -> None:
        """`beside` is read with them, and is not hidden: a name that it uses means its own character.

        With `only`, other keys than these stay, and so does any name that may be a program's word.
        """
        self._roster, self._only = roster, only
        texts = list(texts)
        mentions = [mention for text in texts for mention in roster.mentions(text)]
        # To hide a name in one place and not in the next would make two people of one.
        self._known = {mention.typed for mention in mentions if _is_someone(mention)}
        self._characters = people_in(roster, beside)
        # A question about miles explains a doubtful "miles". Its "will" and "[1 mark]" explain nothing.
        used = roster.mentions(_ONE_MARK.sub("", beside))
        self._besides = {mention.key for mention in used if kind_of(mention.key) is not Kind.MODAL}
        self._identified = {mention.key for mention in roster.mentions(beside) if mention.identifies}
        self._taken = folded(" ".join([beside, *texts]))
        self._stand_ins: dict[str, str] = {}
        self._real: dict[str, str] = {}
        for mention in mentions:
            if self._is_hidden(mention):
                self._stand_in(mention)

    def hide(self, text: str) -> str:
        """`text` is one of those that it was made for."""
        swaps = [(*span, ADDRESS) for span in contacts.addresses(text)]
        swaps += [(*span, PHONE_NUMBER) for span in contacts.phone_numbers(text)]
        swaps += [(mention.start, mention.end, self._stand_in(mention)) for mention in self._hidden_in(text)]
        pieces, done = [], 0
        for start, end, stand_in in sorted(swaps, key=lambda swap: (swap[0], -swap[1])):
            if start >= done:
                pieces += [text[done:start], stand_in]
                done = end
        return "".join([*pieces, text[done:]])

    def restore(self, text: str) -> str:
        def real(word: re.Match[str]) -> str:
            stand_in = word[0].removesuffix("s")
            if (name := self._real.get(stand_in.lower())) is None:
                return word[0]
            is_untidy = word[0].istitle() and name.islower() and name.isalpha()
            return (name.title() if is_untidy else name) + word[0].removeprefix(stand_in)

        return _LATIN_WORD.sub(real, text)

    def _hidden_in(self, text: str) -> list[Mention]:
        """A word that goes on a doubt takes the same word along within its own text, and no further."""
        mentions = self._roster.mentions(text)
        is_chat = self._only is None
        doubted = {
            m.typed for m in mentions if is_chat and m.sense is Sense.LIKELY_PERSON and self._is_hidden(m)
        }
        return [
            m for m in mentions if self._is_hidden(m) or (m.typed in doubted and m.sense is Sense.LIKELY_WORD)
        ]

    def _is_hidden(self, mention: Mention) -> bool:
        if mention.sense is Sense.WORD or (self._only is not None and mention.key not in self._only):
            return False
        if mention.key in self._characters:
            return mention.identifies and mention.key not in self._identified
        if mention.sense is Sense.PERSON:
            return True
        if self._only is not None:
            return mention.typed.istitle()
        if mention.typed in self._known:
            return True
        return mention.sense is Sense.LIKELY_PERSON and mention.key not in self._besides

    def _stand_in(self, mention: Mention) -> str:
        if not re.search(r"[^\W\d_]{3}", mention.typed) and re.search(r"\d", mention.typed):
            return ID
        if mention.key not in self._stand_ins:
            fresh = next(name for name in _stand_ins() if self._is_free(name.lower()))
            self._stand_ins[mention.key], self._real[fresh.lower()] = fresh, mention.typed
        name = self._stand_ins[mention.key]
        return name.lower() if mention.typed.islower() else name.upper() if mention.typed.isupper() else name

    def _is_free(self, name: str) -> bool:
        return not (name in self._real or name in self._taken or self._roster.has(name))


def _is_someone(mention: Mention) -> bool:
    return mention.sense is Sense.PERSON or (mention.sense is Sense.LIKELY_PERSON and mention.typed.istitle())


def people_in(roster: Roster, text: str) -> set[str]:
    """The keys of the names that it uses as names."""
    return {each.key for each in roster.mentions(text) if _is_someone(each)}


def _stand_ins() -> Iterator[str]:
    # Letters, since a digit would read as one of the question's numbers.
    for turn in count():
        suffix = "".join(chr(ord("a") + int(digit)) for digit in str(turn)) if turn else ""
        yield from (name + suffix for name in _STAND_INS)
