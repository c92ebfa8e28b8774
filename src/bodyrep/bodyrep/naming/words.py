"""From what was said to words."""

import re
import unicodedata

from bodyrep.errors import SpeechError

Phrase = tuple[str, ...]

MAX_CHARACTERS = 1000


def phrase_of(text: str) -> Phrase:
    """Case and punctuation do not count."""
    if len(text) > MAX_CHARACTERS:
        raise SpeechError(f"An utterance has {len(text)} characters; the limit is {MAX_CHARACTERS}.")
    plain = unicodedata.normalize("NFKC", text).lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return tuple(re.findall(r"\w+(?:'\w+)*", plain))


FUNCTION_WORDS = frozenset(
    phrase_of("""
    a an the this that these those it its it's that's here here's there there's is are was am be i i'm me my you your
    you're our we we're his her their of on at to in and or so now then well just again called call named name say
    touch touches touching touched feel feels feeling press pressing tap tapping look see what where please thanks
    ok okay yes no oh um uh er hm hmm hey hello robot
    """)
)
"""A head start in English, for the first few sentences. All other filler is told by how it is used."""


def contains(phrase: Phrase, part: Phrase) -> bool:
    return any(phrase[start : start + len(part)] == part for start in range(len(phrase)))
