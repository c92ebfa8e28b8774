"""Pictures of fields, salience and the posture map, as RGB arrays."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from bodyrep.posture.posture_map import Codebook
from bodyrep.schema.bimodal import Attention
from bodyrep.schema.field import Field
from bodyrep.vision.attention import GRID

FIELD_COLOUR = np.array([255, 214, 10], np.float32)
WHITE, BLACK, GREEN = (255, 255, 255), (20, 20, 20), (0, 190, 90)
SUBPIXEL_BITS = 4


def _fixed(values: Sequence[float]) -> tuple[int, ...]:
    return tuple(round(value * 2**SUBPIXEL_BITS) for value in values)


def _ring(picture: np.ndarray, centre: Sequence[float], radius: float, colour: Sequence[int], width: int) -> None:
    cv2.circle(picture, _fixed(centre), *_fixed([radius]), colour, width, cv2.LINE_AA, SUBPIXEL_BITS)


def tinted(rgb: np.ndarray, values: np.ndarray, colour: np.ndarray) -> np.ndarray:
    picture, gain = rgb.copy(), 0.7 / values.max()
    left, top, width, height = cv2.boundingRect((values > 1 / (255 * gain)).view(np.uint8))
    part = slice(top, top + height), slice(left, left + width)
    picture[part] = rgb[part] + gain * values[part][..., None] * (colour - rgb[part])
    return picture


def field_over(rgb: np.ndarray, field: Field | None) -> np.ndarray:
    """The frame with the field's density in yellow, a dot on its peak and a ring at its radius."""
    if field is None:
        return captioned(rgb, "not known", top=False)
    picture, line = tinted(rgb, field.density, FIELD_COLOUR), max(rgb.shape[1] // 320, 1)
    _ring(picture, field.peak, field.radius, WHITE, line)
    _ring(picture, field.peak, 1.6 * line, BLACK, cv2.FILLED)
    return picture


def with_answer(rgb: np.ndarray, field: Field) -> np.ndarray:
    """A field that was asked for, in green, to tell it from the present one."""
    picture = with_truth(cv2.resize(rgb, field.size), field.peak)
    _ring(picture, field.peak, field.radius, GREEN, 2 * max(picture.shape[1] // 320, 1))
    return picture


def with_truth(rgb: np.ndarray, pixel: Sequence[float]) -> np.ndarray:
    picture, line = rgb.copy(), max(rgb.shape[1] // 320, 1)
    cv2.drawMarker(picture, tuple(map(round, pixel)), GREEN, cv2.MARKER_CROSS, 9 * line, line)
    return picture


def with_responses(rgb: np.ndarray, attended: Iterable[Attention]) -> np.ndarray:
    """A dot on each attended thing, in the colour of the bimodal neuron's response."""
    picture = rgb.copy()
    for attention in attended:
        colour = heat(np.full((1, 1), 0.15 + 0.85 * attention.response, np.float32), (1, 1))[0, 0].tolist()
        _ring(picture, attention.pixel, rgb.shape[1] / 80, colour, cv2.FILLED)
    return picture


def captioned(rgb: np.ndarray, text: str, top: bool = True) -> np.ndarray:
    picture, scale = rgb.copy(), rgb.shape[1] / 320
    height = round(20 * scale)
    start = 0 if top else len(picture) - height
    picture[start : start + height] //= 3
    corner = round(6 * scale), start + round(14 * scale)
    cv2.putText(picture, text, corner, cv2.FONT_HERSHEY_SIMPLEX, 0.42 * scale, WHITE, 1, cv2.LINE_AA)
    return picture


def heat(values: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """A map in [0, 1] in false colour."""
    levels = cv2.convertScaleAbs(cv2.resize(values, size, interpolation=cv2.INTER_LINEAR), alpha=255)
    return cv2.cvtColor(cv2.applyColorMap(levels, cv2.COLORMAP_INFERNO), cv2.COLOR_BGR2RGB)


def with_cell(rgb: np.ndarray, cell: int, side: int = GRID) -> np.ndarray:
    picture, corner = rgb.copy(), np.array(divmod(cell, side)[::-1])
    start, end = (tuple((point * rgb.shape[1::-1] // side).tolist()) for point in (corner, corner + 1))
    cv2.rectangle(picture, start, end, GREEN, 2)
    return picture


def posture_map_picture(codebook: Codebook, winner: int, cell: int = 48) -> np.ndarray:
    """Each unit as one bar for each joint, scaled to that joint's range on the map. The winner is yellow."""
    picture = np.full((codebook.side * cell,) * 2 + (3,), 245, np.uint8)
    shares = (codebook.prototypes - codebook.prototypes.min(axis=0)) / (np.ptp(codebook.prototypes, axis=0) + 1e-9)
    edges = np.linspace(4, cell - 4, len(codebook.names) + 1).astype(int)
    for unit, heights in enumerate((2 + shares * (cell - 10)).astype(int)):
        row, column = divmod(unit, codebook.side)
        tile = picture[row * cell : (row + 1) * cell, column * cell : (column + 1) * cell]
        if unit == winner:
            tile[:] = FIELD_COLOUR
        for left, right, height in zip(edges, edges[1:], heights, strict=False):
            tile[cell - 4 - height : cell - 4, left : max(right - 1, left + 1)] = (50, 100, 170)
    return picture
