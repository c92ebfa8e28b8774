"""Which taxels belong together, before any word: those pressed together, or near in a homunculus or a layout."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from bodyrep.touch.homunculus import unit_rows
from bodyrep.touch.layout import SkinLayout

FEWEST_ATOMS, TAXELS_IN_AN_ATOM = 160, 12
SAME_PATCH, SAME_MODULE = 0.1, 0.5
NEAR = 0.02  # [m]
IN_ORDER, ORDER_REACH = 0.5, 80  # The affinity of taxels that are numbered alike, and over how many numbers.
LAST_RESORT = 1e-9


def pooling(groups: np.ndarray) -> sparse.csr_array:
    """(groups, members): takes the mean over each group."""
    return sparse.csr_array((1 / np.bincount(groups)[groups], (groups, np.arange(len(groups)))))


class Affinity:
    """Taxels that nothing is known of are left out. The rest are pooled into a few hundred atoms."""

    def __init__(self, together: sparse.csr_array, homunculus: np.ndarray | None, layout: SkinLayout | None) -> None:
        """`together` counts the touches that pressed each pair of taxels."""
        touches = together.diagonal()
        known = (touches > 0) | (layout is not None)
        if homunculus is not None:
            known |= homunculus.any(axis=0)
        self.taxels = np.flatnonzero(known)
        pairs, lengths = together[self.taxels][:, self.taxels].tocoo(), np.sqrt(touches[self.taxels])
        cosines = pairs.data / (lengths[pairs.row] * lengths[pairs.col])
        self._together = sparse.csr_array((cosines, (pairs.row, pairs.col)), pairs.shape)
        self._tuning = None if homunculus is None else unit_rows(homunculus.T[self.taxels].clip(0))
        self._layout = layout
        self.atoms = self._pooled()
        """For each of `taxels`."""

    def between_atoms(self) -> list[np.ndarray]:
        """Two guesses, each in [0, 1]. The second takes taxels with near numbers for neighbours, as they mostly are."""
        pool = pooling(self.atoms)
        sources = [(pool @ self._together @ pool.T).toarray()]
        if self._tuning is not None:
            tuning = pool @ self._tuning
            sources.append(tuning @ tuning.T)
        joined = True
        if self._layout is not None:
            patches, modules = (pool @ (pooling(each) > 0).T for each in (self._layout.patches, self._layout.modules))
            same_patch, same_module = ((each @ each.T).toarray() for each in (patches, modules))
            places = pool @ self._layout.positions
            sources.append(_by_layout(same_patch, same_module, cdist(places, places)))
            joined = same_patch > 0
        plain, numbers = np.mean(sources, axis=0), pool @ self.taxels
        in_order = IN_ORDER * np.exp(-np.abs(numbers[:, None] - numbers) / ORDER_REACH) * joined
        return [plain, plain + in_order * (1 - plain)]

    def _links(self) -> sparse.csr_array:
        """Enough of the taxels' affinities to pool them by. All would take memory with the square of the skin."""
        count = len(self.taxels)
        chains = [(np.arange(count), np.full(count - 1, LAST_RESORT))]
        if self._tuning is not None:
            order = np.argsort(self._tuning.argmax(axis=1), kind="stable")
            chains.append((order, (self._tuning[order[:-1]] * self._tuning[order[1:]]).sum(axis=1) ** 8))
        if (layout := self._layout) is not None:
            order = np.lexsort([layout.modules, layout.patches])
            same_patch, same_module = (np.diff(each[order]) == 0 for each in (layout.patches, layout.modules))
            apart = np.linalg.norm(np.diff(layout.positions[order], axis=0), axis=1)
            chains.append((order, _by_layout(same_patch, same_module, apart) ** 2))
        links = self._together
        for order, strengths in chains:
            ends = np.append(order[:-1], order[1:]), np.append(order[1:], order[:-1])
            links = links + sparse.csr_array((np.tile(strengths, 2), ends), links.shape)
        return links

    def _pooled(self) -> np.ndarray:
        """Each round joins groups to their closest neighbours, the closest pairs first."""
        atoms, links = np.arange(len(self.taxels)), self._links()
        wanted = max(FEWEST_ATOMS, len(atoms) // TAXELS_IN_AN_ATOM)
        while (count := atoms.max() + 1) > wanted:
            pool = pooling(atoms)
            pairs = (pool @ links @ pool.T).tocoo()
            strengths = np.where(pairs.row == pairs.col, -1, pairs.data)
            best = np.maximum.reduceat(strengths, np.searchsorted(pairs.row, np.arange(count)))
            closest, chosen = np.empty(count, int), strengths == best[pairs.row]
            closest[pairs.row[chosen]] = pairs.col[chosen]
            joining = np.argsort(-best, kind="stable")[: count - int(0.9 * wanted)]
            joins = sparse.csr_array((np.ones(len(joining)), (joining, closest[joining])), (count, count))
            atoms = connected_components(joins, directed=False)[1][atoms]
        return atoms


def _by_layout(same_patch: np.ndarray, same_module: np.ndarray, apart: np.ndarray) -> np.ndarray:
    """`apart` is NaN where a position is not known."""
    near = np.fmax(np.exp(-0.5 * np.square(apart / NEAR)), SAME_MODULE * same_module)
    return same_patch * (SAME_PATCH + (1 - SAME_PATCH) * near)
