"""What `WordMapper` asks of a learner."""

from abc import ABC, abstractmethod

import numpy as np
from scipy import sparse

from bodyrep.naming.samples import Samples
from bodyrep.naming.words import Phrase


class Atlas(ABC):
    """The names of the skin, as they stand at one moment."""

    names: list[Phrase]
    """Those that a touch can be given. Of synonyms, only one."""

    @abstractmethod
    def probabilities(self, pressed: sparse.csr_array) -> np.ndarray:
        """(samples, 1 + names), with "no name is known" first."""

    @abstractmethod
    def coverage(self, phrase: Phrase) -> np.ndarray:
        """For each taxel, the probability that the name covers it."""

    def synonyms(self) -> list[list[Phrase]]:
        return []


class WordLearner(ABC):
    @abstractmethod
    def add(self, samples: Samples) -> None:
        """Take all of them or, raising `BodyrepError`, none."""

    @abstractmethod
    def atlas(self) -> Atlas | None:
        """None if nothing that was said is a name."""


def spread(pressed: sparse.csr_array) -> sparse.csr_array:
    """Each touch is one vote, shared among its taxels."""
    counts = np.diff(pressed.indptr)
    shares = np.repeat(1 / np.maximum(counts, 1), counts)
    return sparse.csr_array((shares, pressed.indices, pressed.indptr), pressed.shape)


def fading(count: int, forgetting: float) -> np.ndarray:
    """The weights of `count` words, the oldest first."""
    return (1 - forgetting) ** np.arange(count)[::-1]
