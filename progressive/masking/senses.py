"""Whether a name such as Will, Max or Tan means a person where it stands, going by the words around it."""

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
            is_owner=bool(re.match(r"['’][sS]\b", after)),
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
    def is_in_a_formula(self) -> bool:
        return self.follows(r"[=+*^×÷<>√∠△]|(?<!/)/|[\w)] ?[-−]") or self.precedes(r"[=+*/^×÷<>]|[-−] ?[\d(]")


_TITLE = rf"(?<!\d )(?<!&)(?:{any_of('titles')}|{any_of('short_titles')}\.)"
_DETERMINER, _OBJECT = any_of("determiners"), any_of("objects")
_ARTICLE = r"\b(?:the|an?|each|every|per)"
_ALONE = rf"\Z|[.,!?;:)](?!\d)|{any_of('connectives', 'doings')}|[^\x00-\u2bff]"
_ARGUMENT = r"[(\d^]|[a-hj-z]\b|theta\b|[α-ω]"
_GIVES_NAME = r"\b(?:my names?(?: is)?|(?:im|i am|hes|shes) called)"
_NAMED = rf"{_GIVES_NAME}|\b(?:name is|name:|named|signed)|{any_of('relations')},?"
_SELF = r"\b(?:i am|im|its me,?)"
_WITH_ME = r"\bme (?:and|n|&)"
_ASKED_ABOUT = r"(?:\A|[.,!?] |\b(?:why|how|what|so|but) )(?:can|could|does|did|has|is|was|should|would)"
_GREETED = rf"{any_of('greetings')}[,!.]* (?:its|it is|this is|im|i am)"
_ADDRESSED = (
    rf"{any_of('greetings')}|\b(?:thanks|bye|dear|ask|asked|asking|tell|told|help|helped|helping"
    r"|(?:sit|sits|sat|sitting|im|i am) (?:next to|beside|with|by|near|behind)"
    r"|cop(?:y|ied|ying)(?: it| this| that)?(?: from| off)?|(?:work|worked|working|did it|checked) with"
    r"|(?:talk|talked|talking|spoke|according) to)"
)
_PREPOSITION = r"\b(?:with|from|to|for|by|than|like|off|of|as|about|beside|and|is|was|does|did|has|its)"
_ACTS = (
    rf"{any_of('doings')}|(?:and|n|&) (?:i|me)\b(?! (?:dont|do|think|got|get|need|cant|am|have|want))"
    r"|here\b *(?:\Z|[,.!]|i\b|im\b)|(?:typing|talking|speaking|sitting|copying|helping)\b"
)
_DESCRIBED = rf"{_DETERMINER} (?!{_PREPOSITION}|{any_of('doings', 'havings')})[\w-]+"
_USES = r"\b(?:use|using|find|by|times|of|in|into|are|is|as|it|its|or|for|about|mothers|fathers)"
_IN_A_MONTH = (
    r"\b(?:in|until|till|since|during|through|last|next|this|early|late|mid)"
    r"|(?:\d(?:st|nd|rd|th)|\b(?:first|end|start|beginning|middle|month|days?|weeks?))(?: of)?"
)
_PAIR_ACTS = any_of("pair_doings")
_IS_AS_PEOPLE_ARE = (
    rf"(?:is|was|isnt|wasnt) (?:(?:so|really|very|still|not|just) )?{any_of('states')}"
    r"|(?:is|was) [^.,]{0,25}\b(?:years? old|older|younger|as old|taller|tall|his|her)\b"
)
_HAS_AS_PEOPLE_DO = rf"{any_of('havings')}(?! (?:\w+ ){{0,2}}{any_of('properties')}| (?:to|you|us|not|the)\b)"
_FINITE = rf"{any_of('havings')}|(?:is|was|isnt|wasnt|are|were|will|wont|can|would|should)\b|\w+[^e\W]ed\b"


def sense_of(place: Place, kind: Kind) -> Sense:
    if _is_notation(place, kind):
        return Sense.WORD
    if _may_be_a_figure(place):
        is_figure = place.is_in_a_formula or place.mentions("geometry")
        if is_figure and not _is_introduced(place):
            return Sense.LIKELY_WORD
    if kind is Kind.NAME or _is_introduced(place):
        return Sense.PERSON
    if kind is Kind.GRAMMAR:
        return _of_grammar(place)
    if kind is Kind.MODAL:
        return _of_modal(place)
    return _of_noun(place, kind)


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


def _may_be_a_figure(place: Place) -> bool:
    """As in "angle BEN"."""
    return place.typed.isupper() and len(place.typed) <= _LONGEST_FIGURE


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
    is_pronoun = folded(place.typed) in CUES["subjects"] | CUES["pronouns"]
    if place.is_capitalised and not place.opens_sentence and not place.among_capitals:
        return Sense.LIKELY_PERSON
    if is_pronoun or not (place.is_capitalised or place.follows(_GREETED)):
        return Sense.WORD
    acts = place.is_owner or place.precedes(rf"{_ACTS}|{_IS_AS_PEOPLE_ARE}|{_HAS_AS_PEOPLE_DO}|\Z")
    return Sense.PERSON if acts and place.before + place.after else _word_unless_known(place)


def _of_modal(place: Place) -> Sense:
    if _is_a_date(place):
        return Sense.WORD
    if place.follows(rf"{_DETERMINER}|\d") and not place.is_capitalised:
        return Sense.WORD
    if place.is_owner or place.precedes(rf"{_ACTS}|{_IS_AS_PEOPLE_ARE}"):
        return Sense.PERSON
    if place.is_capitalised and not place.opens_sentence:
        is_asking = place.precedes(any_of("subjects")) and place.follows(r",|\b(?:so|but|and|miss|sir)")
        return Sense.WORD if is_asking or place.among_capitals else Sense.LIKELY_PERSON
    if place.follows(any_of("subjects")):
        return Sense.WORD
    if place.is_subject_of(rf"{_FINITE}|{any_of('doings')}") and not place.precedes("will|can"):
        return Sense.PERSON
    if place.follows(rf"{_GREETED}|{_SELF}|{_WITH_ME}|{_ASKED_ABOUT}|\b(?:does|did)"):
        return Sense.PERSON
    is_asking = place.precedes(_OBJECT) and not place.precedes(r"s?he\b")
    if place.follows(rf"{_ADDRESSED}|{_PREPOSITION}") and place.stands_alone and not is_asking:
        return Sense.PERSON
    if place.opens_sentence and place.precedes(r"(?:and|or|too)\b|[,!]"):
        return Sense.PERSON
    is_question = place.precedes(rf"{_OBJECT}|{_ARGUMENT}|[^.!]*\?|\w+ing\b|be\b|do\b")
    if place.is_capitalised and place.after and not is_question:
        return Sense.LIKELY_PERSON
    return _word_unless_known(place)


def _word_unless_known(place: Place) -> Sense:
    """With a capital, and no subject or object to follow it, it may still be someone who is named nearby."""
    may_be_someone = place.is_capitalised and not place.precedes(_OBJECT) and not place.heads_a_name
    return Sense.LIKELY_WORD if may_be_someone else Sense.WORD


def _of_noun(place: Place, kind: Kind) -> Sense:
    if _is_a_date(place):
        return Sense.WORD
    is_proper = place.is_capitalised and not place.among_capitals
    is_counted = place.follows(r"\d")
    is_determined = place.follows(_DETERMINER)
    if is_determined and (not is_proper or place.follows(_ARTICLE)):
        return Sense.WORD
    if is_counted and not place.is_capitalised and kind is not Kind.GIVEN:
        return Sense.WORD
    is_name_first = kind in (Kind.GIVEN, Kind.EITHER, Kind.SHORT)
    if _is_surely_someone(place, kind, is_name_first):
        return Sense.PERSON
    if is_counted or _is_surely_the_word(place, kind):
        return Sense.WORD
    if is_determined or _is_applied(place, kind) or _is_measured(place, kind):
        return Sense.LIKELY_WORD
    if place.is_in_a_formula or _may_be_a_figure(place):
        return Sense.LIKELY_PERSON if kind is Kind.GIVEN and not place.is_in_a_formula else Sense.LIKELY_WORD
    if is_proper and place.before + place.after and not _is_among_its_kind(place):
        is_used = place.opens_sentence or place.follows(_USES)
        return Sense.LIKELY_WORD if is_used and not is_name_first else Sense.LIKELY_PERSON
    is_company = is_name_first and place.follows(r"\b(?:with|than|as|like|off|was)") and place.stands_alone
    return Sense.LIKELY_PERSON if kind is Kind.GIVEN or is_company else Sense.LIKELY_WORD


def _is_among_its_kind(place: Place) -> bool:
    families = ("extremes", "ratios", "colours")
    return any(folded(place.typed) in CUES[family] and place.mentions(family) for family in families)


def _is_described(place: Place) -> bool:
    """As in "the tax bill"."""
    return not place.is_capitalised and place.follows(_DESCRIBED)


def _is_surely_someone(place: Place, kind: Kind, is_name_first: bool) -> bool:
    if kind is Kind.NUMERAL and not place.is_capitalised:
        return False
    if place.follows(_WITH_ME) or (place.follows(_GREETED) and place.stands_alone):
        return True
    if (is_name_first or place.is_capitalised) and place.follows(_ASKED_ABOUT):
        is_judged = place.precedes(
            rf"(?:right|wrong|correct|allowed|have|get|come|join|help|know|{any_of('states')})\b"
        )
        if is_judged and (is_name_first or not place.precedes("have|get|right|wrong|correct")):
            return True
    if place.is_capitalised and place.follows(r"\bthis is") and place.precedes(r"from\b"):
        return True
    if is_name_first and place.follows(rf"{_SELF}|{_ADDRESSED}") and place.stands_alone:
        return True
    if not (is_name_first or place.is_capitalised or place.opens_sentence):
        return False
    if kind is not Kind.NUMERAL and place.is_owner:
        return True
    if place.precedes(rf"and \w+ {_PAIR_ACTS}") or (place.follows(r"\band") and place.precedes(_PAIR_ACTS)):
        return is_name_first or place.is_capitalised
    has = place.is_subject_of(_HAS_AS_PEOPLE_DO) and not _is_described(place)
    return has or place.is_subject_of(rf"{_ACTS}|{_IS_AS_PEOPLE_ARE}")


def _is_applied(place: Place, kind: Kind) -> bool:
    """As in "tan 30" and "max of", but not "I gave Max 5 sweets"."""
    may_be_given_to = kind is not Kind.PLAIN and place.is_capitalised and not place.opens_sentence
    is_function = kind in (Kind.PLAIN, Kind.EITHER, Kind.SHORT) and not may_be_given_to
    return is_function and place.precedes(rf"of\b|{_ARGUMENT}")


def _is_measured(place: Place, kind: Kind) -> bool:
    """As in "max height" and "ray AB"."""
    return kind is not Kind.GIVEN and (place.names_points or place.precedes(any_of("measures")))


def _is_surely_the_word(place: Place, kind: Kind) -> bool:
    if place.is_capitalised and not place.opens_sentence:
        # "It takes Min 4 hours" is about someone.
        return _is_applied(place, kind) and not place.precedes(
            r"(?:[\d./]+|an?) (?!degrees|is\b|and\b)[a-z]{2}"
        )
    if _is_described(place) or _is_applied(place, kind) or _is_measured(place, kind):
        return True
    if place.follows(r"\b(?:in|into|of)") and kind is not Kind.GIVEN:
        return True
    is_verb = place.follows(rf"{any_of('subjects')}|\b(?:please|pls|dont|didnt|not|will|just)")
    may_be_verb = place.opens_sentence or place.follows(r"\b(?:to|and|then)|,")
    acts_on = place.precedes(rf"{_OBJECT}|(?:scheme|schemes|up|down|off|out|on|so|point|points|by)\b")
    return is_verb or (may_be_verb and acts_on) or place.precedes(r"-?(?:scheme|up)\b")


def _is_a_date(place: Place) -> bool:
    if folded(place.typed) not in CUES["months"]:
        return False
    if place.follows(_IN_A_MONTH) or place.precedes(r"\d{1,2}(?:st|nd|rd|th)\b|\d{4}\b|has \d+ days"):
        return True
    if place.precedes(rf"{_ACTS}|{_HAS_AS_PEOPLE_DO}"):
        return False
    has_day = place.follows(r"\d") or (place.precedes(r"\d") and place.follows(r"\b(?:on|from|to|by|is)|\A"))
    return has_day or place.mentions("months")
