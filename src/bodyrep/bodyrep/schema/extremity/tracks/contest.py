"""Several tracks, each an end that follows the joints, compete to be the working end."""

from dataclasses import dataclass

import numpy as np

from bodyrep.schema.extremity.seeing.ends import HEADING, POINT, SALIENCE
from bodyrep.schema.extremity.seeing.sightings import Sightings
from bodyrep.schema.extremity.tracks import following
from bodyrep.schema.extremity.tracks.regression import Basis, Kernel, solve

START_HEADINGS = 8
START_SHARPNESS = 3.0
FEATURES = 24
SCALES = np.geomspace(0.1, 0.02, 7)  # [image widths]

# What each cue adds to the logarithm of a track's support.
TRAVEL = 0.3
LEADING = 1.1
CONSPICUOUS = 0.3
TRAILING = -0.2
CLOSE_SCORE, NEAR_SCORE = 0.1, 0.6
FEW_TOUCHES = 2  # The last moves before so few say little.


@dataclass(frozen=True)
class Contest:
    basis: Basis
    weights: np.ndarray
    """Of each track, the best first."""
    rivals: np.ndarray
    """Which tracks scored about as well as the best, or nearly so and were found more often."""

    def expected(self, postures: np.ndarray) -> np.ndarray:
        return following.MIDDLE + self.basis(postures) @ self.weights


def compete(sightings: Sightings, incumbent: np.ndarray | None) -> Contest:
    """Grow a track from the ends that point each way, and one from what the `incumbent` expects; score them all."""
    ends, basis = sightings.ends, Basis.spanning(sightings.postures, FEATURES, Kernel.even(sightings.postures.shape[1]))
    angles = np.arange(START_HEADINGS) * 2 * np.pi / START_HEADINGS
    agreement = np.moveaxis(ends[..., HEADING] @ np.array([np.cos(angles), np.sin(angles)], np.float32), -1, 0)
    prominence = following.prominence(ends)
    starts = [prominence, *(prominence * np.exp(START_SHARPNESS * (agreement - 1)))]
    if incumbent is not None:
        starts.append(following.affinities(ends, incumbent, SCALES[-1]))
    equations = following.Equations.of(sightings, basis)
    affinity, equations = following.anneal(ends, equations, np.array(starts), SCALES, SCALES[-1])
    weights, _ = solve(equations.features, equations.targets, equations.precisions)
    # The working end is found often, and sticks out far.
    support = np.log(affinity.max(axis=2).mean(axis=1) + 1e-6)
    scores = support + _cues(sightings, basis, weights, affinity)
    order = np.argsort(-scores)
    rivals = scores > scores.max() - np.where(support > support[order[0]], NEAR_SCORE, CLOSE_SCORE)
    return Contest(basis, weights[order], rivals[order])


def _cues(sightings: Sightings, basis: Basis, weights: np.ndarray, affinity: np.ndarray) -> np.ndarray:
    chosen, trust = following.choose(sightings.ends, affinity)
    expected = basis(sightings.postures) @ weights

    def mean(values: np.ndarray, among: np.ndarray) -> np.ndarray:
        return (values * among).sum(axis=1) / (among.sum(axis=1) + 1e-9)

    # The working end travels farther than the parts nearer the base.
    x, y = (mean(np.square(axis - mean(axis, trust)[:, None]), trust) for axis in (expected[..., 0], expected[..., 1]))
    travel = np.log(x + y + 1e-8) / 2
    # It often leads the way into a touch. A flat hand does not, so trailing counts for little.
    approach, heading = (expected - basis(sightings.approaches) @ weights)[..., POINT], expected[..., HEADING]
    lengths = np.linalg.norm(approach, axis=2) * np.linalg.norm(heading, axis=2) + 1e-9
    leading = ((approach * heading).sum(axis=2) / lengths) @ sightings.onsets / (sightings.onsets.sum() + FEW_TOUCHES)
    # It catches the eye at a touch, together with what it touches.
    conspicuous = mean(chosen[..., SALIENCE], trust * sightings.touching)
    return TRAVEL * travel + LEADING * np.maximum(leading, TRAILING) + CONSPICUOUS * conspicuous
