"""The posture stage: a self-organising map that keeps learning from the postures that it meets."""

import math
from dataclasses import dataclass

import numpy as np

from bodyrep import som
from bodyrep.errors import JointError
from bodyrep.posture.joints import MAX_JOINTS, MOVED, Joints, JointSpace, distances, vector
from bodyrep.settings import PostureSettings

CAPACITY = 3000
FIRST_TRAINING = 4
GROWTH = 1.2  # Retrain once the postures met have grown by this factor,
MAX_INTERVAL = 500  # or by this many.


@dataclass(frozen=True)
class Codebook:
    version: int
    names: tuple[str, ...]
    prototypes: np.ndarray
    """(units, joints): a square map, row by row."""

    def __post_init__(self) -> None:
        shape = self.prototypes.shape
        if not (self.names and shape == (self.side**2, len(self.names)) and 2 <= self.side <= 32):
            raise JointError(f"Prototypes of shape {shape} are no square map of {len(self.names)} joints.")
        if not np.isfinite(self.prototypes).all():
            raise JointError("A codebook's prototypes must be finite.")

    @property
    def side(self) -> int:
        return math.isqrt(len(self.prototypes))

    def winner(self, joints: Joints) -> int:
        return int(som.nearest(vector(joints, self.names), self.prototypes))

    def winners(self, space: JointSpace, rows: np.ndarray) -> np.ndarray:
        return som.nearest(space.select(rows, self.names), self.prototypes)


class PostureMap:
    """Trains the map on an even sample of all that it has met."""

    def __init__(self, settings: PostureSettings) -> None:
        self.codebook: Codebook | None = None
        self._side = settings.map_side
        self._space = JointSpace()
        self._rng = np.random.default_rng(settings.seed)
        self._sample = np.empty((CAPACITY, MAX_JOINTS))
        self._latest: np.ndarray | None = None
        self._met = 0
        self._next_training = FIRST_TRAINING

    def learn(self, joints: Joints) -> None:
        row = self._space.record(joints)
        if self._latest is not None and distances(self._latest, row) < MOVED:
            return  # A resting arm must not fill the map with one posture.
        self._latest = row
        slot = self._met if self._met < CAPACITY else self._rng.integers(self._met + 1)
        if slot < CAPACITY:
            self._sample[slot] = row
        self._met += 1
        names = self._space.moving
        if names and (self._met >= self._next_training or (self.codebook and self.codebook.names != names)):
            prototypes = som.train(self._space.select(self._sample[: self._met], names), (self._side,) * 2)
            self.codebook = Codebook(self.codebook.version + 1 if self.codebook else 1, names, prototypes)
            self._next_training = min(math.ceil(self._met * GROWTH), self._met + MAX_INTERVAL)
