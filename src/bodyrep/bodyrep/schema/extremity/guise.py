"""One way that the body can look, such as bare or holding a rake: its sightings, and the track through them."""

import numpy as np

from bodyrep.posture.joints import JointSpace
from bodyrep.posture.posture_map import Codebook
from bodyrep.schema.extremity.ends import POINT, STRENGTH
from bodyrep.schema.extremity.regression import Basis, Regression
from bodyrep.schema.extremity.sightings import Sightings
from bodyrep.schema.extremity.working_end import WorkingEnd
from bodyrep.schema.learner import Arrays

FOUND_WITHIN = 0.04  # [image widths]
CAPACITY = 800
FEWEST = 6
GROWTH = 0.12  # Fit again once the sightings have grown by this share,
FEWEST_NEW = 6  # and by this many.
FITS_PER_SEARCH = 4
SETTLED = 70  # With fewer sightings, every fit lets all tracks compete.


class Guise:
    def __init__(self, space: JointSpace, sightings: Sightings) -> None:
        self.sightings = sightings
        self.names: tuple[str, ...] = ()
        self.end: WorkingEnd | None = None
        self._space = space
        self._new: list[Sightings] = []
        self._fits = 0

    @property
    def due(self) -> bool:
        starting = self.end is None and len(self.sightings) < SETTLED
        return len(self._new) >= (1 if starting else max(FEWEST_NEW, GROWTH * len(self.sightings)))

    def add(self, sighting: Sightings) -> None:
        self._new.append(sighting)

    def forget_latest(self, count: int) -> None:
        self.store(None)
        self.sightings = self.sightings[: max(len(self.sightings) - count, 1)]

    def store(self, codebook: Codebook | None) -> None:
        """Past its capacity the store drops the oldest sightings of the fullest posture units."""
        self.sightings, self._new = Sightings.joined([self.sightings, *self._new]), []
        if len(self.sightings) > CAPACITY:
            units = (
                codebook.winners(self._space, self.sightings.postures) if codebook else np.zeros(len(self.sightings))
            )
            later_in_unit = np.triu(units[:, None] == units).sum(axis=1)
            self.sightings = self.sightings[np.sort(np.argsort(later_in_unit, kind="stable")[:CAPACITY])]

    def fit(self) -> None:
        names = self._space.moving
        usable = self.sightings[self.sightings.ends[:, 0, STRENGTH] > 0].of_joints(self._space, names)
        if len(usable) < FEWEST or not names:
            return
        incumbent = self.end if names == self.names else None
        self._fits += 1
        if incumbent and incumbent.predicts and len(usable) >= SETTLED and self._fits % FITS_PER_SEARCH:
            self.end = incumbent.refined(usable)
        else:
            self.end = WorkingEnd.search(usable, incumbent)
        self.names = names

    def agrees_with(self, sighting: Sightings) -> bool | None:
        """Whether an end lies where this guise expects one. None if it has no sharp expectation."""
        if self.end is None or not sighting.ends[0, 0, STRENGTH]:
            return None
        (point,), (deviation,) = self.end.locate(self._space.select(sighting.postures, self.names))
        if deviation > FOUND_WITHIN:
            return None
        return bool(np.linalg.norm(sighting.ends[0, :, POINT] - point, axis=1).min() < FOUND_WITHIN + deviation)

    def to_arrays(self) -> Arrays:
        arrays = {**vars(Sightings.joined([self.sightings, *self._new])), "stored": np.array(len(self.sightings))}
        if self.end is None:
            return arrays
        regression = self.end.regression
        fit = {"weights": regression.weights, "covariance": regression.covariance, **vars(regression.basis)}
        return {**arrays, **fit, "joints": np.array(self.names), "errors": np.array([self.end.scatter, self.end.doubt])}

    @classmethod
    def from_arrays(cls, space: JointSpace, arrays: Arrays) -> "Guise":
        sightings, stored = (
            Sightings(*(arrays[name] for name in Sightings.__dataclass_fields__)),
            int(arrays["stored"]),
        )
        guise = cls(space, sightings[:stored])
        guise._new = [sightings[index : index + 1] for index in range(stored, len(sightings))]
        if "joints" in arrays:
            basis = Basis(arrays["centres"], arrays["whitening"])
            guise.end = WorkingEnd(Regression(basis, arrays["weights"], arrays["covariance"]), *arrays["errors"])
            guise.names = tuple(arrays["joints"].tolist())
        return guise
