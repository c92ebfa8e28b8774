"""The two questions that the robot answers, in English, and its answers."""

import re
from dataclasses import dataclass

from bodyrep.naming.words import phrase_of, text_of

UNKNOWN = "I don't know."

_WHERE = re.compile(r"\b(?:where(?:'s| is| are)|show me)(?: (?:my|your|the))? (.+?)(?: please| now| again)*$")
_WHAT = re.compile(r"\b(?:what|where)(?:'s| is| was| did| do| am) (?:this|that|it|i touch(?:ing)?|you feel)\b")
_OWN = re.compile(r"you touched my |my .+ is here on .+ patch|i (?:don't|do not) know$")


@dataclass(frozen=True)
class Question:
    where: str
    """The name that is asked for; empty for "what did I touch?"."""

    @classmethod
    def in_text(cls, text: str) -> "Question | None":
        plain = text_of(phrase_of(text))
        if _WHAT.search(plain):
            return cls("")
        found = _WHERE.search(plain)
        return cls(found[1]) if found else None


def is_own_answer(text: str) -> bool:
    """A microphone hears the robot too, which must not learn from itself."""
    return bool(_OWN.match(text_of(phrase_of(text))))


def you_touched(name: str) -> str:
    return f"You touched my {name}." if name else UNKNOWN


def it_is_here(name: str, taxels: dict[str, int]) -> str:
    """`taxels` counts them on each patch."""
    places = " and ".join(
        f"{count} taxel{'s' * (count > 1)} of the patch {patch.replace('_', ' ')}" for patch, count in taxels.items()
    )
    return f"My {name} is here, on {places}." if taxels else UNKNOWN
