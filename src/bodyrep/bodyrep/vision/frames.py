"""What counts as a frame, and the limits on its size."""

import numpy as np

from bodyrep.errors import ImageError

MIN_SIDE = 32
MAX_SIDE = 8192
SHARP = 640  # pixels. Frames are halved to under this, so that a sharper camera does not change what stands out.


def check_size(width: int, height: int) -> None:
    if not (min(width, height) >= MIN_SIDE and max(width, height) <= MAX_SIDE):
        raise ImageError(f"A frame must be {MIN_SIDE} to {MAX_SIDE} pixels each way, not {width}x{height}.")


def halvings(width: int, height: int) -> int:
    count = 0
    while max(width, height) >> count >= SHARP and min(width, height) >> count >= 2 * MIN_SIDE:
        count += 1
    return count


def check_frame(rgb: np.ndarray) -> None:
    if not isinstance(rgb, np.ndarray):
        raise ImageError(f"A frame must be a NumPy array, not {type(rgb).__name__}.")
    if rgb.dtype != np.uint8 or rgb.ndim != 3 or rgb.shape[2] != 3:
        raise ImageError(f"A frame must be uint8 of shape (height, width, 3), not {rgb.dtype} {rgb.shape}.")
    check_size(rgb.shape[1], rgb.shape[0])
