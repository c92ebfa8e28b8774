"""The stand-in iCub's vectors and pictures. Joints and pictures are test patterns, so that a reader can check them."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np

from bodyrep.icub.body import JOINTS, SKIN_PARTS
from bodyrep.icub.config import IcubConfig
from bodyrep.icub.skin_events import FULL_PRESSURE
from bodyrep.icub.skin_vectors import CALIBRATION
from bodyrep.touch.contact import Contact

REST_CYCLES = CALIBRATION + 10
REST, DIP, NOISE = 235, 60, 2


def vectors(
    config: IcubConfig, contacts: Sequence[Contact], cycle: int, rng: np.random.Generator
) -> Iterator[tuple[str, np.ndarray]]:
    """Each port's purpose, and its values."""
    for patch, source in config.skin.items():
        if source != "events":
            pressed = np.zeros(SKIN_PARTS[patch].slots)
            pressed[[taxel for contact in contacts if contact.patch == patch for taxel in contact.taxels]] = 1
            raw = source == "raw"
            yield (
                f"{patch}_skin",
                REST - DIP * pressed + rng.integers(-NOISE, NOISE + 1, len(pressed))
                if raw
                else FULL_PRESSURE * pressed,
            )
    for part in config.settings.joints:
        yield f"{part}_joints", degrees(part, cycle)


def degrees(part: str, cycle: int) -> np.ndarray:
    return 30 * np.sin(cycle / 70 + np.arange(len(JOINTS[part])))


def picture(frame: int, width: int) -> np.ndarray:
    return _pattern(width) + np.uint8(frame % 256)


@functools.cache
def _pattern(width: int) -> np.ndarray:
    down, across = np.indices((width * 3 // 4, width))
    return np.dstack([across, down, across ^ down]).astype(np.uint8)
