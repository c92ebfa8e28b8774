"""An animated GIF of RGB frames."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

PALETTE_FRAMES = 12


def write_gif(path: Path, frames: Sequence[np.ndarray], seconds_per_frame: float) -> None:
    # With one palette and no dithering, whatever stands still is stored once.
    sample = np.vstack(frames[:: max(len(frames) // PALETTE_FRAMES, 1)])
    palette = Image.fromarray(sample).quantize(255, kmeans=2)
    first, *rest = (Image.fromarray(frame).quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(path, save_all=True, append_images=rest, duration=round(1000 * seconds_per_frame), loop=0)
