"""Which name each atom of the skin has, and which names include others."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from bodyrep.naming.forest.homes import Homes, Mentions
from bodyrep.naming.forest.trees import Trees

POWERS = np.array([0.75, 1.5, 3.0, 6.0])
TEMPER = 3.0  # No tree is quite right, so the likeliest must not drown the others.
ROUNDS = 3
REUSE = 0.1  # How likely a name is for a second place, against one that has none yet.
UNNAMED = 1.0  # Likewise, no name at all.

INSIDE = np.array([0.85, 0.15])  # Before any evidence: outside a name's extent, or inside.
MOSTLY = 0.65
SAID_THERE = 2.0  # [nats]
NEARLY_LOCAL = -1.5  # [nats]


@dataclass(frozen=True)
class Regions:
    beliefs: np.ndarray
    """(atoms, 1 + distinct): no name, or the most specific one."""
    distinct: np.ndarray
    """The words that stand for their synonyms."""
    implies: np.ndarray
    """(words, words): whether the first's skin is also the second's."""

    @property
    def coverage(self) -> np.ndarray:
        """(atoms, words)"""
        return self.beliefs[:, 1:] @ self.implies[self.distinct]


class Surveyor:
    def __init__(self, trees: Trees, doubts: np.ndarray) -> None:
        """`doubts` count against each tree, in nats."""
        self._trees, self._doubts = trees, doubts

    def survey(self, heard: Mentions, homes: Homes) -> Regions:
        """Of synonyms, the one that comes first in `heard` stands for the rest."""
        evidence = heard.evidence(homes.mentions, homes.touches)
        implies = self._inclusions(heard, homes, evidence)
        distinct = np.unique((implies & implies.T).argmax(axis=1))
        claimed, powers = np.zeros((len(self._trees.tree), len(distinct)), np.float32), None
        for _ in range(ROUNDS):
            states = np.pad(evidence @ implies[distinct].T, ((0, 0), (1, 0)))[:, None]
            prior = np.pad(1 - (1 - REUSE) * claimed, ((0, 0), (1, 0)), constant_values=UNNAMED)[:, None]
            prior /= prior.sum(axis=2, keepdims=True)
            if powers is None:
                likelihoods, _ = self._trees.infer(states, np.tile(POWERS, (self._trees.count, 1)), prior, False)
                powers = POWERS[likelihoods.argmax(axis=1), None]
            regions = Regions(self._beliefs(states, powers, prior)[:, 0], distinct, implies)
            evidence = heard.evidence_given(regions.coverage)
            claimed = self._trees.highest_outside(regions.beliefs[:, 1:].astype(np.float32))
        return regions

    def _beliefs(self, states: np.ndarray, powers: np.ndarray, prior: np.ndarray) -> np.ndarray:
        likelihoods, beliefs = self._trees.infer(states, powers, prior)
        return np.einsum("tb,tabs->abs", softmax((likelihoods - self._doubts[:, None]) / TEMPER, axis=0), beliefs)

    def _inclusions(self, heard: Mentions, homes: Homes, evidence: np.ndarray) -> np.ndarray:
        """Finds each word's extent by itself, with no rivals, and then which extents hold others."""
        implies, local = np.eye(len(homes.surprise), dtype=bool), np.flatnonzero(homes.surprise > NEARLY_LOCAL)
        if len(local) < 2:
            return implies
        states = np.stack([np.zeros_like(evidence[:, local]), evidence[:, local]], axis=2)
        powers = np.full((self._trees.count, 1), POWERS[1])
        extents = self._beliefs(states, powers, INSIDE[None, None])[..., 1]
        sure = (extents > 0.5) * extents
        weights = sure * heard.touches[:, None]
        overlap = weights.T @ extents / (weights.sum(axis=0)[:, None] + 1e-9)
        implies[np.ix_(local, local)] |= (overlap > MOSTLY) & (sure.T @ evidence[:, local] > SAID_THERE)
        while ((farther := implies @ implies) != implies).any():
            implies = farther
        return implies
