"""Which names hold others, as "hand" does "thumb". Two that hold each other are synonyms."""

import numpy as np

from bodyrep.naming.forest.homes import Mentions

# In nats.
CLEAR = 4.0
SAID_THERE = 0.5
ESCAPE = 2.0  # With so much evidence beyond another's extent,
ESCAPING_SHARE = 0.2  # and this share of all its evidence, a name is no part of it.

SLIP = 0.12  # A word that is said so much more seldom than another in the same place is chance.


def inclusions(heard: Mentions, extents: np.ndarray, under: np.ndarray) -> np.ndarray:
    """(words, words): whether the first's skin is also the second's. `extents` is (atoms, words), in [0, 1].

    `under` counts each word's mentions under each node of the trees.
    """
    evidence, inside = heard.evidence_given(extents), extents > 0.5
    own = (inside * evidence).T
    totals, counts = own.sum(axis=1, keepdims=True), inside.T @ heard.counts
    escapes = own @ ~inside > np.maximum(ESCAPE, ESCAPING_SHARE * totals)
    clear = (totals > CLEAR) & (counts.diagonal() > SLIP * counts.max(axis=1))[:, None]
    implies = np.eye(len(totals), dtype=bool) | (clear & clear.T & ~escapes & (inside.T @ evidence > SAID_THERE))
    for one, other in np.argwhere(implies & ~np.eye(len(implies), dtype=bool)):
        implies[one, other] = not _apart(under[:, one], under[:, other])
    while ((farther := implies @ implies) != implies).any():
        implies = farther
    return implies


def _apart(one: np.ndarray, other: np.ndarray) -> bool:
    """After a few touches, extents spread over a whole patch. Then only the mentions show that two words never meet."""
    one_alone = (one > (1 - ESCAPING_SHARE) * one.max()) & (other < 0.5)
    return bool((one_alone | ((other > other.max() - 0.5) & (one < 0.5))).any())
