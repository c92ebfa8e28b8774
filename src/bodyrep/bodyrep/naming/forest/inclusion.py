"""Which names hold others, as "hand" does "thumb". Two that hold each other are synonyms."""

import numpy as np

from bodyrep.naming.forest.homes import Mentions

# In nats.
CLEAR = 4.0
SAID_THERE = 0.5
ESCAPE = 2.0  # With so much evidence beyond another's extent,
ESCAPING_SHARE = 0.2  # and this share of all its evidence, a name is no part of it.

SLIP = 0.12  # A word that is said so much more seldom than another in the same place is chance.


def inclusions(heard: Mentions, extents: np.ndarray) -> np.ndarray:
    """(words, words): whether the first's skin is also the second's. `extents` is (atoms, words), in [0, 1]."""
    evidence, inside = heard.evidence_given(extents), extents > 0.5
    own = (inside * evidence).T
    totals, counts = own.sum(axis=1, keepdims=True), inside.T @ heard.counts
    escapes = own @ ~inside > np.maximum(ESCAPE, ESCAPING_SHARE * totals)
    clear = (totals > CLEAR) & (counts.diagonal() > SLIP * counts.max(axis=1))[:, None]
    implies = np.eye(len(totals), dtype=bool) | (clear & clear.T & ~escapes & (inside.T @ evidence > SAID_THERE))
    while ((farther := implies @ implies) != implies).any():
        implies = farther
    return implies
