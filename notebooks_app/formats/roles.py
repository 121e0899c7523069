"""What a column of a table, or a field of a JSON line, can hold, and the names that people give it."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from string import ascii_uppercase

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from notebooks_app.formats.entries import Entry


class Role(TextChoices):
    NONE = "none", _("Leave out")
    QUESTION = "question", _("Question")
    KEY = "key", _("Key")
    CHOICE = "choice", _("Choice to pick from")
    NUMBER = "number", _("Number")
    PART = "part", _("Part")
    STEM = "stem", _("Opening of the parts")
    TAGS = "tags", _("Tags")
    OTHER_ANSWERS = "other_answers", _("Other accepted answers")
    TOLERANCE = "tolerance", _("Tolerance")
    UNIT = "unit", _("Required unit")
    DECIMAL_PLACES = "decimal_places", _("Decimal places")
    SIGNIFICANT_FIGURES = "significant_figures", _("Significant figures")
    FORM = "form", _("Required form")
    ROUND_AS_ASKED = "round_as_asked", _("Round as asked")
    BY_HAND = "by_hand", _("By hand")
    TABLE = "table", _("Table of a spreadsheet question")


# Each role's names, the likeliest first.
_NAMES = {
    Role.QUESTION: "question text,question,problem,word problem,problem statement,exercise,prompt,task,sum,"
    "text,q,item,front,frage,aufgabe,pregunta,problema,enonce,exercice,vraag,domanda,pergunta,questao",
    Role.KEY: "answer,key,answer key,correct answer,final answer,right answer,expected answer,"
    "model answer,ans,expected,correct,result,a,back,antwort,losung,ergebnis,respuesta,reponse,"
    "antwoord,risposta,resposta,solution",
    Role.NUMBER: "number,no,nr,num,n,#,id,question number,question no,question #,question id,problem number,"
    "problem no,problem #,q no,q #,qn,qno,s no,sr no,index",
    Role.CHOICE: "choice,option",
    Role.PART: "part,subquestion,sub question,subpart",
    Role.STEM: "opening,stem,context,introduction,intro",
    Role.TAGS: "tag,topic,category,categorie,subject,strand,skill,chapter,thema,tema",
    Role.OTHER_ANSWERS: "other answer,other accepted answer,alternative,"
    "alternative answer,also accept,accept",
    Role.TOLERANCE: "tolerance,margin,margin of error",
    Role.UNIT: "unit,required unit",
    Role.DECIMAL_PLACES: "decimal place,dp,d p",
    Role.SIGNIFICANT_FIGURES: "significant figure,sig fig,sf,s f",
    Role.FORM: "form,required form",
    Role.ROUND_AS_ASKED: "round as asked,rounding from text",
    Role.BY_HAND: "by hand",
    Role.TABLE: "spreadsheet table",
}
_ROLES = {name: (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split(","))}
_YES = {"yes", "y", "true", "1", "x", "✓", "ja", "oui", "wahr", "vrai"}


def named_role(header: str) -> tuple[Role, int]:
    """The role that a header names, and its rank: of two headers for one role, the lower is the likelier."""
    if len(header) > 60:
        return Role.NONE, 0
    name = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|(?=#)", " ", re.sub(r"\(.*\)|\[.*\]", "", header))
    name = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    name = " ".join(re.findall(r"[a-z0-9#]+", name))
    name = re.sub(r"^(?:the|maths?|numeric|numerical|exact) ", "", name)
    name = re.sub(r"^(choice|option) ?[a-f1-6]$", r"\1", name)
    return _ROLES.get(name) or _ROLES.get(name.removesuffix("s")) or (Role.NONE, 0)


def is_working(header: str) -> bool:
    """Whether it names a worked solution or hints, which only an archive brings in."""
    return bool(
        re.fullmatch(r"(?:worked )?solutions?|hints?|working|explanation|feedback", header.strip().lower())
    )


def part_label(text: str) -> str:
    """Part (B)(ii) is labelled "b.ii"."""
    return ".".join(re.findall(r"\w+", text.lower().removeprefix("part")))[:10]


def with_choices(question: str, choices: Sequence[str]) -> str:
    """Without its choices, a question whose key is "B" could not be answered."""
    lines = [
        choice if re.match(rf"\(?{letter}[.):]", choice, re.IGNORECASE) else f"{letter}) {choice}"
        for letter, choice in zip(ascii_uppercase, choices, strict=False)
        if choice
    ]
    return "\n".join([question, *lines]) if question else ""


def entry_from(where: str, values: Mapping[Role, str]) -> Entry:
    """A role that is missing from `values` is one on which the file has no say."""

    def value(role: Role) -> str:
        return values.get(role, "").strip()

    others = value(Role.OTHER_ANSWERS)
    return Entry(
        where,
        text=with_choices(value(Role.QUESTION), value(Role.CHOICE).split("\n")),
        key=value(Role.KEY),
        stem=value(Role.STEM),
        part=part_label(value(Role.PART)),
        tags=re.split(r"[,;\n]", value(Role.TAGS)),
        other_answers=others.split("\n") if "\n" in others else others.split(" | "),
        tolerance=value(Role.TOLERANCE),
        unit=value(Role.UNIT),
        decimal_places=value(Role.DECIMAL_PLACES),
        significant_figures=value(Role.SIGNIFICANT_FIGURES),
        form=value(Role.FORM),
        rounding_from_text=(value(Role.ROUND_AS_ASKED).lower() or "yes") in _YES,
        by_hand=value(Role.BY_HAND).lower() in _YES if Role.BY_HAND in values else None,
        table=value(Role.TABLE),
    )
