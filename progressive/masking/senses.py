"""Whether a name such as Will, Max or Tan means a person where it stands, going by the words around it.

It does, unless it is plainly the word, or hiding it could change the maths.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import Self

from progressive.masking.vocabulary import CUES, Kind, any_of, folded, kind_of

_REACH = 60
_LONGEST_FIGURE = 4


class Sense(Enum):
    """A sure sense stands. Another may be settled by how the same name is used nearby."""

    PERSON = auto()
    LIKELY_PERSON = auto()
    LIKELY_WORD = auto()
    WORD = auto()


@dataclass(frozen=True)
class Place:
    """`before` and `after` are the rest of its line, folded and without apostrophes inside words."""

    typed: str
    before: str
    after: str
    is_owner: bool
    names_points: bool
    heads_a_name: bool
    among_capitals: bool

    @classmethod
    def of(cls, text: str, start: int, end: int) -> Self:
        before = text[max(0, start - _REACH) : start].rpartition("\n")[2]
        after = text[end : end + _REACH].partition("\n")[0]
        others = re.findall(r"[^\W\d_]{4,}", f"{before} {after}")
        return cls(
            text[start:end],
            re.sub(r"(?<=\w)'(?=\w)", "", folded(before)),
            re.sub(r"(?<=\w)'(?=\w)", "", folded(after)),
            is_owner=bool(re.match(rf"['’][sS]\b|s {any_of('belongings')}", after)),
            names_points=bool(re.match(r" [A-Z]{2,3}\b", after)) and not after.isupper(),
            heads_a_name=bool(re.match(r" [A-Z][a-z]", after)),
            among_capitals=len(others) > 1 and not any(map(str.islower, others)),
        )

    def follows(self, pattern: str) -> bool:
        return bool(re.search(rf"(?:{pattern}) *\Z", self.before))

    def precedes(self, pattern: str) -> bool:
        return bool(re.match(rf" *(?:{pattern})", self.after))

    def is_subject_of(self, verbs: str) -> bool:
        return self.precedes(rf"(?:{any_of('adverbs')} )?(?:{verbs})")

    @property
    def is_capitalised(self) -> bool:
        return self.typed[0].isupper() and not self.typed.isupper()

    @property
    def is_proper(self) -> bool:
        """It has a capital that only a name would have there."""
        return self.is_capitalised and not (self.opens_sentence or self.among_capitals)

    @property
    def opens_sentence(self) -> bool:
        return self.follows(r"(?:\A|[.!?:|\"“]|//)[\s\"'“(*#$-]*")

    @property
    def stands_alone(self) -> bool:
        """Nothing follows that it could describe or act on."""
        return self.precedes(_ALONE)

    @property
    def has_title(self) -> bool:
        return self.follows(_TITLE)

    def mentions(self, cue: str) -> bool:
        """Whether another word of that list is near."""
        near = set(re.findall(r"[a-z]+", f"{self.before} {self.after}")) - {folded(self.typed)}
        return not near.isdisjoint(CUES[cue])

    @property
    def is_near_maths(self) -> bool:
        return bool(re.search(_MATHS, re.sub(_LABEL, "", f"{self.before} {self.after}")))

    @property
    def is_in_a_formula(self) -> bool:
        return self.follows(r"[=+*^×÷<>√∠△]|(?<!/)/|[\w)] ?[-−]") or self.precedes(r"[=+*/^×÷<>]|[-−] ?[\d(]")


_TITLE = rf"(?<!\d )(?<!&)(?:{any_of('titles')}|{any_of('short_titles')}\.)"
_DETERMINER, _OBJECT = any_of("determiners"), any_of("objects")
_ARTICLE = r"\b(?:the|an?|each|every|per)"
_ALONE = rf"\Z|[.,!?;:)](?!\d)|{any_of('connectives', 'doings')}|[^\x00-\u2bff]"
_ARGUMENT = r"[(\d^]|(?![nr] )[a-hj-z]\b|theta\b|[α-ω]"
_MATHS = rf"[\d=+*/^×÷<>%£$€]|{any_of('numbers', 'geometry', 'measures', 'quantities', 'extremes', 'ratios')}"
_LABEL = r"\b(?:question|q|page|part|year|set|room|period) ?\d+"
_GIVES_NAME = r"\b(?:my names?(?: is)?|(?:im|i am|hes|shes) called)"
_NAMED = rf"{_GIVES_NAME}|\b(?:name is|name:|named|signed)|{any_of('relations')},?"
_GREETED = rf"{any_of('greetings')}[,!.]* (?:its|it is|this is|im|i am)"
_ADDRESSED = r"\b(?:i am|im|ask|asked|tell|told|thanks|next to|sit with|copied(?: from| off)?)"
_PREPOSITION = r"\b(?:with|from|to|for|by|than|like|off|of|as|about|beside|at|and|is|was|does|did|has|its)"
_ACTS = (
    rf"{any_of('doings')}|(?:and|n|&) (?:i|me)\b(?! (?:dont|do|think|got|get|need|cant|am|have|want))"
    r"|here\b *(?:\Z|[,.!]|i\b|im\b)|(?:typing|talking|speaking|sitting|copying|helping)\b"
    r"|(?:\w+[^e\W]ed|hit|sent) (?:me|my|his|her|him|us)\b"
)
_IS_AS_PEOPLE_ARE = (
    rf"(?:is|was|isnt|wasnt) (?:(?:so|really|very|still|not|just) )?{any_of('states')}"
    r"|(?:is|was) [^.,]{0,25}\b(?:years? old|older|younger|as old|taller|tall|his|her)\b"
)
_HAS_AS_PEOPLE_DO = rf"{any_of('havings')}(?! (?:\w+ ){{0,2}}{any_of('properties')}| (?:to|you|us|not|the)\b)"
_FINITE = rf"{any_of('havings')}|(?:is|was|isnt|wasnt|are|were|will|wont|can|would|should)\b|\w+[^e\W]ed\b"
_NO_SUBJECT = rf"{_PREPOSITION}|{any_of('connectives', 'doings', 'havings', 'greetings', 'lead_ins')}"
_DESCRIBED = rf"{_DETERMINER}(?: (?!(?:{_NO_SUBJECT}|{any_of('relations')})\b)[\w-]+){{1,2}}"
_USES = r"\b(?:use|using|find|by|times|of|in|into|are|is|as|it|its|or|for|about|mothers|fathers)"
_IN_A_MONTH = (
    r"\b(?:in|until|till|since|during|through|last|next|this|early|late|mid)"
    r"|(?:\d(?:st|nd|rd|th)|\b(?:first|end|start|beginning|middle|month|days?|weeks?))(?: of)?"
)
_WORDS_FIRST = (Kind.PLAIN, Kind.NUMERAL)


def sense_of(place: Place, kind: Kind) -> Sense:
    if _is_notation(place, kind):
        return Sense.WORD
    if _is_a_figure(place) and not _is_introduced(place):
        return Sense.LIKELY_WORD
    if kind is Kind.NAME or _is_introduced(place):
        return Sense.PERSON
    if kind is Kind.GRAMMAR:
        return _of_grammar(place)
    if _is_a_date(place) or _is_determined(place, kind):
        return Sense.WORD
    if _is_surely_someone(place, kind):
        return Sense.PERSON
    if _helps_a_verb(place) if kind is Kind.MODAL else _is_plainly_the_word(place, kind):
        return Sense.WORD
    return Sense.LIKELY_WORD if _may_be_maths(place, kind) else Sense.LIKELY_PERSON


def _is_notation(place: Place, kind: Kind) -> bool:
    """A LaTeX command, a word whose letters are being counted, or part of a formula."""
    if place.before.endswith("\\") or place.follows(
        r"\b(?:the word|letters (?:of|in|does)(?: the name)?|arrangements of|anagrams of) [\"'“]?"
    ):
        return True
    if kind is Kind.NAME:
        return False
    is_joined = re.search(r"(?:[\d_]|\b(?:math|[a-z])\.)\Z", place.before) or re.match(
        r"[\d_(^]", place.after
    )
    return bool(is_joined) or place.precedes(r"= *(?:function|\(?[\w, ]*\)? *=>)")


def _is_a_figure(place: Place) -> bool:
    """As in "angle BEN"."""
    is_short = place.typed.isupper() and len(place.typed) <= _LONGEST_FIGURE
    return is_short and (place.is_in_a_formula or place.mentions("geometry"))


def _is_introduced(place: Place) -> bool:
    """Not in "miss will you help" or "my friend will help"."""
    if not (place.has_title or place.follows(_NAMED)) or place.precedes(rf"{any_of('subjects')}|[(\d]"):
        return place.follows(_GIVES_NAME)
    if place.is_capitalised or place.follows(rf"{any_of('short_titles')}\.?|{_GIVES_NAME}"):
        return True
    return kind_of(folded(place.typed)) is not Kind.GRAMMAR and (
        place.stands_alone or place.precedes(_FINITE)
    )


def _of_grammar(place: Place) -> Sense:
    """Do, An and He are plainly words wherever they lack a capital."""
    is_pronoun = folded(place.typed) in CUES["subjects"] | CUES["pronouns"]
    if place.is_proper:
        return Sense.LIKELY_PERSON
    if is_pronoun or not (place.is_capitalised or place.follows(_GREETED)):
        return Sense.WORD
    acts = place.is_owner or place.precedes(rf"{_ACTS}|{_IS_AS_PEOPLE_ARE}|{_HAS_AS_PEOPLE_DO}|\Z")
    if acts and place.before + place.after:
        return Sense.PERSON
    may_be_someone = place.is_capitalised and not place.precedes(_OBJECT) and not place.heads_a_name
    return Sense.LIKELY_WORD if may_be_someone else Sense.WORD


def _is_a_date(place: Place) -> bool:
    if folded(place.typed) not in CUES["months"]:
        return False
    if place.follows(_IN_A_MONTH) or place.precedes(r"\d{1,2}(?:st|nd|rd|th)\b|\d{4}\b|has \d+ days"):
        return True
    if place.precedes(rf"{_ACTS}|{_HAS_AS_PEOPLE_DO}"):
        return False
    has_day = place.follows(r"\d") or (place.precedes(r"\d") and place.follows(r"\b(?:on|from|to|by|is)|\A"))
    return has_day or place.mentions("months")


def _is_determined(place: Place, kind: Kind) -> bool:
    """As in "the bill" and "3 miles", but not "which Max" or "I got 3 grace got 4"."""
    if place.is_capitalised and not place.among_capitals:
        return place.follows(_ARTICLE)
    return place.follows(_DETERMINER) or (place.follows(r"\d") and not place.precedes(any_of("doings")))


def _is_surely_someone(place: Place, kind: Kind) -> bool:
    """Even among maths."""
    if kind is Kind.NUMERAL and not place.is_capitalised:
        return False
    if place.follows(r"\bme (?:and|n|&)") or (place.follows(_GREETED) and place.stands_alone):
        return True
    if kind in _WORDS_FIRST and not (place.is_capitalised or place.opens_sentence):
        return False
    if (place.follows(_ADDRESSED) and place.stands_alone) or (place.is_owner and kind is not Kind.NUMERAL):
        return True
    if place.is_capitalised and place.follows(r"\bthis is") and place.precedes(r"from\b"):
        return True
    pair_acts = any_of("pair_doings")
    if place.precedes(rf"and \w+ {pair_acts}") or (place.follows(r"\band") and place.precedes(pair_acts)):
        return kind not in _WORDS_FIRST or place.is_capitalised
    if kind not in _WORDS_FIRST and place.follows(r"\A(?:is|was)") and place.precedes(r"right\b|wrong\b"):
        return True
    has = place.is_subject_of(_HAS_AS_PEOPLE_DO) and not _is_described(place)
    return has or place.is_subject_of(rf"{_ACTS}|{_IS_AS_PEOPLE_ARE}")


def _helps_a_verb(place: Place) -> bool:
    """As in "it will", "will it" and "the tank will fill"."""
    if place.is_proper:
        return place.precedes(any_of("subjects")) and place.follows(r",|\b(?:so|but|and|miss|sir)")
    if place.follows(rf"{any_of('subjects')}|\b(?:how|why|when|where|who|that|this|there)"):
        return not place.is_subject_of(_FINITE)
    if place.follows(r"\b(?:with|from|to|for|by|than|at|about|does|did)") and not place.precedes(r"be\b"):
        return False
    if place.precedes(rf"{_OBJECT}|{_ARGUMENT}|(?:\w+ )?be\b|(?:do|not|have|need|\w+ing)\b"):
        return True
    has_subject = place.follows(r"[\w)%°]") and not place.follows(_NO_SUBJECT)
    has_verb = not (place.stands_alone or place.is_subject_of(rf"{_FINITE}|\w+[^s]s\b"))
    return has_verb and (has_subject or place.precedes(r"[^.!]*\?"))


def _is_plainly_the_word(place: Place, kind: Kind) -> bool:
    if place.is_proper:
        # "It takes Min 4 hours" is about someone.
        is_amount = place.precedes(r"(?:[\d./]+|an?) (?!degrees|is\b|and\b)[a-z]{2}")
        return place.follows(r"\d") or (kind is Kind.PLAIN and _is_applied(place) and not is_amount)
    if _is_described(place) or place.precedes(r"-?(?:schemes?|up)\b"):
        return True
    is_a_unit = place.follows(r"\b(?:in|into|of|write|put|use)")
    if kind is not Kind.GIVEN and (is_a_unit or _is_applied(place) or _is_measured(place)):
        return True
    is_verb = place.follows(rf"{any_of('subjects')}|\b(?:please|pls|dont|didnt|will|just)")
    may_be_verb = place.opens_sentence or place.follows(r"\b(?:to|and|then|not)|,")
    acts_on = place.precedes(rf"{_OBJECT}|{_ARGUMENT}|(?:thats|its|down|off|out|on|so|points?|by)\b")
    return is_verb or (may_be_verb and acts_on)


def _may_be_maths(place: Place, kind: Kind) -> bool:
    """Then it stays, since a changed question gets a wrong answer."""
    if place.is_in_a_formula or not (place.before + place.after or kind is Kind.GIVEN):
        return True
    if kind is Kind.MODAL:
        return False
    if kind is Kind.GIVEN:
        return not place.is_proper and place.precedes(r"[(\d]|of\b|(?:is|was) \d")
    if _is_among_its_kind(place) or _is_measured(place) or place.follows(_DETERMINER):
        return True
    if place.is_proper:
        return kind in _WORDS_FIRST and (place.follows(_USES) or _is_applied(place))
    if kind in _WORDS_FIRST or (kind is Kind.THING and not place.is_capitalised):
        return True
    is_company = place.follows(r"\b(?:with|than|as|like|off|from)") and place.stands_alone
    return place.is_near_maths and not (is_company or (place.is_capitalised and not place.among_capitals))


def _is_among_its_kind(place: Place) -> bool:
    families = ("extremes", "ratios", "colours")
    return any(folded(place.typed) in CUES[family] and place.mentions(family) for family in families)


def _is_described(place: Place) -> bool:
    """As in "the tax bill"."""
    return not place.is_capitalised and place.follows(_DESCRIBED)


def _is_applied(place: Place) -> bool:
    """As in "tan 30" and "max of"."""
    return place.precedes(rf"of\b|{_ARGUMENT}")


def _is_measured(place: Place) -> bool:
    """As in "max height" and "ray AB"."""
    return place.names_points or place.precedes(any_of("measures"))
