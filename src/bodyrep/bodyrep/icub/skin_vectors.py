"""Touch from a patch's own port, which carries one value for each slot."""

from collections.abc import Collection

import numpy as np

from bodyrep.errors import SkinError
from bodyrep.icub.body import SKIN_PARTS
from bodyrep.touch.contact import Contact

HOLDING = 0.6  # of the threshold, for a taxel that is already pressed
CALIBRATION = 50  # samples, a second's worth
DRIFT = 0.004  # How far the baseline follows with each sample: at rest,
RECOVERY = 0.2  # and when a taxel reads above it, as after a touch during calibration.
STUCK = 3000  # samples. After a minute, a pressed taxel is taken to have a new rest.


class CompensatedSkin:
    """Values rise from 0, and may be binarised to 0 or 100."""

    def __init__(self, patch: str, threshold: float, masked: Collection[int] = ()) -> None:
        part = SKIN_PARTS[patch]
        self._patch, self._threshold = patch, threshold
        self._live = ~(part.thermal_pads | np.isin(np.arange(part.slots), list(masked)))
        self._pressed = np.zeros(part.slots, bool)

    def read(self, stamp: float, values: np.ndarray) -> list[Contact]:
        """A contact for each sample while the patch is pressed, and then one release."""
        if len(values) != len(self._live):
            raise SkinError(f"It has {len(values)} values, and the skin of {self._patch} has {len(self._live)}.")
        if not (values.min() >= 0 and values.max() <= 255):
            raise SkinError(f"Its values are from {values.min():g} to {values.max():g}, not from 0 to 255.")
        pressures, thresholds = self._pressures(values)
        before = self._pressed
        self._pressed = self._live & (pressures > np.where(before, HOLDING * thresholds, thresholds))
        taxels = np.flatnonzero(self._pressed)
        if len(taxels) or before.any():
            return [Contact(stamp, self._patch, tuple(taxels.tolist()), tuple(pressures[taxels].tolist()))]
        return []

    def _pressures(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray | float]:
        return values, self._threshold


class RawSkin(CompensatedSkin):
    """Values fall under pressure, from a rest that drifts. A slot that reads 0 is unused, or its board is dead."""

    def __init__(self, patch: str, threshold: float, masked: Collection[int] = ()) -> None:
        super().__init__(patch, threshold, masked)
        self._first: list[np.ndarray] = []
        self._rest, self._thresholds, self._held = np.zeros((3, len(self._live)))

    def _pressures(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray | float]:
        if len(self._first) < CALIBRATION:
            self._first.append(values.copy())
            if len(self._first) == CALIBRATION:
                self._rest = np.median(self._first, axis=0)
                noise = 3 * np.median(np.abs(self._first - self._rest), axis=0)  # About its 95th percentile.
                self._thresholds = self._threshold + np.maximum(noise, 1)
            return np.zeros(len(values)), self._threshold
        pressures = (self._rest - values) * (values > 0)
        self._held = (self._held + 1) * self._pressed
        following = np.where(self._pressed, self._held > STUCK, DRIFT)
        self._rest -= pressures * np.where(pressures < -self._thresholds, RECOVERY, following)
        return pressures, self._thresholds
