"""The fitted track of the working end, and how far to believe it."""

import math
from dataclasses import dataclass

import numpy as np

from bodyrep.schema.extremity.seeing.ends import POINT
from bodyrep.schema.extremity.seeing.sightings import Sightings
from bodyrep.schema.extremity.tracks import following
from bodyrep.schema.extremity.tracks.contest import compete
from bodyrep.schema.extremity.tracks.following import MIDDLE
from bodyrep.schema.extremity.tracks.regression import Basis, Kernel, held_out, solve
from bodyrep.schema.extremity.tracks.tip import find_tip

FEATURES_PER_JOINT = 8
FEATURES = (48, 80)
SEARCH_SIGHTINGS = 150

# Lengths are in image widths.
SCALES = np.array([0.025, 0.018, 0.012])
FIT_NOISE = 0.014
CHANCE_SCALE = 0.02
BIAS = 0.005  # A silhouette's tip is not quite the fingertips, and no amount of data says by how much.
OTHER_PART = 0.15  # A rival this far away is on another part. A nearer one is mostly a corner of the same hand.
SCATTER_SHARE = 1.6  # Such offsets are larger where the sightings scatter more.

SHIFTS = 8
LEAST_EFFECT = 0.52  # standard deviations. Shuffled joints reach about 0.3, real video 0.65 or more.


@dataclass(frozen=True, eq=False)
class WorkingEnd:
    basis: Basis
    track: np.ndarray
    """The weights for the point and heading of the end that is followed."""
    tip: np.ndarray
    """The weights for its very tip."""
    covariance: np.ndarray
    offset: float
    """The part of the standard deviation that more data would not remove. Infinite if joints do not predict it."""
    doubt: float
    """How far away the farthest rival track is."""

    @property
    def predicts(self) -> bool:
        return bool(np.isfinite(self.offset))

    def expected(self, postures: np.ndarray) -> np.ndarray:
        return MIDDLE + self.basis(postures) @ self.track

    def foresee(self, postures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The followed end's point and heading, and the standard deviation along an axis."""
        features = self.basis(postures)
        return MIDDLE + features @ self.track, self._deviations(features)

    def locate(self, postures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The tip, and its standard deviation along an axis."""
        features = self.basis(postures)
        return MIDDLE[POINT] + features @ self.tip, self._deviations(features)

    def _deviations(self, features: np.ndarray) -> np.ndarray:
        return np.sqrt(self.basis.variances(features, self.covariance) + self.offset**2)

    @classmethod
    def search(cls, sightings: Sightings, incumbent: "WorkingEnd | None") -> "WorkingEnd":
        some = sightings[np.unique(np.linspace(0, len(sightings.ends) - 1, SEARCH_SIGHTINGS).astype(int))]
        contest = compete(some, incumbent.expected(some.postures) if incumbent else None)
        points = contest.expected(some.postures)[contest.rivals][..., POINT]
        doubt = np.median(np.linalg.norm(points - points[0], axis=2), axis=1).max()
        return cls._fit(sightings, contest.expected(sightings.postures)[0], float(doubt))

    def refined(self, sightings: Sightings) -> "WorkingEnd":
        return self._fit(sightings, self.expected(sightings.postures), self.doubt)

    @classmethod
    def _fit(cls, sightings: Sightings, expected: np.ndarray, doubt: float) -> "WorkingEnd":
        ends, count = sightings.ends, len(sightings)
        size = int(np.clip(FEATURES_PER_JOINT * sightings.postures.shape[1], *FEATURES))
        basis = Basis.spanning(sightings.postures, size, Kernel.suiting(sightings.postures, expected[:, POINT]))
        start = following.affinities(ends, expected, SCALES[0])
        _, equations = following.anneal(ends, following.Equations.of(sightings, basis), start, SCALES, FIT_NOISE)
        rows = equations.features, equations.targets, equations.precisions
        track, _ = solve(*rows)
        fitted = equations.features[:count] @ track
        steps = (fitted[sightings.onsets] - basis(sightings.approaches[sightings.onsets]) @ track)[:, POINT]
        approach = (steps / (np.linalg.norm(steps, axis=1, keepdims=True) + 1e-9)).sum(axis=0) / (len(steps) + 1)
        tip = find_tip(sightings.outlines, equations, MIDDLE + fitted, approach)
        offset = math.hypot(BIAS, SCATTER_SHARE * tip.scatter, doubt / 2 * min(doubt / OTHER_PART, 1), tip.doubt / 2)
        if not _beats_chance(sightings, MIDDLE + held_out(*rows, equations.samples)[:count]):
            offset = math.inf
        return cls(basis, track, tip.weights, tip.covariance, offset, doubt)


def _beats_chance(sightings: Sightings, expected: np.ndarray) -> bool:
    """Whether ends are found where their own frame's joints put them, more than where other frames' do."""
    shifted = np.array([np.roll(expected, len(expected) * step // SHIFTS, axis=0) for step in range(SHIFTS)])
    found = following.affinities(sightings.ends, shifted, CHANCE_SCALE).max(axis=2)
    gain = found[0] - found[1:].mean(axis=0)
    mean = np.average(gain, weights=sightings.clearness)
    return bool(mean > LEAST_EFFECT * np.sqrt(np.average(np.square(gain - mean), weights=sightings.clearness)))
