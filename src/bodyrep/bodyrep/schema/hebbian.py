"""The published learner (Hikita et al. 2008): touch links the active posture units to the attended cell."""

import numpy as np

from bodyrep.posture.joints import MAX_JOINTS, Joints, JointSpace
from bodyrep.posture.posture_map import Codebook
from bodyrep.schema.events import Event
from bodyrep.schema.field import Field
from bodyrep.schema.learner import Arrays, Learner, Learning, Size
from bodyrep.schema.pairing import Observation
from bodyrep.settings import SchemaSettings
from bodyrep.vision.attention import CELL_CENTRES, GRID

CAPACITY = 5000  # Touches. The rule forgets: at the default rate, older ones have no weight left.
INITIAL_WEIGHT = 0.5
UNIFORM = 1.001  # A field whose peak is within this factor of its lowest cell has learned nothing.
RECALL_CELLS = 1.0


def activities(points: np.ndarray, sharpness: float) -> np.ndarray:
    """Row c holds every unit's activity while unit c wins."""
    return np.exp(-sharpness * np.square(points[:, None] - points).sum(axis=2))


def reinforce(weights: np.ndarray, arm: np.ndarray, attention: np.ndarray, epsilon: float) -> np.ndarray:
    """For each touch t in turn, add `epsilon * outer(arm[t], attention[t])` and scale each row to a sum of 1.

    The sums are known beforehand, so any number of touches takes one product.
    """
    sums = 1 + epsilon * arm * attention.sum(axis=1, keepdims=True)
    sums[0] += weights.sum(axis=1) - 1
    remaining = np.cumprod(1 / sums[::-1], axis=0)[::-1]
    return weights * remaining[0][:, None] + epsilon * (arm * remaining).T @ attention


class HebbianLearner(Learner):
    def __init__(self, settings: SchemaSettings, space: JointSpace) -> None:
        super().__init__(settings, space)
        self.weights: dict[str, np.ndarray] = {}
        """For each part, (posture units, attention units)."""
        self._rows = np.empty((0, MAX_JOINTS))
        self._cells = np.empty(0, int)
        self._parts = np.empty(0, str)
        self._attention = activities(CELL_CENTRES, settings.gamma)
        self._arm = np.empty((0, 0))

    def use(self, codebook: Codebook) -> None:
        """The units now mean other postures, so replay the stored touches on them."""
        super().use(codebook)
        self._arm = activities(codebook.prototypes, self.settings.beta)
        self.weights = {}
        for part in np.unique(self._parts):
            self._apply(str(part), np.flatnonzero(self._parts == part))

    def observe(self, observation: Observation, row: np.ndarray, learning: Learning) -> list[Event]:
        parts = [self.settings.working_part] if "touch" in self.settings.ignore else sorted(observation.onsets)
        for part in parts:
            if (Learning.WORKING_END if part == self.settings.working_part else Learning.SKIN) not in learning:
                continue
            self._rows = np.vstack([self._rows[1 - CAPACITY :], row])
            self._cells = np.append(self._cells[1 - CAPACITY :], observation.percept.attended_cell)
            self._parts = np.append(self._parts[1 - CAPACITY :], part)
            self._apply(part, np.array([-1]))
        return []

    def _apply(self, part: str, touches: np.ndarray) -> None:
        if self.codebook is not None:
            arm = self._arm[self.codebook.winners(self.space, self._rows[touches])]
            before = self.weights.get(part, np.full((len(self._arm), GRID**2), INITIAL_WEIGHT))
            self.weights[part] = reinforce(before, arm, self._attention[self._cells[touches]], self.settings.epsilon)

    def stored_rows(self) -> np.ndarray:
        return self._rows

    def field(self, joints: Joints, part: str, size: Size) -> Field | None:
        if self.codebook is None or part not in self.weights:
            return None
        return self._field_of_unit(self.codebook.winner(joints), part, size)

    def _field_of_unit(self, unit: int, part: str, size: Size) -> Field | None:
        cells = self._arm[unit] @ self.weights[part]
        return Field.of_cells(cells.reshape(GRID, GRID), size) if cells.max() > UNIFORM * cells.min() else None

    def recall(self, pixel: np.ndarray, part: str, size: Size) -> dict[str, float] | None:
        """The prototype of the unit that links most strongly to the pixel's cell, if its field peaks near it."""
        if self.codebook is None or part not in self.weights:
            return None
        cell_size = np.array(size) / GRID
        cell = np.linalg.norm(CELL_CENTRES - (pixel + 0.5) / cell_size, axis=1).argmin()
        unit = int(self.weights[part][:, cell].argmax())
        field = self._field_of_unit(unit, part, size)
        if field is None or np.abs((field.peak - pixel) / cell_size).max() > RECALL_CELLS + 0.5:
            return None
        return dict(zip(self.codebook.names, self.codebook.prototypes[unit].tolist(), strict=True))

    def to_arrays(self) -> Arrays:
        return {
            "rows": self._rows,
            "cells": self._cells,
            "parts": self._parts,
            "weights": np.array(list(self.weights.values())),
            "weight_parts": np.array(list(self.weights), str),
        }

    def restore(self, arrays: Arrays) -> None:
        self._rows, self._cells, self._parts = arrays["rows"], arrays["cells"], arrays["parts"]
        self.weights = dict(zip(arrays["weight_parts"].tolist(), arrays["weights"], strict=True))
