"""Where to draw each taxel in space."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from bodyrep.report.skin_drawing import NamedSkin
from bodyrep.touch.layout import SkinLayout

# In metres. Skin that has no place on the robot is a flat panel, upright behind the frame's origin.
PITCH = 0.012
CORNER = (-0.25, -0.45, 0.55)
ACROSS = 48  # taxels
SAMPLED = 50  # taxels
SIZES = (0.004, 0.018)


@dataclass(frozen=True)
class PlacedPatch:
    frame: str
    """Empty for the panel."""
    members: list[int]
    """Indices into the skin."""
    points: np.ndarray
    taxel_size: float


def place_taxels(skin: NamedSkin, layout: SkinLayout, frames: Mapping[str, str]) -> Iterator[PlacedPatch]:
    groups: dict[tuple[str, bool], list[int]] = {}
    for index, (patch, number, _) in enumerate(skin):
        placed = patch in frames and (patch, number) in layout
        placed = placed and not np.isnan(layout.positions[layout.columns(patch, [number])]).any()
        groups.setdefault((patch, placed), []).append(index)
    top = 0
    for (patch, placed), members in groups.items():
        if placed:
            points = layout.positions[layout.columns(patch, [skin[index][1] for index in members])]
            gaps = np.linalg.norm(points[:SAMPLED, None] - points, axis=2)
            spacing = np.median(np.where(gaps > 0, gaps, np.inf).min(axis=1))
            yield PlacedPatch(frames[patch], members, points, float(np.clip(spacing, *SIZES)))
        else:
            rows, columns = np.divmod(np.arange(len(members)), ACROSS)
            yield PlacedPatch("", members, CORNER + PITCH * np.column_stack([0 * rows, columns, -top - rows]), PITCH)
            top += rows[-1] + 3
