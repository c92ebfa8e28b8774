"""What counts as a frame, and the limits on its size."""

import numpy as np

from bodyrep.errors import ImageError

MIN_SIDE = 32
MAX_SIDE = 8192


def check_size(width: int, height: int) -> None:
    if not (min(width, height) >= MIN_SIDE and max(width, height) <= MAX_SIDE):
        raise ImageError(f"A frame must be {MIN_SIDE} to {MAX_SIDE} pixels each way, not {width}x{height}.")


def check_frame(rgb: np.ndarray) -> None:
    if not isinstance(rgb, np.ndarray):
        raise ImageError(f"A frame must be a NumPy array, not {type(rgb).__name__}.")
    if rgb.dtype != np.uint8 or rgb.ndim != 3 or rgb.shape[2] != 3:
        raise ImageError(f"A frame must be uint8 of shape (height, width, 3), not {rgb.dtype} {rgb.shape}.")
    check_size(rgb.shape[1], rgb.shape[0])
