"""Recognises the user's names, alone or in a few kinds of sentence, with pocketsphinx and its US English model."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from scipy.signal import resample_poly

from bodyrep.errors import SettingError, SpeechError
from bodyrep.naming.words import phrase_of, text_of
from bodyrep.settings import RecogniserSettings
from bodyrep.speech.denoising import denoised

RATE = 16_000
MAX_PHRASES = 1000
WHERE = ("where is my", "where is your", "where is the", "show me your")
WHAT = ("what did i touch", "what is this")
PHONES = (
    *("AA", "AE", "AH", "AO", "AW", "AY", "B", "CH", "D", "DH", "EH", "ER", "EY", "F", "G", "HH", "IH", "IY", "JH"),
    *("K", "L", "M", "N", "NG", "OW", "OY", "P", "R", "S", "SH", "T", "TH", "UH", "UW", "V", "W", "Y", "Z", "ZH"),
)
OTHER_SOUND = 1e-12  # For each phone of speech that is none of ours. It keeps other talk from passing for a name.
PATHS, HYPOTHESES = 100, 5
SHARPNESS = 60  # pocketsphinx gives a path's likelihood to the power of 1/1024; this is the power of about 1/17.
NEGLIGIBLE = 0.02

START, NAME, OTHER, END, OWN_NAME, OWN_REST = range(6)


class Recogniser:
    def __init__(self, settings: RecogniserSettings) -> None:
        try:
            from pocketsphinx import Decoder
        except ModuleNotFoundError:
            raise SpeechError("Recognising speech needs pocketsphinx. Run: pip install pocketsphinx") from None
        if not 0 < len(settings.vocabulary) <= MAX_PHRASES or len(settings.openings) > MAX_PHRASES:
            raise SettingError(f"'vocabulary' takes 1 to {MAX_PHRASES} names, and 'openings' as many at most.")
        self._decoder = Decoder(lm=None, bestpath=False, loglevel="FATAL")
        for entry in settings.pronunciations:
            self._pronounce(entry)
        names = self._phrases(settings.vocabulary)
        openings = self._phrases([*settings.openings, *WHERE])
        self._sentences = {*names, *WHAT, *map(" ".join, itertools.product(openings, names))}
        self._arcs: list[tuple[object, ...]] = [(START, NAME, 1.0), (OTHER, END, 1.0)]
        self._states = itertools.count(OWN_REST + 1)
        taken = (START, NAME, openings), (NAME, END, names), (START, END, WHAT)
        # The robot's own answers get paths too. They then lead to no sentence of ours, and not to a wrong one.
        own = (START, NAME, ["you touched my"]), (START, END, ["i don't know"]), (OTHER, OTHER, ["of the patch"])
        own_place = (START, OWN_NAME, ["my"]), (OWN_NAME, OWN_REST, names), (OWN_REST, OTHER, ["is here"])
        for start, end, phrases in (*taken, *own, *own_place):
            for phrase in phrases:
                self._add_path(start, end, phrase.split())
        for phone in PHONES:
            self._decoder.add_word(f"_{phone}", phone, False)
            self._arcs += [(state, OTHER, OTHER_SOUND, f"_{phone}") for state in (START, OTHER)]
        self._decoder.add_fsg("names", self._decoder.create_fsg("names", START, END, self._arcs))
        self._decoder.activate_search("names")

    def recognise(self, sound: np.ndarray, rate: int) -> dict[str, float]:
        """What one utterance may have been, the likeliest first, with confidences. Empty for other talk."""
        pcm = (32767 * denoised(resample_poly(sound, RATE, rate)).clip(-1, 1)).astype("<i2")
        self._decoder.start_utt()
        self._decoder.process_raw(pcm.tobytes(), full_utt=True)
        self._decoder.end_utt()
        best = self._decoder.hyp()
        if best is None or best.hypstr not in self._sentences:
            return {}
        scores: dict[str, float] = {}
        for path in filter(None, itertools.islice(self._decoder.nbest() or (), PATHS)):
            if path.hypstr in self._sentences and path.score > 0:
                scores.setdefault(path.hypstr, SHARPNESS * math.log(path.score))
        top = scores.pop(best.hypstr, max(scores.values(), default=0))
        odds = {best.hypstr: 1.0} | {text: math.exp(min(score - top, 0)) for text, score in scores.items()}
        kept = [(text, each) for text, each in odds.items() if each > NEGLIGIBLE][:HYPOTHESES]
        return {text: each / sum(each for _, each in kept) for text, each in kept}

    def _pronounce(self, entry: str) -> None:
        word, _, spelled = entry.partition("=")
        phones = spelled.upper().split()
        if len(phrase_of(word)) != 1 or not phones or not set(phones) <= set(PHONES):
            raise SettingError(f"A pronunciation is like 'icub=AY K AH B', with {' '.join(PHONES)}; not {entry!r}.")
        (word,) = phrase_of(word)
        alternatives = (f"{word}({number})" for number in itertools.count(2))
        free = next(each for each in itertools.chain([word], alternatives) if not self._decoder.lookup_word(each))
        self._decoder.add_word(free, " ".join(phones), False)

    def _phrases(self, texts: Sequence[str]) -> list[str]:
        phrases = [text_of(phrase_of(text.replace("_", " "))).split() for text in texts]
        if unknown := [word for phrase in phrases for word in phrase or [""] if not self._decoder.lookup_word(word)]:
            raise SettingError(
                f"The dictionary has no {unknown[0]!r}. Add it to 'pronunciations', as 'icub=AY K AH B'."
            )
        return list(dict.fromkeys(map(" ".join, phrases)))

    def _add_path(self, start: int, end: int, words: Sequence[str]) -> None:
        states = [start, *itertools.islice(self._states, len(words) - 1), end]
        for index, word in enumerate(words):
            self._arcs.append((states[index], states[index + 1], 1.0 if index else 0.1, word))
