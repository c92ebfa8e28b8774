"""Pictures of the skin and of a named part, as RGB arrays."""

import math
from collections.abc import Collection, Sequence

import cv2
import numpy as np

from bodyrep.report.drawing import BLACK, FIELD_COLOUR, captioned, field_over
from bodyrep.schema.field import Field

NamedSkin = Sequence[tuple[str, int, str]]
"""Each taxel's patch, number and name."""

PAPER, UNNAMED = 245, (205, 205, 205)
PALETTE = (
    *((31, 119, 180), (44, 160, 44), (214, 39, 40), (148, 103, 189), (140, 86, 75), (227, 119, 194)),
    *((23, 190, 207), (255, 127, 14), (90, 90, 90), (0, 70, 120), (120, 140, 20), (150, 20, 90)),
)
CELLS = (3, 16)  # The least and the most pixels for a taxel.
LINE, MARGIN = 14, 4


def _name_colours(skin: NamedSkin) -> dict[str, tuple[int, int, int]]:
    names = sorted({name for _, _, name in skin} - {""})
    return {"": UNNAMED} | {name: PALETTE[index % len(PALETTE)] for index, name in enumerate(names)}


def taxel_colours(skin: NamedSkin, lit: Collection[tuple[str, int]]) -> np.ndarray:
    colours = _name_colours(skin)
    return np.array([FIELD_COLOUR if (patch, number) in lit else colours[name] for patch, number, name in skin])


def skin_picture(skin: NamedSkin, lit: Collection[tuple[str, int]], width: int) -> np.ndarray:
    """Each patch's taxels in the order of their numbers, in the colours of their names. The `lit` ones are yellow."""
    colours = _name_colours(skin)
    cell = int(np.clip(width / math.sqrt(2 * len(skin) + 1), *CELLS))
    patches: dict[str, list[tuple[int, str]]] = {}
    for patch, number, name in sorted(skin):
        patches.setdefault(patch, []).append((number, name))
    strips = [np.full((MARGIN, width, 3), PAPER, np.uint8)]
    for patch, taxels in patches.items():
        across = (width - 2 * MARGIN) // cell
        strip = np.full((LINE + cell * math.ceil(len(taxels) / across) + MARGIN, width, 3), PAPER, np.uint8)
        left = _write(strip, f"{patch}:", MARGIN, BLACK)
        for name in dict.fromkeys(name for _, name in taxels if name):
            left = _write(strip, name, left, colours[name])
        for index, (number, name) in enumerate(taxels):
            top, side = LINE + index // across * cell, MARGIN + index % across * cell
            strip[top : top + cell - 1, side : side + cell - 1] = (
                FIELD_COLOUR if (patch, number) in lit else colours[name]
            )
        strips.append(strip)
    return np.vstack(strips)


def place_picture(rgb: np.ndarray, name: str, known: bool, fields: Sequence[Field]) -> np.ndarray:
    picture = cv2.resize(rgb, fields[0].size) if fields else rgb
    for field in fields:
        picture = field_over(picture, field)
    answer = "Here." if fields else "I do not see it." if known else "I don't know."
    return captioned(picture, f"Where is my {name}? {answer}")


def _write(picture: np.ndarray, text: str, left: int, colour: Sequence[int]) -> int:
    font = cv2.FONT_HERSHEY_SIMPLEX, 0.38
    cv2.putText(picture, text, (left, LINE - 4), *font, colour, 1, cv2.LINE_AA)
    return left + cv2.getTextSize(text, *font, 1)[0][0] + 2 * MARGIN
