"""Following one end of the body from frame to frame, by expectation-maximisation.

Each function takes one track, or several along a leading axis. Lengths are in image widths.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from bodyrep.schema.extremity.seeing.ends import HEADING, POINT, SALIENCE, STRENGTH
from bodyrep.schema.extremity.seeing.motion import PLACE, SHIFT, TRUSTED
from bodyrep.schema.extremity.seeing.sightings import Sightings
from bodyrep.schema.extremity.tracks.regression import Basis, left_out

MIDDLE = np.array([0.5, 0.375, 0, 0])
"""The prior mean of what a track predicts: a point and a heading."""

HEADING_SHARPNESS = 2.0
STRENGTH_POWER = 1.5
SALIENCE_POWER = 0.5
USUAL_SALIENCE = 0.6
CLUTTER = 0.1  # The affinity that chance alone gives.
ONSET_WEIGHT = 5.0  # The field matters most where touches happen. A long touch still counts once.
INDEPENDENT_STEP = 0.1  # [rad]

HAND_BEHIND = 0.03  # Texture this far behind the end,
HAND_REACH = 0.035  # and this near, moves with it,
MOTION_NOISE = 0.0013  # give or take this,
MOTION_SHARE = 0.1  # and this share of the shift, since the hand also turns.
MOTION_OUTLIER = 0.005


def prominence(ends: np.ndarray) -> np.ndarray:
    return ends[..., STRENGTH] ** STRENGTH_POWER * (ends[..., SALIENCE] / USUAL_SALIENCE) ** SALIENCE_POWER


def affinities(ends: np.ndarray, expected: np.ndarray, scale: float) -> np.ndarray:
    """How well each end suits what a track expects: (..., sightings, 4) -> (..., sightings, ends)."""
    expected = expected[..., None, :].astype(np.float32)
    right, down = expected[..., 2], expected[..., 3]
    agreement = (ends[..., 2] * right + ends[..., 3] * down) / (np.hypot(right, down) + 1e-6)
    nearness = 1 / np.square(1 + _squares(ends, expected) / float(2 * scale**2))
    return prominence(ends) * nearness * np.exp(HEADING_SHARPNESS * (agreement - 1))


def choose(ends: np.ndarray, affinity: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The end that a track takes in each sighting, and how far it trusts it."""
    total = affinity.sum(axis=-1)
    sharpened = np.square(affinity) + 1e-20
    chosen = (sharpened[..., None, :] @ ends)[..., 0, :] / sharpened.sum(axis=-1, keepdims=True)
    return chosen, total / (total + CLUTTER)


@dataclass(frozen=True)
class Equations:
    """One row for where the end is in each sighting, then one for each sighting that saw the body move."""

    features: np.ndarray
    samples: np.ndarray
    """The sighting that each row is from."""
    importance: np.ndarray
    """Of each sighting."""
    motion: np.ndarray
    targets: np.ndarray = field(default_factory=lambda: np.empty(0))
    precisions: np.ndarray = field(default_factory=lambda: np.empty(0))

    @classmethod
    def of(cls, sightings: Sightings, basis: Basis) -> "Equations":
        moved = sightings.motion[..., TRUSTED].any(axis=1)
        features = basis(sightings.postures)
        # Outlines at near postures share their faults. Where motion links them, count them as the one view they are.
        step = np.linalg.norm(sightings.postures - sightings.previous, axis=1)
        novelty = np.where(moved, np.clip(np.square(step / INDEPENDENT_STEP), 0.03, 1), 1)
        return cls(
            np.vstack([features, features[moved] - basis(sightings.previous[moved])]),
            np.concatenate([np.arange(len(sightings)), np.flatnonzero(moved)]),
            novelty * np.where(sightings.onsets, ONSET_WEIGHT, sightings.clearness),
            sightings.motion[moved],
        )

    def filled(self, ends: np.ndarray, affinity: np.ndarray, fitted: np.ndarray | None, noise: float) -> "Equations":
        """With the ends that `affinity` favours as targets. `fitted` is the last fit's value for each row."""
        chosen, trust = choose(ends, affinity)
        count, motion = len(ends), self.motion
        where = (chosen if fitted is None else MIDDLE + fitted[..., :count, :])[..., self.samples[count:], :]
        hand = (where[..., POINT] - HAND_BEHIND * where[..., HEADING]).astype(np.float32)[..., None, :]
        on_hand = motion[..., TRUSTED] * np.exp(_squares(motion[..., PLACE], hand) / (-2 * HAND_REACH**2))
        if fitted is not None:
            foreseen = fitted[..., count:, None, POINT].astype(np.float32)
            on_hand /= 1 + _squares(motion[..., SHIFT], foreseen) / MOTION_OUTLIER**2
        features = on_hand.sum(axis=-1) + 1e-9
        shifts = np.zeros((*features.shape, len(MIDDLE)))
        shifts[..., POINT] = (on_hand[..., None, :] @ motion[..., SHIFT])[..., 0, :] / features[..., None]
        of_shifts = features / (features + 1) / (MOTION_NOISE**2 + MOTION_SHARE**2 * np.square(shifts).sum(axis=-1))
        return replace(
            self,
            targets=np.concatenate([chosen[..., :4] - MIDDLE, shifts], axis=-2),
            precisions=np.concatenate([trust * self.importance / noise**2, of_shifts], axis=-1),
        )


def anneal(
    ends: np.ndarray, equations: Equations, affinity: np.ndarray, scales: np.ndarray, noise: float
) -> tuple[np.ndarray, Equations]:
    """Alternate between fitting the chosen ends and choosing again. No sighting votes for itself."""
    fitted = None
    for scale in scales:
        equations = equations.filled(ends, affinity, fitted, scale)
        fitted = left_out(equations.features, equations.targets, equations.precisions)
        affinity = affinities(ends, MIDDLE + fitted[..., : len(ends), :], scale)
    return affinity, equations.filled(ends, affinity, fitted, noise)


def _squares(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.square(points[..., 0] - others[..., 0]) + np.square(points[..., 1] - others[..., 1])
