"""What YARP's messages hold, as Python values and back."""

import array
import ctypes
import os
from collections.abc import Callable
from typing import Any

import numpy as np

from bodyrep.errors import BodyrepError
from bodyrep.icub.bottles import excerpt, parse_bottle

os.environ.setdefault("YARP_QUIET", "1")  # Or it logs every attempt to connect.
try:
    import yarp
except ModuleNotFoundError:
    yarp = None


def items_of(bottle: Any) -> list[Any]:
    return parse_bottle(bottle.toString().encode("utf-8", "replace").decode())


def numbers_of(bottle: Any) -> np.ndarray:
    """A Vector is read as a Bottle, since a Vector port drops anything else without a word."""
    vector = yarp.Vector()
    if bottle.size() and yarp.Portable.copyPortable(bottle, vector):
        return np.frombuffer(ctypes.string_at(int(vector.data()), 8 * vector.size()))
    if not all(isinstance(item, int | float) for item in items_of(bottle)):
        raise BodyrepError(f"It is no vector of numbers, but {excerpt(bottle.toString())}.")
    return np.array(items_of(bottle), float)


def bytes_of(image: Any) -> array.array:
    """With the padding of its rows. YARP's setExternal is not safe from Python."""
    pixels = array.array("B")
    pixels.frombytes((ctypes.c_char * image.getRawImageSize()).from_address(int(image.getRawImage())))
    return pixels


def with_numbers(values: np.ndarray) -> Callable[[Any], None]:
    def fill(vector: Any) -> None:
        vector.resize(len(values))
        ctypes.memmove(int(vector.data()), values.astype(float).tobytes(), 8 * len(values))

    return fill


def with_pixels(rgb: np.ndarray) -> Callable[[Any], None]:
    def fill(image: Any) -> None:
        image.resize(rgb.shape[1], rgb.shape[0])
        rows = np.pad(rgb.reshape(len(rgb), -1), ((0, 0), (0, image.getRowSize() - rgb[0].size)))
        ctypes.memmove(int(image.getRawImage()), rows.ctypes.data, rows.size)

    return fill


def with_sentence(text: str, *score: float) -> Callable[[Any], None]:
    def fill(bottle: Any) -> None:
        bottle.clear()
        bottle.addString(text)
        for each in score:
            bottle.addFloat64(each)

    return fill
