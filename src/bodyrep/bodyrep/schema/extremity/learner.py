"""Finds the far end of the body in each frame, and fits it to the joints."""

import numpy as np

from bodyrep.posture.joints import MAX_JOINTS, Joints, JointSpace, distances, vector
from bodyrep.schema.extremity.ends import far_end
from bodyrep.schema.extremity.regression import Regression
from bodyrep.schema.extremity.silhouette import Silhouettes
from bodyrep.schema.field import RADIUS_IN_SIGMAS, Field
from bodyrep.schema.learner import Arrays, Learner, Size
from bodyrep.schema.pairing import Observation
from bodyrep.settings import SchemaSettings


class ExtremityLearner(Learner):
    def __init__(self, settings: SchemaSettings, space: JointSpace) -> None:
        super().__init__(settings, space)
        self._silhouettes = Silhouettes()
        self._occupancy: np.ndarray | float = 0.0
        self._rows, self._points, self._touching = (
            np.empty((0, MAX_JOINTS)),
            np.empty((0, 2)),
            np.empty(0, bool),
        )
        self._names: tuple[str, ...] = ()
        self._fit: Regression | None = None

    def learn(self, observation: Observation, row: np.ndarray) -> None:
        part, reduced = self.settings.working_part, observation.percept.reduced
        if len(self._rows) and distances(self._rows[-1], row) < 0.03 and part not in observation.onsets:
            return
        body = self._silhouettes.find(reduced, row)
        if body is None:
            return
        self._occupancy = 0.98 * self._occupancy + 0.02 * body
        if (end := far_end(body, self._occupancy)) is not None:
            self._rows = np.vstack([self._rows[-600:], row])
            self._points = np.vstack([self._points[-600:], (end + 0.5) / reduced.shape[1]])
            self._touching = np.append(self._touching[-600:], part in observation.touching)
        if part in observation.onsets and len(self._rows) > 5:
            self._names = self.space.moving
            self._fit = Regression.fit(self.stored(), self._points, np.where(self._touching, 1, 0.25))

    def stored(self) -> np.ndarray:
        return self.space.select(self._rows, self._names)

    def stored_rows(self) -> np.ndarray:
        return self._rows

    def field(self, joints: Joints, part: str, size: Size) -> Field | None:
        if self._fit is None or part != self.settings.working_part:
            return None
        (point,), (sigma,) = self._fit.predict(vector(joints, self._names)[None])
        u, v = point * size[0] - 0.5
        if sigma > 0.1 or not (0 <= u < size[0] and 0 <= v < size[1]):
            return None
        return Field((float(u), float(v)), float(RADIUS_IN_SIGMAS * sigma * size[0]), size)

    def recall(self, pixel: np.ndarray, part: str, size: Size) -> dict[str, float] | None:
        return None

    def to_arrays(self) -> Arrays:
        fit = {f"fit.{name}": array for name, array in vars(self._fit).items()} if self._fit else {}
        return {
            "rows": self._rows,
            "points": self._points,
            "touching": self._touching,
            "names": np.array(self._names, str),
            **fit,
        }

    def restore(self, arrays: Arrays) -> None:
        self._rows, self._points, self._touching = arrays["rows"], arrays["points"], arrays["touching"]
        self._names = tuple(arrays["names"].tolist())
        if self._names:
            self._fit = Regression(
                **{name[4:]: array for name, array in arrays.items() if name.startswith("fit.")}
            )
