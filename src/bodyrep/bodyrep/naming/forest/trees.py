"""Several plausible ways to divide the skin, as binary trees over its atoms, and exact inference on all at once.

A node keeps its parent's state or draws a new one.
"""

import itertools
from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage

JITTER = 0.2  # of log affinity
UNRELATED = 1e-5


class Trees:
    """Nodes are numbered through all trees: first each tree's leaves, then the merges, the lowest level first."""

    def __init__(self, merges: Sequence[np.ndarray]) -> None:
        """`merges` holds each tree as SciPy's linkage matrix."""
        self.count, self.atoms = len(merges), len(merges[0]) + 1
        leaves, inner = self.count * self.atoms, self.atoms - 1
        stacked, tree = np.concatenate(merges), np.repeat(np.arange(self.count), inner)
        depths = np.concatenate([_depths(each) for each in merges])
        by_depth = np.argsort(depths, kind="stable")
        numbers = np.hstack(
            [np.arange(leaves).reshape(self.count, -1), leaves + np.argsort(by_depth).reshape(self.count, -1)]
        )
        self._roots = numbers[:, -1]
        self._children = numbers[tree[:, None], stacked[:, :2].astype(int)][by_depth].T
        bounds = np.searchsorted(depths[by_depth], np.arange(1, depths.max(initial=0) + 2)).tolist()
        self._levels = [
            (slice(leaves + start, leaves + end), np.ascontiguousarray(self._children[:, start:end]))
            for start, end in itertools.pairwise(bounds)
        ]
        self.tree = np.append(np.repeat(np.arange(self.count), self.atoms), tree[by_depth])
        """Each node's."""
        self.remoteness = np.ones(len(self.tree))
        """For each node, from 0 if it is like its sibling to 1 if they are unrelated."""
        self.remoteness[self._children] = np.log(np.maximum(1 - stacked[by_depth, 2], UNRELATED)) / np.log(UNRELATED)

        # In this order of a tree's leaves, those under any node are side by side.
        self._order = np.array([leaves_list(each) if inner else [0] for each in merges])
        self._first = np.append(np.argsort(self._order, axis=1), np.zeros(len(tree), int))
        for parents, children in self._levels:
            self._first[parents] = self._first[children].min(axis=0)
        self._end = self._first + np.append(np.ones(leaves), stacked[by_depth, 3]).astype(int)

    def inside(self, values: np.ndarray) -> np.ndarray:
        """For each node, the sum of (atoms, n) `values` over the atoms under it."""
        sums = np.pad(values[self._order].cumsum(axis=1), ((0, 0), (1, 0), (0, 0)))
        return sums[self.tree, self._end] - sums[self.tree, self._first]

    def leaks(self, ties: np.ndarray) -> np.ndarray:
        """For each node, the share of its atoms' ties that lead out of it. `ties` is (trees, atoms, atoms)."""
        ordered = np.array([each[order][:, order] for each, order in zip(ties, self._order, strict=True)])
        sums = np.pad(ordered.cumsum(axis=1).cumsum(axis=2), ((0, 0), (1, 0), (1, 0)))
        tree, first, end = self.tree, self._first, self._end
        within = sums[tree, end, end] + sums[tree, first, first] - 2 * sums[tree, first, end]
        return np.clip(1 - within / np.maximum(sums[tree, end, -1] - sums[tree, first, -1], 1e-9), 0, 1)

    def best_division(self, scores: np.ndarray) -> np.ndarray:
        """The highest sum of (nodes, n) `scores` over nodes that together cover a tree."""
        best = scores.copy()
        for parents, children in self._levels:
            best[parents] = np.maximum(best[parents], best[children].sum(axis=0))
        return best[self._roots].max(axis=0)

    def pieces(self, cut: np.ndarray) -> np.ndarray:
        """(trees, atoms): for each leaf, the nearest node above it that is `cut` from its parent."""
        heads = np.arange(len(self.tree))
        for parents, children in reversed(self._levels):
            heads[children] = np.where(cut[children], children, heads[parents])
        return heads[: self.count * self.atoms].reshape(self.count, -1)

    def infer(
        self, evidence: np.ndarray, change: np.ndarray, prior: np.ndarray, beliefs: bool = True
    ) -> tuple[np.ndarray, np.ndarray]:
        """Solve a batch of problems by sum-product.

        `evidence` holds log likelihoods, (atoms, batch, states). `change`, (nodes, batch), is the chance of a new
        state, and `prior` of which it is: (nodes, batch, states). Batch axes may broadcast.
        Returns each tree's log likelihood, (trees, batch), and, if asked, its beliefs, (trees, atoms, batch, states).
        """
        change = change.astype(np.float32)[..., None]
        keep, drawn = 1 - change, change * prior.astype(np.float32)
        peaks = evidence.max(axis=2, keepdims=True)
        shape = np.broadcast_shapes(drawn.shape, (1, *evidence.shape[1:]))
        up, sent = np.empty((2, *shape), np.float32)
        leaves, scales = self.count * self.atoms, np.ones(shape[:2], np.float32)
        up[:leaves] = np.tile(np.exp(evidence - peaks).astype(np.float32) + 1e-20, (self.count, 1, 1))
        ones = np.ones(shape[2], np.float32)
        for parents, children in self._levels:
            below = up[children]
            sent[children] = messages = keep[children] * below + ((drawn[children] * below) @ ones)[..., None]
            both = messages[0] * messages[1]
            scales[parents] = total = both @ ones
            up[parents] = both / total[..., None]
        scales[self._roots] *= (up[self._roots] * drawn[self._roots]).sum(axis=2)
        by_tree = self.tree == np.arange(self.count)[:, None]
        likelihoods = by_tree @ np.log(scales, dtype=float) + peaks.sum(axis=(0, 2))
        if not beliefs:
            return likelihoods, np.empty(0)
        down = np.empty_like(up)
        down[self._roots] = drawn[self._roots]
        for parents, children in reversed(self._levels):
            outside = down[parents] * sent[children[::-1]]
            down[children] = outside * (keep[children] / (outside @ ones)[..., None]) + drawn[children]
        joint = (down[:leaves] * up[:leaves]).reshape(self.count, self.atoms, *shape[1:])
        return likelihoods, joint / (joint @ ones)[..., None]


def grow(affinity: np.ndarray, count: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Average linkage, on an affinity that is shaken anew for each tree."""
    if len(affinity) == 1:
        return [np.empty((0, 4))] * count
    pairs = affinity[np.triu_indices(len(affinity), 1)] + UNRELATED / 10
    shaken = pairs * np.exp(JITTER * rng.standard_normal((count, len(pairs)), np.float32))
    return [linkage(1 - each, "average") for each in shaken / np.maximum(1, shaken)]


def _depths(merges: np.ndarray) -> np.ndarray:
    depths = [0] * (len(merges) + 1)
    for left, right in merges[:, :2].astype(int).tolist():
        depths.append(1 + max(depths[left], depths[right]))
    return np.array(depths[len(merges) + 1 :], int)
