"""From an image point back to a posture."""

import functools

import numpy as np

from bodyrep.schema.extremity.tracks.working_end import WorkingEnd

# Lengths are in image widths.
NEAR_KNOWN = 0.05
REACHED = 0.002
VAGUEST = 0.04
STEPS = 8
NUDGE = 1e-3  # [rad]


@functools.lru_cache(maxsize=2)
def _visited(end: WorkingEnd, postures: bytes, shape: tuple[int, ...]) -> np.ndarray:
    """Most of a recall's time, and the same until the next fit."""
    return end.locate(np.frombuffer(postures).reshape(shape))[0]


def posture_for(
    point: np.ndarray, end: WorkingEnd, known: np.ndarray, seeds: np.ndarray, held: np.ndarray
) -> np.ndarray | None:
    """Start from the best of `seeds`, and move as the `known` postures vary, within their range.

    Joints for which `held` is not NaN stay there.
    """
    known, seeds = (np.where(np.isnan(held), postures, held) for postures in (known, seeds))
    if np.linalg.norm(_visited(end, known.tobytes(), known.shape) - point, axis=1).min() > NEAR_KNOWN:
        return None
    places, deviations = end.locate(seeds)
    posture = seeds[(np.linalg.norm(places - point, axis=1) + 3 * deviations).argmin()]
    variation = np.atleast_2d(np.cov(known.T))
    for _ in range(STEPS):
        places, deviations = end.locate(posture + NUDGE * np.eye(len(posture) + 1, len(posture), -1))
        if np.linalg.norm(point - places[0]) < REACHED:
            return posture if deviations[0] < VAGUEST else None
        slopes = (places[1:] - places[0]).T / NUDGE
        step = (
            variation @ slopes.T @ np.linalg.solve(slopes @ variation @ slopes.T + 1e-6 * np.eye(2), point - places[0])
        )
        posture = np.clip(posture + step, known.min(axis=0), known.max(axis=0))
    return None
