"""From what was said to words."""

import itertools
import re
import unicodedata

from bodyrep.errors import SpeechError

Phrase = tuple[str, ...]

MAX_CHARACTERS = 1000
PAUSE = ","
NEGATIONS = frozenset(("not", "isn't", "wasn't", "never"))


class _Letters(dict[int, str]):
    """For `str.translate`. A regular expression's \\w would leave out the vowel marks of Hindi or Thai."""

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, chr(code) if unicodedata.category(chr(code))[0] in "LMN" else " ")


_LETTERS = _Letters(str.maketrans({"_": "_", "'": "'", "\N{RIGHT SINGLE QUOTATION MARK}": "'"}))


def phrase_of(text: str) -> Phrase:
    """Case does not count, and of punctuation only the pauses."""
    if len(text) > MAX_CHARACTERS:
        raise SpeechError(f"An utterance has {len(text)} characters; the limit is {MAX_CHARACTERS}.")
    words: list[str] = []
    for clause in re.split(r"[,.;:!?]\s", unicodedata.normalize("NFKC", text).lower()):
        if found := [word for each in clause.translate(_LETTERS).split() if (word := each.strip("'"))]:
            if len(found) > 1 and found[-1] in ("a", "i"):  # In "pad A" it is no function word.
                found[-1] = found[-1].upper()
            words += [PAUSE, *found]
    return tuple(words[1:])


def text_of(phrase: Phrase) -> str:
    return " ".join(word for word in phrase if word != PAUSE).lower()


FUNCTION_WORDS = frozenset(
    """
    , a an the this that these those it its it's that's here here's there there's is are was am be i i'm me my you your
    you're our we we're his her their of on at to in and or but so now then well just again called call named name say
    touch touches touching touched feel feels feeling press pressing tap tapping look see what where please thanks
    can could do does will ok okay yes no oh um uh er hm hmm hey hello robot good job nice very
    """.split()  # noqa: SIM905
)
"""A head start in English, for the first few sentences. All other filler is told by how it is used."""


def affirmed(phrase: Phrase) -> Phrase:
    """Without what it denies: "your thumb, not your palm" teaches only "thumb"."""
    for place, word in enumerate(phrase):
        if word in NEGATIONS:
            rest = itertools.dropwhile(lambda each: each in FUNCTION_WORDS and each != PAUSE, phrase[place + 1 :])
            return (
                *phrase[:place],
                *affirmed(tuple(itertools.dropwhile(lambda each: each not in FUNCTION_WORDS, rest))),
            )
    return phrase


def contains(phrase: Phrase, part: Phrase) -> bool:
    return any(phrase[start : start + len(part)] == part for start in range(len(phrase)))
