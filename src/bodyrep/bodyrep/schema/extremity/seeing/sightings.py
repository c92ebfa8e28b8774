"""What was seen of the body, frame by frame. This is all that the learner keeps of the images."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from bodyrep.posture.joints import JointSpace

HOLDING = 0.3


@dataclass(frozen=True)
class Sightings:
    """Each array has one entry for each frame."""

    postures: np.ndarray
    previous: np.ndarray
    """The posture from which `motion` was measured."""
    approaches: np.ndarray
    """In the first frame of a touch, the posture from which the arm came. Otherwise the frame's own."""
    ends: np.ndarray
    outlines: np.ndarray
    motion: np.ndarray
    touching: np.ndarray

    def __len__(self) -> int:
        return len(self.postures)

    def __getitem__(self, which: np.ndarray | slice) -> "Sightings":
        return Sightings(*(array[which] for array in vars(self).values()))

    @classmethod
    def joined(cls, parts: Sequence["Sightings"]) -> "Sightings":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    @property
    def onsets(self) -> np.ndarray:
        return (np.abs(self.approaches - self.postures) > 0).any(axis=1)

    @property
    def clearness(self) -> np.ndarray:
        """Less while a touch lasts, since what is held spoils the outline."""
        return np.where(self.touching & ~self.onsets, HOLDING, 1.0)

    def of_joints(self, space: JointSpace, names: Sequence[str]) -> "Sightings":
        """With the postures, which are stored as rows of `space`, narrowed to `names`."""
        narrowed = {name: space.select(getattr(self, name), names) for name in ("postures", "previous", "approaches")}
        return replace(self, **narrowed)
