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
FOUND_WITHIN = 0.04
BIAS = 0.009  # A silhouette's tip is not quite the fingertips, and no amount of data says by how much.
SCATTER_SHARE = 0.7  # Such offsets are larger where the sightings scatter more.

CLOSE_SCORE = 0.1
TRUSTED = 0.2
LEAST_FOUND = 0.2  # The joints predict a track if it is found in this share of the sightings,
LEAST_GAIN = 2.0  # and this many times nearer than its mean position is.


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
        return cls(regression, _scatter(features, targets[:, POINT], precisions), doubt)


def _scatter(features: np.ndarray, points: np.ndarray, precisions: np.ndarray) -> float:
    """Cross-validates in blocks, because neighbouring frames would vouch for each other."""
    count = len(points) // 2
    fold = np.arange(count) // max(min(BLOCK, count // (2 * FOLDS)), 1) % FOLDS
    weights, _ = solve(features, points, precisions * (np.tile(fold, 2) != np.arange(FOLDS)[:, None]))
    points, precisions = points[:count], precisions[:count]
    misses = np.linalg.norm((features[:count] @ weights)[fold, np.arange(count)] - points, axis=1)
    trusted = precisions > TRUSTED / FIT_NOISE**2
    if not trusted.any():
        return np.inf
    scatter = float(np.median(misses[trusted]))
    guessing = np.sqrt(points[trusted].var(axis=0).sum())
    predicts = np.mean(trusted & (misses < FOUND_WITHIN)) >= LEAST_FOUND and guessing > LEAST_GAIN * scatter
    return scatter if predicts else np.inf
