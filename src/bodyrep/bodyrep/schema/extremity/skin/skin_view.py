"""What was learned of the skin's patches from one place of the camera."""

from collections import deque

import numpy as np

from bodyrep.posture.joints import JointSpace
from bodyrep.schema.extremity.seeing.gaze import Gaze
from bodyrep.schema.extremity.seeing.silhouette import Look
from bodyrep.schema.extremity.skin.limbs import Limbs
from bodyrep.schema.extremity.skin.patch_map import PatchMap
from bodyrep.schema.extremity.skin.pokes import Poke, PokeSpotter
from bodyrep.schema.learner import Arrays, nested, within

WAITING_POKES = 20


class SkinView:
    def __init__(self, space: JointSpace, gaze: Gaze) -> None:
        self.patches: dict[str, PatchMap] = {}
        self._space, self._limbs = space, Limbs(gaze)
        self.spotter = PokeSpotter(self._limbs)
        self._pokes: deque[Poke] = deque(maxlen=WAITING_POKES)

    def take(self, stamp: float, look: Look, row: np.ndarray, touching: frozenset[str], onsets: frozenset[str]) -> None:
        self._pokes += self.spotter.take(stamp, look, row, touching, onsets)

    def confirm(self) -> None:
        """The camera is still in its place. Whoever touches the skin hides the landmarks, so pokes wait for this."""
        while self._pokes:
            poke = self._pokes.popleft()
            self.patches.setdefault(poke.patch, PatchMap(self._space)).add(poke, self._limbs)

    def start_again(self) -> None:
        self.spotter = PokeSpotter(self._limbs)
        self._pokes.clear()

    def to_arrays(self) -> Arrays:
        if not self.patches:
            return {}
        arrays = {"patches": np.array(list(self.patches)), **nested("limbs", self._limbs.to_arrays())}
        for index, patch in enumerate(self.patches.values()):
            arrays |= nested(f"patch{index}", patch.to_arrays())
        return arrays

    def restore(self, arrays: Arrays) -> "SkinView":
        if arrays:
            self._limbs.restore(within("limbs", arrays))
            for index, patch in enumerate(arrays["patches"].tolist()):
                self.patches[patch] = PatchMap.from_arrays(self._space, within(f"patch{index}", arrays))
        return self
