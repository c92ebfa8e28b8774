"""Kohonen's self-organising map, trained in batches. The posture map and the homunculus are both made of it."""

from typing import TYPE_CHECKING

import numpy as np

from bodyrep.threads import on_one_thread

if TYPE_CHECKING:
    from scipy import sparse

EPOCHS = 12
FINAL_WIDTH = 0.3  # Of the neighbourhood, in units.
SAMPLES_PER_UNIT = 16  # Enough while the neighbourhood is wide; the last epochs see all samples.
FULL_EPOCHS = 2


def nearest(samples: "np.ndarray | sparse.csr_array", prototypes: np.ndarray) -> np.ndarray:
    """The index of the prototype nearest to each of (n, features) `samples`."""
    closeness = samples @ prototypes.T
    closeness -= 0.5 * np.square(prototypes).sum(axis=1)
    return closeness.argmax(axis=-1)


def quantisation_error(samples: np.ndarray, prototypes: np.ndarray) -> float:
    """The mean distance from a sample to its nearest prototype."""
    return float(np.linalg.norm(samples - prototypes[nearest(samples, prototypes)], axis=1).mean())


def epoch(batch: "np.ndarray | sparse.csr_array", prototypes: np.ndarray, grid: np.ndarray, width: float) -> np.ndarray:
    """Move each prototype to the mean of the samples won by it and its neighbours. `grid` holds the units' places."""
    from scipy import sparse  # It takes 20 MB, and most nodes only read a map.

    winners, count = nearest(batch, prototypes), batch.shape[0]
    wins = sparse.csc_array((np.ones(count), winners, np.arange(count + 1)), (len(grid), count))
    neighbourhood = np.exp(np.square(grid[:, None] - grid).sum(axis=2) / (-2 * width**2)) + 1e-12
    counts = neighbourhood @ np.bincount(winners, minlength=len(grid))
    return (neighbourhood @ (wins @ batch) / counts[:, None]).astype(np.float32)


@on_one_thread
def train(samples: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Return (rows * columns, features) prototypes, row by row.

    The map starts flat on the samples' two main axes, so similar samples give a similar map.
    """
    mean = samples.mean(axis=0)
    centred = (samples - mean).astype(np.float32)
    grid = np.indices(shape).reshape(2, -1).T
    prototypes = ((2 * grid / (np.array(shape) - 1) - 1) @ _main_axes(centred)).astype(np.float32)

    stride = max(len(samples) // (SAMPLES_PER_UNIT * len(grid)), 1)
    for number, width in enumerate(np.geomspace(max(shape) / 4, FINAL_WIDTH, EPOCHS)):
        batch = centred if number >= EPOCHS - FULL_EPOCHS else centred[number % stride :: stride]
        prototypes = epoch(batch, prototypes, grid, width)
    return prototypes + mean


def _main_axes(centred: np.ndarray) -> np.ndarray:
    """The two longest principal axes, one standard deviation long, shape (2, features)."""
    variances, axes = np.linalg.eigh((centred.T @ centred).astype(float) / len(centred))
    axes = (axes * np.sqrt(np.maximum(variances, 0))).T[::-1][:2]
    largest = np.take_along_axis(axes, np.abs(axes).argmax(axis=1)[:, None], axis=1)
    return np.pad(axes * np.sign(largest), ((0, 2 - len(axes)), (0, 0)))  # A fixed sign keeps the map from flipping.
