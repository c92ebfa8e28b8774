"""The homunculus (Hoffmann et al.): a hexagonal self-organising map over taxels, as (units, taxels) weights."""

import os
import zlib
from pathlib import Path

import numpy as np
from scipy import io, sparse

from bodyrep import som
from bodyrep.errors import SkinError
from bodyrep.threads import on_one_thread

ROWS, COLUMNS = 7, 24
UNITS = ROWS * COLUMNS
EPOCHS, FIRST_WIDTH, LAST_WIDTH = 25, 5, 1
MAX_SAMPLES = 20_000
MAX_BYTES = 64 * 2**20

_COLUMN, _ROW = divmod(np.arange(UNITS), ROWS)
SHEET = np.column_stack([_COLUMN + _ROW % 2 / 2, _ROW * np.sqrt(0.75)])
"""Each unit's place. They are numbered column by column, as in the published maps."""


def unit_rows(weights: np.ndarray) -> np.ndarray:
    return weights / np.maximum(np.linalg.norm(weights, axis=1, keepdims=True), np.finfo(weights.dtype).tiny)


@on_one_thread
def train_homunculus(touches: sparse.csr_array, masks: np.ndarray | None = None, seed: int = 0) -> np.ndarray:
    """A unit listens only to the taxels that its row of `masks` allows: its maximum receptive field."""
    rng, allowed = np.random.default_rng(seed), True if masks is None else masks
    batch = sparse.csr_array(touches)[rng.permutation(touches.shape[0])[:MAX_SAMPLES]].astype(np.float32)
    # Among weights of one length, the nearest is the one with the largest dot product.
    weights = unit_rows(rng.random((UNITS, touches.shape[1]), np.float32) * allowed)
    for width in np.linspace(FIRST_WIDTH, LAST_WIDTH, EPOCHS):
        weights = unit_rows((som.epoch(batch, weights, SHEET, width) + 1e-9) * allowed)
    return weights


def load_homunculus(path: str | os.PathLike[str]) -> np.ndarray:
    """A published map (`.mat`, with `sM.codebook`), or one that was kept with `numpy.save` (`.npy`)."""
    file = Path(path).expanduser()
    try:
        if file.stat().st_size > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES} bytes")
        if file.suffix.lower() == ".npy":
            return checked_homunculus(np.load(file, allow_pickle=False))
        return checked_homunculus(io.loadmat(file, variable_names=["sM"], simplify_cells=True)["sM"]["codebook"])
    except OSError as error:
        raise SkinError(f"Cannot read the homunculus {file}: {error.strerror or error}.") from None
    except (KeyError, IndexError):
        raise SkinError(f"{file} is no homunculus: it holds no sM.codebook.") from None
    except (ValueError, TypeError, EOFError, NotImplementedError, zlib.error, io.matlab.MatReadError) as error:
        raise SkinError(f"{file} is no homunculus: {error}") from None


def checked_homunculus(weights: object) -> np.ndarray:
    array = np.asarray(weights)
    if not (array.ndim == 2 and array.size and array.dtype.kind in "fiub" and np.isfinite(array).all()):
        raise SkinError("A homunculus is a (units, taxels) array of finite numbers.")
    return array.astype(np.float32)
