"""Turns an English question into its final sentence. A form that is not known gets "The answer is"."""

import re

from progressive.solutions.drafting.phrases import phrases, rounding_phrase, upper_first
from progressive.solutions.drafting.units import Unit, unit_of, without_named_unit
from progressive.solutions.numerals import number_of
from progressive.solutions.script import ANSWER, Basis

_LONGEST = 140
_ASKING = re.compile(
    r"(?:\b(?P<preposition>by|for|in|after|to|at|on|with|of|into) )?\b"
    r"(?P<clause>(?:how (?:many|much|long|far|old|tall|high|heavy|wide|deep|fast)|what)\b.*)"
    r"|(?:^|, |\band |\) )(?P<command>(?:find|calculate|work out|determine"
    r"|compute|evaluate|solve|factori[sz]e|factor|simplify|expand|differentiate|integrate)\b.*)",
    re.IGNORECASE,
)
_TAIL = re.compile(
    r",? (?:if|assuming|given that|supposing|knowing|considering|provided|giving|correct to|rounded|rounding"
    r"|to the nearest|to \w+ (?:d\.?p|s\.?f|decimal|significant))\b.*| ?\((?:round|give|in |to |note).*",
    re.IGNORECASE,
)
_MODALS = r"will|would|can|could|should|must"
_AUXILIARY = rf"do|does|did|{_MODALS}|is|are|was|were|has|have|had"
_HOW = re.compile(
    rf"how (?P<kind>many|much|old|long|far)\b ?(?P<things>.*?) ?"
    rf"\b(?P<auxiliary>{_AUXILIARY})\b ?(?P<rest>.*)",
    re.I,
)
_PREPOSITIONS = (
    "in|on|at|for|from|to|with|by|after|before|during|over|across|between|among|per|each|every|than|when|now"
    "|altogether|total|together|combined|left|remaining|today|yesterday|this|that|last|next|daily|overall|inside"
)
_GOES_ON = re.compile(rf"$|(?:{_PREPOSITIONS}|an? (?:day|week|month|year|hour))\b")
_PASSIVE = rf"(?:needed|required|used|sold|lost|made|bought|eaten)(?: (?:{_PREPOSITIONS})\b[^,]*)?"
_STRANDED = re.compile(r"\b(?:with|for|on|to|of|in|into|by|at|from|up|away|out|back|through)$")
_COUNTED = re.compile(
    r"how many (?:more |fewer |less |total |additional |extra )*(?P<things>(?:[^\W\d][\w'’-]* ){0,3}?"
    r"(?:[^\W\d][\w-]+(?<![sui])(?<!sport)s|people|children|men|women|feet|fish|sheep|teeth|mice|[kcm]m|kg|ml))\b(?!['’])"
    r"(?P<rate> per \w+)?",
    re.IGNORECASE,
)
_DETERMINERS = frozenset({"the", "a", "an", "his", "her", "their", "its", "my", "our", "your", "this", "of"})


def conclusion_of(basis: Basis) -> str:
    assert basis.answer is not None
    asked, is_plain = _asked(basis.question)
    match = _COUNTED.match(asked)
    is_counted = match and not re.search(rf"\b(?:{_AUXILIARY}|of|in)\b", match["things"])
    counted = match["things"] + (match["rate"] or "") if match and is_counted else ""
    is_number = bool(basis.answer.latex) and not re.search(
        r"[=<>,]|(?<![a-z])[a-df-z](?![a-z])", basis.answer.text
    )
    unit = unit_of(basis, asked, counted) if is_number else Unit()
    rounding = rounding_phrase(basis.marking)
    about = "about " if not basis.answer.exact and not rounding and is_number else ""
    # A plural after 1 would be wrong, and so would a singular in a variant.
    if number_of(basis.answer) == 1 and unit.after.endswith(("s", "people", "feet", "years old")):
        sentence = f"the number of {unit.after.strip().removesuffix(' old')} is {ANSWER}"
    else:
        amount = about + unit.around(ANSWER)
        clause = without_named_unit(asked).strip()
        sentence = _statement(clause, basis, unit, amount, is_number) if is_plain else ""
        if not sentence or len(sentence) > _LONGEST:
            sentence = f"the answer is {amount}"
    return upper_first(sentence) + (f", {rounding}." if rounding else ".")


def _asked(question: str) -> tuple[str, bool]:
    """The last clause that asks for something, and whether it is the only thing asked."""
    sentences = re.split(r"(?<!\bM[rs]\.)(?<!\bMrs\.)(?<!\bDr\.)(?<=[.?!])\s+|\n\s*", question.strip())
    for sentence in reversed(sentences):
        if match := _ASKING.search(" ".join(sentence.split())):
            clause = (match["clause"] or match["command"]).rstrip("?.! ")
            named = re.search(r" in \w+(?: per \w+)?$", clause)
            short = _TAIL.sub("", clause).rstrip(", ")
            if named and short != clause and without_named_unit(named[0]) == "":
                short += named[0]
            is_plain = not match["preposition"] and not re.search(
                r"\b(?:and|or) (?:how|what|find)\b|[?:;]", short
            )
            return short, is_plain and short.count("(") == short.count(")")
    return "", False


def _statement(clause: str, basis: Basis, unit: Unit, amount: str, is_number: bool) -> str:
    assert basis.answer is not None
    verb = clause.partition(" ")[0].lower()
    if verb == "solve":
        return f"the {'solutions are' if ' or ' in basis.answer.text else 'solution is'} {ANSWER}"
    if verb in phrases()["results"]:
        return f"{phrases()['results'][verb]} {amount}"
    if match := re.fullmatch(
        r"what(?:['’]s| (is|are|was|were)| (will|would) be) (.+)", clause, re.IGNORECASE
    ):
        return _named(match[3], f"{match[2]} be" if match[2] else match[1] or "is", basis, amount)
    command = r"(?:find|calculate|work out|determine|compute|evaluate) (?!how |what )(.+)"
    if match := re.fullmatch(command, clause, re.IGNORECASE):
        is_plural = re.match(r"(?:the|its|their) (?:[\w-]+ )?[\w-]+[^sui]s(?: (?:of|where|at)\b|$)", match[1])
        return _named(match[1], "are" if is_plural else "is", basis, amount)
    return _quantity(clause, unit, amount) if is_number and clause.lower().startswith("how ") else ""


def _named(subject: str, verb: str, basis: Basis, amount: str) -> str:
    """From "what is the area" and "find the area"."""
    assert basis.answer is not None
    opens_well = re.match(r"(?:the|its|his|her|their|each|an?) |[A-Z\d$£€(\\√−-]|[a-z]\b", subject)
    is_equation = re.fullmatch(r"\$?[a-z]\$?", subject) and "=" in basis.answer.text
    if (
        not opens_well
        or is_equation
        or re.search(r", (?![-−]?\d)|\b(?:going to|and (?:give|write|state))\b", subject)
    ):
        return ""
    return f"{subject} {verb} {amount}"


def _quantity(clause: str, unit: Unit, amount: str) -> str:
    """From "how many" and "how much"."""
    match = _HOW.fullmatch(clause)
    if not match:
        return ""
    things, auxiliary, rest = match["things"], match["auxiliary"].lower(), match["rest"]
    phrase = _phrase(match["kind"].lower(), things, unit, amount)
    if not phrase:
        return ""
    if auxiliary in {"is", "are", "was", "were"}:
        if match["kind"].lower() == "old":
            subject = re.fullmatch(r"((?:his |her |the )?[\w'’]+(?:['’]s \w+)?)( now| today)?", rest)
            return f"{subject[1]} {auxiliary} {phrase}{subject[2] or ''}" if subject else ""
        if match["kind"].lower() == "many" and re.fullmatch(_PASSIVE, rest) and not _STRANDED.search(rest):
            return f"{phrase} {auxiliary} {rest}"
        rest = re.sub(r"^there\b ?", "", rest)
        goes_on = _GOES_ON.match(rest) and not re.match("each|every|th[ia]|total |last|next", rest)
        is_there = match["kind"].lower() == "many" or rest.startswith("left")
        return f"there {auxiliary} {phrase} {rest}".strip() if goes_on and is_there else ""
    return _active(auxiliary, rest.split(), phrase) if match["kind"].lower() in {"many", "much"} else ""


def _phrase(kind: str, things: str, unit: Unit, amount: str) -> str:
    """The amount with what it is an amount of."""
    things = re.sub(r"^total | in (?:total|all)$", "", things).strip(", ")
    if kind == "many":
        if not re.fullmatch(r"(?!of )[\w'’ -]+", things) or re.search(r"\b(?:who|that|which)\b", things):
            return ""
        if unit.before or unit.after.strip() == "€":
            return amount if re.fullmatch("dollars|pounds|euros", things) else ""
        is_counted = unit.after.strip() in things
        return f"{amount.removesuffix(unit.after)} {things}" if is_counted else ""
    comparison = re.fullmatch(r"(more|less)?(?: ?money)?", things)
    if not comparison or unit == Unit():
        return (
            f"{amount} of {things}"
            if unit.after and re.fullmatch("[a-z]+(?<!er)|water", things) and things not in {"time", "money"}
            else ""
        )
    return f"{amount} {comparison[1] or ''}".strip()


def _active(auxiliary: str, words: list[str], phrase: str) -> str:
    """Turn "does she make every day" round, where one known verb follows a short subject."""
    verbs = dict.fromkeys(phrases()["regular_verbs"].split(), "") | phrases()["past_tenses"]
    place = next(
        (
            index
            for index, word in enumerate(words[:8])
            if index
            and word in verbs
            and words[index - 1].lower() not in _DETERMINERS
            and not re.search(r"['’]s?$", words[index - 1])
        ),
        None,
    )
    if place is None or auxiliary in {"has", "have", "had"}:
        return ""
    subject, verb, rest = words[:place], words[place], words[place + 1 :]
    if {"to", "be", "there", "not", "it"} & set(subject[1:]) or subject[0] == "there" or rest[:1] == ["be"]:
        return ""
    adverb = [subject.pop()] if len(subject) > 1 and subject[-1] in {"still", "now", "all", "both"} else []
    chain: list[str] = []
    if verb in {"need", "have", "want"} and rest[:1] == ["to"]:
        # "needs to buy 3 bags", but "needs 3 bags to make a cake".
        if len(rest) > 1 and rest[1] in verbs and _GOES_ON.match(" ".join(rest[2:])):
            chain, rest = rest[:2], rest[2:]
        elif verb != "need" or not re.match(
            r"to \w+ (?:\d|an? |the |his |her |their |all |each )", " ".join(rest)
        ):
            return ""
    after = " ".join(rest)
    if (
        not _GOES_ON.match(after)
        or _STRANDED.search(after)
        or re.search(r",|\b(?:on|for|with) (?:in|at|on)\b", after)
    ):
        return ""
    if auxiliary == "does":
        verb = (
            "has"
            if verb == "have"
            else re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|ch|sh|x|o)$", r"\1e", verb)) + "s"
        )
    elif auxiliary == "did":
        verb = verbs[verb] or re.sub(r"(?<=[^aeiou])y$", "i", verb).removesuffix("e") + "ed"
    modal = [auxiliary] if re.fullmatch(_MODALS, auxiliary) else []
    return " ".join([*subject, *modal, *adverb, verb, *chain, phrase, *rest])
