"""A name seldom has two places, so a rarely touched finger can be named by elimination."""

import numpy as np

from bodyrep.naming.forest.affinity import pooling

ROUNDS = 10
REUSE = 0.005  # How likely a name is for a second place, against one that has none yet.
SUBSTANTIAL = 4  # touches. A piece with fewer is more likely a scrap of a part, and claims little.


def free_names(beliefs: np.ndarray, pieces: np.ndarray, touches: np.ndarray) -> np.ndarray:
    """(atoms, names): from 1 for a name that no other piece of skin claims, down to `REUSE`.

    This is belief propagation for a matching. `beliefs` is (atoms, 1 + names), and `touches` (atoms, 1).
    """
    piece = np.unique(pieces * beliefs.shape[1] + beliefs.argmax(axis=1), return_inverse=True)[1]
    pool = pooling(piece)
    likely = pool @ (touches * beliefs) / (pool @ touches) + 1e-9
    weight = -np.expm1(-np.square(np.bincount(piece, touches[:, 0]) / SUBSTANTIAL))[:, None]
    free = np.ones_like(likely[:, 1:])
    for _ in range(ROUNDS):
        weighed = likely[:, 1:] * free
        claims = weight * likely[:, 1:] / (likely[:, :1] + weighed.sum(axis=1, keepdims=True) - weighed)
        others = claims.sum(axis=0) - claims
        free = (1 + REUSE * others) / (1 + others)
    return free[piece]
