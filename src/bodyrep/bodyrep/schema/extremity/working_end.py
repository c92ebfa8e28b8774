"""The fitted track of the working end, and how far to believe it."""

from dataclasses import dataclass

import numpy as np

from bodyrep.schema.extremity import following
from bodyrep.schema.extremity.contest import compete
from bodyrep.schema.extremity.ends import POINT
from bodyrep.schema.extremity.following import MIDDLE
from bodyrep.schema.extremity.regression import Basis, Regression, solve
from bodyrep.schema.extremity.sightings import Sightings

FEATURES = 64
SEARCH_SIGHTINGS = 150
FOLDS = 4
BLOCK = 6  # sightings

# Lengths are in image widths.
SCALES = np.array([0.025, 0.018, 0.012])
FIT_NOISE = 0.014
CHANCE_SCALE = 0.02
BIAS = 0.009  # A silhouette's tip is not quite the fingertips, and no amount of data says by how much.
SCATTER_SHARE = 0.7  # Such offsets are larger where the sightings scatter more.

CLOSE_SCORE = 0.1
TRUSTED = 0.2
USUALLY_FOUND = 0.5
SHIFTS = 8
LEAST_EFFECT = 0.52  # standard deviations. Shuffled joints reach about 0.3, real video 0.65 or more.


@dataclass(frozen=True)
class WorkingEnd:
    regression: Regression
    scatter: float
    """The typical miss on sightings that were held out. Infinite if the joints do not predict the track."""
    doubt: float
    """How far away a rival track is that scored about as well."""

    @property
    def predicts(self) -> bool:
        return bool(np.isfinite(self.scatter))

    def expected(self, postures: np.ndarray) -> np.ndarray:
        return MIDDLE + self.regression.predict(postures)[0]

    def locate(self, postures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Points, and the standard deviation of each along an axis."""
        outputs, variance = self.regression.predict(postures)
        variance += BIAS**2 + (SCATTER_SHARE * self.scatter) ** 2 + (self.doubt / 2) ** 2
        return (MIDDLE + outputs)[:, POINT], np.sqrt(variance)

    @classmethod
    def search(cls, sightings: Sightings, incumbent: "WorkingEnd | None") -> "WorkingEnd":
        some = sightings[np.unique(np.linspace(0, len(sightings.ends) - 1, SEARCH_SIGHTINGS).astype(int))]
        contest = compete(some, incumbent.expected(some.postures) if incumbent else None)
        points = contest.expected(some.postures)[contest.scores > contest.scores[0] - CLOSE_SCORE][..., POINT]
        doubt = np.median(np.linalg.norm(points - points[0], axis=2), axis=1).max()
        return cls._fit(sightings, contest.expected(sightings.postures)[0], float(doubt))

    def refined(self, sightings: Sightings) -> "WorkingEnd":
        return self._fit(sightings, self.expected(sightings.postures), self.doubt)

    @classmethod
    def _fit(cls, sightings: Sightings, expected: np.ndarray, doubt: float) -> "WorkingEnd":
        basis = Basis.spanning(sightings.postures, FEATURES)
        features = following.design(sightings, basis)
        affinity, fitted = following.anneal(
            sightings, features, following.affinities(sightings.ends, expected, SCALES[0]), SCALES
        )
        targets, precisions = following.equations(sightings, affinity, fitted, FIT_NOISE)
        regression = Regression(basis, *solve(features, targets, precisions))
        count = len(sightings)
        held_out = _held_out(features, targets, precisions)
        trusted = precisions[:count] > TRUSTED / FIT_NOISE**2
        if not (trusted.any() and _beats_chance(sightings.ends, MIDDLE + held_out)):
            return cls(regression, np.inf, doubt)
        misses = np.linalg.norm((held_out - targets[:count])[trusted, POINT], axis=1)
        # A track that is seldom found fits those few sightings too well.
        nearest = np.linalg.norm(sightings.ends[..., POINT] - (MIDDLE + held_out)[:, None, POINT], axis=2).min(axis=1)
        return cls(regression, float(max(np.median(misses), np.quantile(nearest, USUALLY_FOUND))), doubt)


def _held_out(features: np.ndarray, targets: np.ndarray, precisions: np.ndarray) -> np.ndarray:
    """Each sighting's prediction from a fit without it and its neighbours, which would vouch for it."""
    count = len(features) // 2
    fold = np.arange(count) // max(min(BLOCK, count // (2 * FOLDS)), 1) % FOLDS
    weights, _ = solve(features, targets, precisions * (np.tile(fold, 2) != np.arange(FOLDS)[:, None]))
    return (features[:count] @ weights)[fold, np.arange(count)]


def _beats_chance(ends: np.ndarray, expected: np.ndarray) -> bool:
    """Whether ends are found where their own frame's joints put them, more than where other frames' do."""
    shifted = np.array([np.roll(expected, len(ends) * step // SHIFTS, axis=0) for step in range(SHIFTS)])
    found = following.affinities(ends, shifted, CHANCE_SCALE).max(axis=2)
    gain = found[0] - found[1:].mean(axis=0)
    return bool(gain.mean() > LEAST_EFFECT * gain.std())
