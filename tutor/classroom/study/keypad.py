"""The keys of the maths keypad, in rows of six. The marker reads all that they type."""

from dataclasses import dataclass

from django.utils.translation import gettext as _


@dataclass(frozen=True)
class Key:
    """`types` goes in before the caret and `closes` after it. `name` is what a screen reader says."""

    face: str
    types: str
    name: str = ""
    closes: str = ""

    @property
    def is_digit(self) -> bool:
        return self.face.isdecimal()


def _plain(faces: str) -> list[Key]:
    return [Key(face, face) for face in faces]


def pages(*, decimal_comma: bool) -> dict[str, list[Key]]:
    """Each page leaves its last place free for the delete key."""
    point, separator = (",", ";") if decimal_comma else (".", ",")
    numbers = [
        *_plain("789"),
        Key("a/b", "/", _("Fraction or divide")),
        Key("(", "(", _("Open bracket")),
        Key(")", ")", _("Close bracket")),
        *_plain("456"),
        Key("×", "×", _("Times")),
        Key("a²", "²", _("Squared")),
        Key("aⁿ", "^", _("To the power of")),
        *_plain("123"),
        Key("−", "-", _("Minus")),
        Key("√", "√(", _("Square root"), closes=")"),
        *_plain("x0"),
        Key(point, point, _("Decimal mark")),
        Key("␣", " ", _("Space")),
        Key("+", "+", _("Plus")),
        Key("%", "%", _("Per cent")),
    ]
    symbols = [
        *_plain("xyn"),
        Key("π", "π", _("Pi")),
        Key("=", "=", _("Equals")),
        Key("±", "±", _("Plus or minus")),
        *_plain("abt"),
        Key("°", "°", _("Degrees")),
        Key(":", ":", _("Ratio")),
        Key(separator, f"{separator} ", _("Next value")),
        Key("<", "<", _("Less than")),
        Key(">", ">", _("Greater than")),
        Key("≤", "≤", _("Less than or equal to")),
        Key("≥", "≥", _("Greater than or equal to")),
        Key("∞", "∞", _("Infinity")),
        Key(_("or"), " or "),
        *(Key(name, f"{name}(", closes=")") for name in ("sin", "cos", "tan", "ln")),
        Key("×10ⁿ", "×10^", _("Times ten to the power of")),
    ]
    return {"numbers": numbers, "symbols": symbols}
