"""Which name each atom of the skin has."""

import dataclasses
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from bodyrep.naming.forest.homes import Homes, Mentions
from bodyrep.naming.forest.inclusion import inclusions
from bodyrep.naming.forest.matching import free_names
from bodyrep.naming.forest.trees import Trees

# How readily a node takes a name of its own: a power of its remoteness, and the leak below which it probably does.
# Each tree goes by the pair that explains the words best.
BORDERS = ((1, 0.05), (2.5, 0.05), (8, 0.02), (8, 0.15))
SHARPNESS = 3
LEAST_CHANGE = 0.003
LIKELY_BORDER = 0.4

TEMPER = 10.0  # No tree is quite right, so the likeliest must not drown the others.
ROUNDS = 2
NAMELESS = 0.05  # How likely no name is, against any one name;
UNSPOKEN = 3.0  # and so much more where nothing has been said.
LEFT_OUT = 6  # words that were due
INSIDE = np.array([0.85, 0.15])  # Before any evidence: outside a name's extent, or inside.
NEARLY_LOCAL = -1.5  # [nats]


@dataclass(frozen=True)
class Regions:
    distinct: np.ndarray
    """The words that stand for their synonyms."""
    implies: np.ndarray
    """(words, words): whether the first's skin is also the second's."""
    umbrellas: np.ndarray
    """(atoms, words): the extents of the words that hold others; 0 for the rest."""
    beliefs: np.ndarray
    """(atoms, 1 + distinct): no name, or the most specific one."""

    def coverage(self, words: np.ndarray) -> np.ndarray:
        """For each atom, the probability that any of `words` covers it."""
        implied = self.beliefs[:, 1:] @ self.implies[self.distinct][:, words].any(axis=1)
        umbrella = self.umbrellas[:, words].max(axis=1, initial=0)
        elsewhere = np.append(False, 2 * umbrella @ self.beliefs[:, 1:] < self.beliefs[:, 1:].sum(axis=0))
        return np.maximum(implied, umbrella * (self.beliefs @ ~elsewhere))

    @property
    def homes(self) -> np.ndarray:
        return np.maximum(self.beliefs[:, 1:] @ self.implies[self.distinct], self.umbrellas)

    def states(self, evidence: np.ndarray) -> np.ndarray:
        """Each state's log likelihood. An umbrella word is no rival to a name that may lie under it."""
        implied, is_umbrella = self.implies[self.distinct], self.umbrellas.any(axis=0)
        unplaced = ~(implied & is_umbrella).any(axis=1)
        allowance = (self.umbrellas * evidence).sum(axis=1, keepdims=True) * unplaced
        return np.pad(evidence @ implied.T + allowance, ((0, 0), (1, 0)))[:, None]


class Surveyor:
    def __init__(self, trees: Trees, leaks: np.ndarray, doubts: np.ndarray) -> None:
        """`doubts` count against each tree, in nats."""
        self._trees, self._doubts = trees, doubts
        shapes = [np.maximum(trees.remoteness**power, 1 / (1 + (leaks / leak) ** SHARPNESS)) for power, leak in BORDERS]
        self._changes = np.minimum(LEAST_CHANGE + np.column_stack(shapes), 1)

    def survey(self, heard: Mentions, homes: Homes, felt: np.ndarray) -> Regions:
        """Of synonyms, the one that comes first in `heard` stands for the rest. `felt` counts each atom's touches."""
        trees, evidence = self._trees, heard.evidence(homes.mentions, homes.touches)
        regions = self._related(heard, evidence, np.flatnonzero(homes.surprise > NEARLY_LOCAL))
        spoken = trees.inside(heard.touches[:, None])
        unnamed = NAMELESS + UNSPOKEN * np.exp(-spoken)
        # Skin that is often touched and never spoken of has been left out, and does not share its neighbours' name.
        due = trees.inside(felt[:, None]) * heard.touches.sum() / felt.sum()
        changes = np.maximum(self._changes, -np.expm1(-np.square(due / LEFT_OUT)) * (spoken < due / 50))
        prior = _prior(unnamed, np.ones((len(unnamed), len(regions.distinct))))
        likelihoods, _ = trees.infer(regions.states(evidence), changes, prior, beliefs=False)
        change = np.take_along_axis(changes, likelihoods.argmax(axis=1)[trees.tree, None], axis=1)
        for _ in range(ROUNDS):
            regions = dataclasses.replace(regions, beliefs=self._beliefs(regions.states(evidence), change, prior)[:, 0])
            evidence = heard.evidence_given(regions.homes)
        pieces = trees.pieces(change[:, 0] > LIKELY_BORDER)[(likelihoods.max(axis=1) - self._doubts).argmax()]
        weights = heard.touches[:, None] + 1e-6
        free = trees.inside(weights * free_names(regions.beliefs, pieces, weights)) / trees.inside(weights)
        beliefs = self._beliefs(regions.states(evidence), change, _prior(unnamed, free))[:, 0]
        return dataclasses.replace(regions, beliefs=beliefs)

    def _beliefs(self, states: np.ndarray, change: np.ndarray, prior: np.ndarray) -> np.ndarray:
        likelihoods, beliefs = self._trees.infer(states, change, prior)
        return np.einsum("tb,tabs->abs", softmax((likelihoods - self._doubts[:, None]) / TEMPER, axis=0), beliefs)

    def _related(self, heard: Mentions, evidence: np.ndarray, local: np.ndarray) -> Regions:
        """Finds the extent of each `local` word by itself, with no rivals, and how these lie to each other."""
        implies, extents = np.eye(evidence.shape[1], dtype=bool), np.zeros_like(evidence)
        if len(local) > 1:
            for _ in range(ROUNDS):
                states = np.stack([np.zeros_like(extents[:, local]), evidence[:, local]], axis=2)
                extents[:, local] = self._beliefs(states, self._changes[:, 1:2], INSIDE[None, None])[..., 1]
                evidence = heard.evidence_given(extents)
            under = self._trees.inside(heard.counts[:, local])
            implies[np.ix_(local, local)] = inclusions(heard[local], extents[:, local], under)
        distinct = np.unique((implies & implies.T).argmax(axis=1))
        return Regions(distinct, implies, extents * (implies & ~implies.T).any(axis=0), np.empty(0))


def _prior(unnamed: np.ndarray, free: np.ndarray) -> np.ndarray:
    weights = np.hstack([unnamed, free])
    return (weights / weights.sum(axis=1, keepdims=True))[:, None]
