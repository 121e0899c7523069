"""Takes names and contact details out of text, and leaves its maths as it was."""

from progressive.masking.disguise import Disguise
from progressive.masking.roster import Person, Roster

__all__ = ["Disguise", "Person", "Roster"]
