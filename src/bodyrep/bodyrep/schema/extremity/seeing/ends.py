"""The places where a silhouette sticks out. Any of them may be the working end."""

import cv2
import numpy as np

from bodyrep.schema.extremity.seeing.outline import fronts
from bodyrep.schema.extremity.seeing.silhouette import closed, without_speckle

MAX_ENDS = 8
POINT, HEADING, STRENGTH, SALIENCE = slice(0, 2), slice(2, 4), 4, 5
"""An end's columns. Points are in image widths from the top left corner; strength is 0 in an unused row."""

# In pixels of the reduced frame.
DENSE = 9
GAPS = 9
SHORTEST_OUTLINE = 30
REACHES = (22,)  # along the outline, each way
SMOOTHING = 0.3  # of the reach
FAINTEST = 3.0

# In image widths.
TIP_RADIUS = 0.075
BORDER = 0.019
ROUNDS = 2


def find_ends(silhouette: np.ndarray, salience: np.ndarray) -> np.ndarray:
    """The strongest ends, shape (MAX_ENDS, 6). One that the image's border cuts off is none."""
    body = closed(without_speckle(silhouette, DENSE), GAPS)
    height, width = body.shape
    outlines = cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    outlines = [outline[:, 0].astype(np.float32) for outline in outlines if len(outline) >= SHORTEST_OUTLINE]
    ends = np.zeros((MAX_ENDS, 6), np.float32)
    if not outlines:
        return ends
    bulges = np.vstack([_bulges(outline, reach) for outline in outlines for reach in REACHES])
    bulges = bulges[np.argsort(-bulges[:, STRENGTH])[: MAX_ENDS + 2]]
    points, edge = (bulges[:, POINT] + 0.5) / width, (np.vstack(outlines)[::2] + 0.5) / width
    for _ in range(ROUNDS):
        points, _ = fronts(edge[None], points, bulges[:, HEADING], TIP_RADIUS, 45)
    bulges[:, POINT] = points
    bulges = bulges[((points > BORDER) & (points < (1 - BORDER, height / width - BORDER))).all(axis=1)][:MAX_ENDS]
    cells = (bulges[:, POINT] / (1, height / width) * salience.shape[::-1]).astype(int)
    ends[: len(bulges)] = np.column_stack([bulges, salience[cells[:, 1], cells[:, 0]]])
    return ends


def _bulges(outline: np.ndarray, longest: int) -> np.ndarray:
    """Where the smoothed outline stands farthest from the chord between its neighbours: (point, heading, strength)."""
    reach = min(longest, len(outline) // 4)
    padded = np.concatenate([outline[-2 * reach :], outline, outline[: 2 * reach]])
    smooth = cv2.GaussianBlur(padded, (1, reach // 2 * 4 + 1), 0, sigmaY=SMOOTHING * reach)
    behind, here, ahead = (smooth[start - 1 : start + len(outline) + 1] for start in (reach, 2 * reach, 3 * reach))
    out, chord = here - (behind + ahead) / 2, ahead - behind
    height = np.copysign(np.hypot(out[:, 0], out[:, 1]), out[:, 1] * chord[:, 0] - out[:, 0] * chord[:, 1])
    peaks = 1 + np.flatnonzero((height[1:-1] > np.maximum(height[:-2], FAINTEST)) & (height[1:-1] >= height[2:]))
    return np.column_stack([here[peaks], out[peaks] / height[peaks, None], height[peaks] / longest])
