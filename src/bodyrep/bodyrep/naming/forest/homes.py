"""Whether a word is heard in one place more than elsewhere, and how often in its place and out of it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import kl_div, xlogy

from bodyrep.naming.forest.trees import Trees

BEYOND_CHANCE, FOR_A_PIECE = 2.0, 1.2  # [nats]

# Before any evidence: the rates, and how many touches that belief is worth.
AT_HOME, AT_HOME_WORTH = 0.8, 2
ASTRAY, ASTRAY_WORTH = 0.03, 15
UNUSUAL = 2.0  # [nats]
SELDOMEST = 0.35  # of the usual rate at home. A word that is said there less often is no name.


@dataclass(frozen=True)
class Mentions:
    counts: np.ndarray
    """(atoms, words)"""
    touches: np.ndarray
    """For each atom, how many touches came with words."""

    def __getitem__(self, words: np.ndarray) -> "Mentions":
        return Mentions(self.counts[:, words], self.touches)

    def evidence(self, at_home: np.ndarray, touches_at_home: np.ndarray) -> np.ndarray:
        """(atoms, words): the log likelihood ratio that an atom is part of a word's home, for Poisson mentions.

        It takes how often each word was heard in what is now thought to be its home, and in how many touches.
        """
        astray, touches_astray = self.counts.sum(axis=0) - at_home, np.maximum(self.touches.sum() - touches_at_home, 0)
        low = _rates(astray, touches_astray, ASTRAY, ASTRAY_WORTH)
        high = np.maximum(_rates(at_home, touches_at_home, AT_HOME, AT_HOME_WORTH, SELDOMEST), low)
        return self.counts * np.log(high / low) - self.touches[:, None] * (high - low)

    def evidence_given(self, homes: np.ndarray) -> np.ndarray:
        """`homes` is (atoms, words), in [0, 1]."""
        return self.evidence((homes * self.counts).sum(axis=0), self.touches @ homes)


@dataclass(frozen=True)
class Homes:
    """For each word, the node of any tree in which it stands out most."""

    surprise: np.ndarray
    """By how many nats more than chance would give somewhere. Above 0, the word is local."""
    mentions: np.ndarray
    touches: np.ndarray

    @classmethod
    def scan(cls, trees: Trees, heard: Mentions) -> "Homes":
        total, totals = heard.touches.sum(), heard.counts.sum(axis=0)
        touches, counts = trees.inside(heard.touches[:, None]), trees.inside(heard.counts)
        fits, flat = _fit(counts, touches), _fit(totals, total)
        gain = fits + _fit(totals - counts, total - touches) - flat
        gain = np.where(counts * total >= totals * touches, gain, -1)
        best, words = gain.argmax(axis=0), np.arange(len(totals))
        chances = np.log1p(min(total, 2 * trees.atoms))
        # A word such as "left" has several homes, none of which stands out by itself.
        divided = trees.best_division(fits - FOR_A_PIECE - np.log1p(touches) / 2) + FOR_A_PIECE + np.log1p(total) / 2
        surprise = np.maximum(gain[best, words] - chances, divided - flat) - BEYOND_CHANCE
        return cls(surprise, counts[best, words], touches[best, 0])

    def __getitem__(self, words: np.ndarray) -> "Homes":
        return Homes(*(array[words] for array in vars(self).values()))


def _fit(hits: np.ndarray, tries: np.ndarray) -> np.ndarray:
    """The binomial log likelihood at the best rate."""
    rate = np.clip(hits / np.maximum(tries, 1e-9), 1e-9, 1 - 1e-9)
    return xlogy(hits, rate) + (tries - hits) * np.log1p(-rate)


def _rates(mentions: np.ndarray, touches: np.ndarray, guess: float, worth: float, least: float = 0) -> np.ndarray:
    """Each word has the usual rate, unless its own differs from that by more than chance."""
    usual = (mentions.sum() + guess * worth) / (touches.sum() + worth)
    expected, own = usual * touches + 1e-9, (mentions + 0.5) / (touches + 0.5 / usual)
    surprise = kl_div(np.maximum(mentions, 0), expected)
    return usual * np.maximum((own / usual) ** (1 - UNUSUAL / np.maximum(surprise, UNUSUAL)), least)
