"""Made-up touches on a skin, and what a teacher calls them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from bodyrep.settings import VirtualSkinSettings
from bodyrep.touch.layout import SkinLayout, Taxel

# In metres.
DISC_RADII = (0.007, 0.015)
AIM = 0.0015
PITCH = 0.006  # between made-up positions

UNEVEN = 3.0  # Realistic touch favours some parts, by up to this factor either way.
BLOCK_WIDTH, BLOCKS_IN_A_ROW = 4, 6


@dataclass(frozen=True)
class Touches:
    taxels: sparse.csr_array
    """(touches, taxels), 1 where pressed."""
    parts: np.ndarray
    """The true names."""

    def __getitem__(self, which: np.ndarray) -> "Touches":
        return Touches(self.taxels[which], self.parts[which])


def misspoken(parts: np.ndarray, names: Sequence[str], noise: float, rng: np.random.Generator) -> np.ndarray:
    """As in the authors' code, a noisy word is drawn again from all names, and so may still be right."""
    return np.where(rng.random(len(parts)) < noise, rng.choice(names, len(parts)), parts)


class VirtualSkin:
    """A taxel without a part is called after its patch."""

    def __init__(self, taxels: Sequence[Taxel], settings: VirtualSkinSettings) -> None:
        self.layout = layout = SkinLayout(taxels)
        self.parts = np.array([taxel.part or taxel.patch.replace("_", " ") for taxel in taxels])
        self.names: list[str] = list(dict.fromkeys(self.parts.tolist()))
        self._settings, self._rng = settings, np.random.default_rng([settings.seed, 3])
        # The paper's choice: one of the patches, and then one of its modules.
        sizes = np.bincount(layout.modules)[layout.modules]
        self.shares = 1 / (sizes * np.bincount(layout.patches, 1 / sizes)[layout.patches])
        self._alive = np.ones(len(layout), bool)
        if settings.realistic:
            favour = UNEVEN ** self._rng.uniform(-1, 1, len(self.names))
            self.shares = self.shares * favour[np.unique(self.parts, return_inverse=True)[1]]
            self._alive = self._rng.random(len(layout)) >= settings.dead
        self.shares /= self.shares.sum()
        self._modules = sparse.csr_array((np.ones(len(layout), bool), (layout.modules, np.arange(len(layout)))))
        self._places = KDTree(_places(layout, self.parts))

    def touch(self, count: int) -> Touches:
        """A realistic touch that only dead taxels could feel is left out."""
        aims = self._rng.choice(len(self.shares), count, p=self.shares)
        if not self._settings.realistic:
            return Touches(self._modules[self.layout.modules[aims]], self.parts[aims])
        centres = self._places.data[aims] + self._rng.normal(0, AIM, (count, 3))
        discs = self._places.query_ball_point(centres, self._rng.uniform(*DISC_RADII, count))
        rows, columns = np.repeat(np.arange(count), list(map(len, discs))), np.concatenate(discs).astype(int)
        felt = self._alive[columns] & (self._rng.random(len(rows)) >= self._settings.dropout)
        rows, columns = rows[felt], columns[felt]
        noticed = np.unique(rows)
        strays = np.repeat(noticed, self._rng.poisson(self._settings.strays, len(noticed)))
        patches = self.layout.patches
        order, sizes = np.argsort(patches, kind="stable"), np.bincount(patches)
        first = (np.cumsum(sizes) - sizes)[patches[aims[strays]]]
        stray_columns = order[first + self._rng.integers(sizes[patches[aims[strays]]])]
        rows, columns = np.append(rows, strays), np.append(columns, stray_columns)
        pressed = sparse.csr_array((self._alive[columns], (rows, columns)), (count, len(self.layout)))
        pressed.eliminate_zeros()
        return Touches(pressed, self.parts[aims])[noticed]

    def words(self, parts: np.ndarray) -> np.ndarray:
        return misspoken(parts, self.names, self._settings.noise, self._rng)


def _places(layout: SkinLayout, parts: np.ndarray) -> np.ndarray:
    """Patches lie far apart. Modules without positions are blocks of taxels, which abut those of the same part."""
    places, unplaced = layout.positions.copy(), np.isnan(layout.positions).any(axis=1)
    for depth, part in enumerate(np.unique(parts[unplaced]), 10):
        columns = np.flatnonzero(unplaced & (parts == part))
        _, blocks, sizes = np.unique(layout.modules[columns], return_inverse=True, return_counts=True)
        within = np.empty(len(columns), int)
        within[np.argsort(blocks, kind="stable")] = np.concatenate([np.arange(size) for size in sizes])
        width = min(sizes.max(), BLOCK_WIDTH)
        across = blocks % BLOCKS_IN_A_ROW * width + within % width
        down = blocks // BLOCKS_IN_A_ROW * np.ceil(sizes.max() / width) + within // width
        places[columns] = np.column_stack([PITCH * across, PITCH * down, np.full(len(columns), depth)])
    return places + 100 * layout.patches[:, None]
