"""Iriki's bimodal neuron: it answers to what catches the eye near the body."""

from dataclasses import dataclass

import cv2
import numpy as np

from bodyrep.schema.field import Field
from bodyrep.schema.hebbian import activities
from bodyrep.vision.attention import CELL_CENTRES, GRID
from bodyrep.vision.percept import Percept
from bodyrep.vision.resampling import cell_positions

# In image widths.
NEAR = 0.045  # The standard deviation of the response about the body.
WATCHED = 0.12  # That of top-down attention.

TOP_DOWN_GAIN = 1.0
HABITUATION = 0.02  # for each frame in which the hand moved
FIRST_FRAMES = 10  # No single frame counts for more than one in so many.
MOVED = 0.01  # [image widths]
FAINTEST = 0.25  # of the frame's highest salience


@dataclass(frozen=True)
class Attention:
    pixel: tuple[float, float]
    """The attended thing."""
    distance: float
    """From the hand, or from any part of a tool in use, in pixels."""
    response: float
    """From 1 on the body to 0 far from it."""


class BimodalNeuron:
    def __init__(self, gamma: float) -> None:
        self._activities = activities(CELL_CENTRES, gamma)
        self._own = np.zeros((1, 1), np.float32)
        """The salience that goes along with the hand, which is the arm's. The hand is in its middle."""
        self._usual = np.zeros((1, 1), np.float32)
        """The salience that stays in its place, such as the arm's base."""
        self._hand, self._frames = np.full(2, np.inf), 0

    def attend(self, percept: Percept, field: Field | None) -> Attention | None:
        """None without a field, or when nothing but the arm stands out."""
        if field is None:
            return None
        return self._top_down(percept, field) if field.cells is None else self._published(percept, field)

    def _published(self, percept: Percept, field: Field) -> Attention:
        """The sum of the integration layer, as a share of the most that any attended cell would give."""
        assert field.cells is not None
        u, v = CELL_CENTRES[percept.attended_cell] * field.size / GRID - 0.5
        sums = self._activities @ field.cells.ravel()
        return Attention((u, v), float(field.from_body(u, v)[0]), float(sums[percept.attended_cell] / sums.max()))

    def _top_down(self, percept: Percept, field: Field) -> Attention | None:
        """The body turns attention away from itself, and towards the space around it."""
        things, width = self._without_the_arm(percept.salience, field), field.size[0]
        across, down = (cell_positions(*pair) for pair in zip(things.shape[::-1], field.size, strict=True))
        away, _ = field.from_body(across[None], down[:, None])
        priority = things * (1 + TOP_DOWN_GAIN * np.exp(-0.5 * np.square(away / (WATCHED * width))))
        row, column = np.unravel_index(priority.argmax(), priority.shape)
        if things[row, column] < FAINTEST:
            return None
        rows, columns = slice(max(row - 1, 0), row + 2), slice(max(column - 1, 0), column + 2)
        around = np.maximum(things[rows, columns] - things[row, column] / 2, 0)
        u, v = around.sum(axis=0) @ across[columns] / around.sum(), around.sum(axis=1) @ down[rows] / around.sum()
        distance = float(field.from_body(u, v)[0])
        response = np.exp(-0.5 * distance**2 / ((NEAR * width) ** 2 + field.sigma**2))
        return Attention((float(u), float(v)), distance, float(response))

    def _without_the_arm(self, salience: np.ndarray, field: Field) -> np.ndarray:
        rows, columns = salience.shape
        if self._own.shape != (2 * rows, 2 * columns):
            self._own, self._frames = np.zeros((2 * rows, 2 * columns), np.float32), 0
            self._usual = np.zeros_like(salience)
        hand = np.divide(field.peak, field.size)
        right, down = (1 - hand) * (columns, rows)
        to_own = np.array([[1, 0, right], [0, 1, down]])
        own = cv2.warpAffine(self._own, to_own, (columns, rows), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        expected = np.maximum(own, self._usual)
        if np.linalg.norm(hand - self._hand) > MOVED:  # A light that rests near a resting hand is no part of it.
            self._hand, self._frames = hand, self._frames + 1
            rate = max(HABITUATION, 1 / (FIRST_FRAMES + self._frames))
            self._own += rate * cv2.warpAffine(salience - own, to_own, self._own.shape[::-1])
            self._usual += rate * (salience - self._usual)
        # The arm shows less beside something brighter, and not at all in the dark.
        showing = np.median(salience / (expected + 1e-3))
        return salience - min(showing, 1) * cv2.dilate(expected, None)
