"""The default learner. It answers from the guise that agrees with what it has lately seen."""

from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from bodyrep.posture.joints import MAX_JOINTS, Joints, JointSpace, vector
from bodyrep.schema.extremity.guise import Guise
from bodyrep.schema.extremity.recall import posture_for
from bodyrep.schema.extremity.sightings import Sightings
from bodyrep.schema.extremity.spotter import Spotter
from bodyrep.schema.field import RADIUS_IN_SIGMAS, Field
from bodyrep.schema.learner import Arrays, Learner, Size
from bodyrep.schema.pairing import Observation
from bodyrep.settings import SchemaSettings

VAGUEST = 0.2  # [image widths] A wider field says nothing.
EAGER_TOUCHES = 5
MAX_GUISES = 4
ESTABLISHED = 8  # touches. Before these, a run of misses is no surprise.
RECENT = 24  # sightings
DOUBTFUL = 10
AGREEING = 0.6
REFUTED = 0.15


@dataclass(frozen=True)
class _Check:
    sighting: Sightings
    verdicts: dict[Guise, bool | None]


class ExtremityLearner(Learner):
    def __init__(self, settings: SchemaSettings, space: JointSpace) -> None:
        super().__init__(settings, space)
        self.guises: list[Guise] = []
        """The present one last."""
        self._spotter = Spotter()
        self._recent: deque[_Check] = deque(maxlen=RECENT)
        self._touches = 0
        self._surprised = False

    def learn(self, observation: Observation, row: np.ndarray) -> None:
        part, percept, ignored = self.settings.working_part, observation.percept, self.settings.ignore
        touching, onset = part in observation.touching, part in observation.onsets
        self._touches += onset
        if "saliency" in ignored:
            percept = replace(percept, salience=np.ones_like(percept.salience))
        felt = "touch" not in ignored
        for sighting in self._spotter.take(percept, row, touching and felt, onset and felt):
            self._add(sighting)
        if self.guises and (self.guises[-1].due or (onset and self._touches <= EAGER_TOUCHES)):
            self.guises[-1].store(None if "posture_map" in ignored else self.codebook)
            if self._touches:  # Touch is what makes a moving thing a part of the body.
                self.guises[-1].fit()

    def _add(self, sighting: Sightings) -> None:
        if not self.guises:
            self.guises.append(Guise(self.space, sighting))
            return
        present = self.guises[-1]
        present.add(sighting)
        self._recent.append(_Check(sighting, {guise: guise.agrees_with(sighting) for guise in self.guises}))
        if self._touches < ESTABLISHED:
            return
        self._surprised = self._agreement(present, DOUBTFUL, 1.0) < REFUTED
        agreement = self._agreement(present, RECENT, 0.5)
        other = max(self.guises, key=lambda guise: self._agreement(guise, RECENT, 0.0))
        if self._agreement(other, RECENT, 0.0) > max(AGREEING, agreement + 0.3):
            self._change_to(other)
        elif agreement < REFUTED and len(present.sightings) > 3 * RECENT:
            self._change_to(None)

    def _agreement(self, guise: Guise, latest: int, otherwise: float) -> float:
        """The share of the `latest` sightings that `guise` foresaw; `otherwise` if it had a view on few of them."""
        verdicts = [check.verdicts.get(guise) for check in list(self._recent)[-latest:]]
        judged = len(verdicts) - verdicts.count(None)
        return verdicts.count(True) / judged if judged >= 0.7 * latest else otherwise

    def _change_to(self, guise: Guise | None) -> None:
        """The recent sightings were of another guise. What was learned of the present one is kept for its return."""
        self.guises[-1].forget_latest(len(self._recent))
        if guise is None:
            guise = Guise(self.space, Sightings.joined([check.sighting for check in self._recent]))
        self.guises = [*(other for other in self.guises if other is not guise), guise][-MAX_GUISES:]
        self._recent.clear()
        self._surprised = False

    def stored_rows(self) -> np.ndarray:
        return np.vstack([np.empty((0, MAX_JOINTS)), *(guise.sightings.postures for guise in self.guises)])

    def _answering(self, part: str) -> Guise | None:
        return self.guises[-1] if self.guises and part == self.settings.working_part and not self._surprised else None

    def field(self, joints: Joints, part: str, size: Size) -> Field | None:
        if (guise := self._answering(part)) is None or guise.end is None:
            return None
        (point,), (deviation,) = guise.end.locate(vector(joints, guise.names)[None])
        u, v = (point * size[0] - 0.5).tolist()
        if deviation > VAGUEST or not (0 <= u <= size[0] - 1 and 0 <= v <= size[1] - 1):
            return None
        return Field((u, v), float(RADIUS_IN_SIGMAS * deviation * size[0]), size)

    def recall(self, pixel: np.ndarray, part: str, size: Size) -> dict[str, float] | None:
        if (guise := self._answering(part)) is None or guise.end is None:
            return None
        known = self.space.select(guise.sightings.postures, guise.names)
        seeds = self.codebook.prototypes if self.codebook and self.codebook.names == guise.names else known
        posture = posture_for((pixel + 0.5) / size[0], guise.end, known, seeds)
        return None if posture is None else dict(zip(guise.names, posture.tolist(), strict=True))

    def to_arrays(self) -> Arrays:
        arrays = {"state": np.array([len(self.guises), self._touches, self._surprised])}
        for index, guise in enumerate(self.guises):
            arrays |= {f"guise{index}.{name}": array for name, array in guise.to_arrays().items()}
        return arrays

    def restore(self, arrays: Arrays) -> None:
        count, self._touches, self._surprised = arrays["state"].tolist()
        for prefix in (f"guise{index}." for index in range(count)):
            own = {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
            self.guises.append(Guise.from_arrays(self.space, own))
