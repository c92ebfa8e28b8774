"""YARP's Bottles in their text form, as `toString` and yarpdatadumper write them."""

import re
from collections.abc import Sequence
from typing import Any

from bodyrep.errors import BodyrepError, SpeechError

MAX_CHARACTERS = 2**20
MAX_DEPTH = 16

_TOKEN = re.compile(r'[()]|"(?:[^"\\]|\\.)*"?|[^\s()"]+', re.DOTALL)
_WHOLE = re.compile(r"[-+]?\d{1,18}")
_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
_ESCAPES = {"n": "\n", "r": "\r", "0": "\0"}


def parse_bottle(text: str) -> list[Any]:
    """Nested lists of ints, floats and strings."""
    if len(text) > MAX_CHARACTERS:
        raise BodyrepError(f"A Bottle has {len(text)} characters; the limit is {MAX_CHARACTERS}.")
    open_lists: list[list[Any]] = [[]]
    for token in _TOKEN.findall(text):
        if token == "(":
            open_lists.append([])
            open_lists[-2].append(open_lists[-1])
        elif token == ")":
            open_lists.pop()
        else:
            open_lists[-1].append(_value(token))
        if not 0 < len(open_lists) <= MAX_DEPTH:
            break
    if len(open_lists) != 1:
        raise BodyrepError(f"The brackets of {excerpt(text)} do not match, or nest deeper than {MAX_DEPTH}.")
    return open_lists[0]


def _value(token: str) -> int | float | str:
    if token[0] == '"':
        return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:].removesuffix('"'))
    if _WHOLE.fullmatch(token):
        return int(token)
    return float(token) if len(token) < 400 and _NUMBER.fullmatch(token) else token


def excerpt(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def recognised_text(items: Sequence[Any]) -> dict[str, float]:
    """A sentence, quoted or not, and perhaps a score. Only a score in (0, 1] is a probability."""
    words = []
    for item in items:
        if not isinstance(item, str):
            break
        words.append(item)
    if items and not words:
        raise SpeechError(f"It begins with {excerpt(items[0])}, not with a sentence.")
    score = items[len(words)] if len(items) > len(words) else None
    return {" ".join(words): score if isinstance(score, float) and 0 < score <= 1 else 1.0} if words else {}


def speakable(text: str) -> str:
    """iSpeak pastes its sentence into a shell command, so only letters, digits and plain punctuation may pass."""
    return " ".join(re.sub(r"[^\w.,?' ]|_", " ", text).split())
