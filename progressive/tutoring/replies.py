"""Ask the model for a reply, check it, and try once more if it fails."""

import re
from dataclasses import dataclass, replace

from progressive.backends.base import Backend, Listener, Reply
from progressive.calculations.announcing import content_words
from progressive.cost import Cost
from progressive.limits import MESSAGE_CHARS
from progressive.reasoning import without_reasoning
from progressive.tutoring.checks import Fault, faults_of
from progressive.tutoring.conversation import closing_for, request_for
from progressive.tutoring.lesson import Lesson
from progressive.tutoring.plans import plan_reply
from progressive.tutoring.working import Mistake

_LONGEST_REPLY = 4_000
_WHOLE_SENTENCES = re.compile(r".*(?:(?<!\n\d)[.!?](?=\s)|[。！？।؟])", re.DOTALL)
_SENTENCE = re.compile(r"(?:[^.!?。\n]|\.(?=\d))+[.!?。]?")
_SHORT_SENTENCE = 12
_NEXT_TURN = re.compile(r"\n\W*(?:Student|Task|Question|User)\b[^\n:]{0,30}:.*", re.DOTALL)


@dataclass(frozen=True)
class Draft:
    """A reply as the model wrote it. One with faults is for the teacher's eyes only."""

    text: str
    faults: tuple[Fault, ...] = ()


@dataclass(frozen=True)
class TutorReply:
    """`text` is empty where no draft passed. Token counts are None where a server does not report them."""

    text: str
    drafts: tuple[Draft, ...] = ()
    mistake: Mistake | None = None
    prompt_tokens: int | None = None
    reply_tokens: int | None = None

    @property
    def needs_hint(self) -> bool:
        """Whether the teacher's next hint must take the reply's place."""
        return not self.text


def tutor_reply(lesson: Lesson, message: str, backend: Backend, listener: Listener) -> TutorReply:
    """Raises `ModelUnavailable` or `Cancelled`. The listener gets no text: none is safe until checked."""
    message = message[:MESSAGE_CHARS]
    plan = plan_reply(lesson, message)
    silent = replace(listener, on_text=lambda text: None)
    replies: list[Reply] = []
    drafts: list[Draft] = []
    shown = ""
    for again in (False, True):
        request = request_for(lesson, message, plan, again=again)
        if drafts and drafts[0].faults == (Fault.CUT_OFF,):
            request = replace(request, max_tokens=None)  # a model that reasons first needs far more room
        reply = backend.generate(request, silent)
        written = _joined(reply.text, request.prefix, lesson)
        text = _usable_text(written, request.prefix, cut_off=reply.cut_off)
        faults = (
            faults_of(text, lesson, message, plan)
            if text
            else (Fault.CUT_OFF if reply.cut_off else Fault.EMPTY,)
        )
        replies.append(reply)
        drafts.append(Draft(written, faults))
        if not faults:
            shown = text + closing_for(text, lesson, plan)
            break
    cost = Cost.of(replies)
    return TutorReply(shown, tuple(drafts), plan.mistake, cost.prompt_tokens, cost.reply_tokens)


def _usable_text(written: str, opening: str, *, cut_off: bool) -> str:
    """A reply that was cut off keeps its whole sentences. Empty if the model added nothing to its opening."""
    text = _until_it_repeats(_NEXT_TURN.sub("", without_reasoning(written)))
    if cut_off or len(text) > _LONGEST_REPLY:
        whole = _WHOLE_SENTENCES.match(text[:_LONGEST_REPLY] + " ")
        text = whole[0] if whole else ""
    is_new = not opening.startswith(text.strip()) and re.search(r"\w", text.removeprefix(opening))
    return text.strip() if is_new else ""


def _until_it_repeats(text: str) -> str:
    """A small model can go round in circles."""
    seen = set()
    for sentence in _SENTENCE.finditer(text):
        if (words := sentence[0].strip()) in seen and len(words) > _SHORT_SENTENCE:
            return text[: sentence.start()].rstrip()
        seen.add(words)
    return text


def _joined(text: str, opening: str, lesson: Lesson) -> str:
    """A server may drop the space after the opening, or begin a sentence of its own.

    Such a sentence follows the opening's whole sentences, or else stands alone.
    """
    if not opening or not text.startswith(opening):
        return text
    rest = without_reasoning(text.removeprefix(opening))
    if rest.lstrip().startswith(opening):
        return rest.lstrip()
    first = re.match(r"[\s*#¿¡]*([^\W\d_]+)", rest)
    is_name = (
        first and text[len(opening)] == " " and {*content_words(first[1])} & {*content_words(lesson.question)}
    )
    if first and first[1][0].isupper() and not is_name:
        whole = _WHOLE_SENTENCES.match(opening + " ")
        return f"{whole[0] if whole else ''} {rest.lstrip()}".lstrip()
    return opening + ("" if re.match(r"[\s,.:;!?]|$", rest) else " ") + rest
