"""The places where a silhouette sticks out. Any of them may be the working end."""

import math

import cv2
import numpy as np

from bodyrep.schema.extremity.silhouette import closed, without_speckle

MAX_ENDS = 8
POINT, HEADING, STRENGTH, SALIENCE = slice(0, 2), slice(2, 4), 4, 5
"""An end's columns. Points are in image widths from the top left corner; strength is 0 in an unused row."""

# In pixels of the reduced frame.
DENSE = 9
GAPS = 9
SHORTEST_OUTLINE = 30
REACH = 22  # along the outline, each way
SMOOTHING = 0.3  # of the reach
FAINTEST = 3.0
TIP_RADIUS = 12
CORNER_ANGLE = 45  # degrees
CORNER_DEPTH = 2.0
AXIS_WIDTH = 2.5
BLUR = 1.3  # A silhouette is this much larger than the body.
BORDER = 2.5
ROUNDS = 2


def find_ends(silhouette: np.ndarray, salience: np.ndarray) -> np.ndarray:
    """The strongest ends, shape (MAX_ENDS, 6). One that the image's border cuts off is none."""
    body = closed(without_speckle(silhouette, DENSE), GAPS)
    height, width = body.shape
    outlines = cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    found = [_bulges(outline[:, 0].astype(np.float32)) for outline in outlines if len(outline) >= SHORTEST_OUTLINE]
    ends = np.zeros((MAX_ENDS, 6), np.float32)
    if not found:
        return ends
    bulges = np.vstack(found)
    bulges = bulges[np.argsort(-bulges[:, STRENGTH])[: MAX_ENDS + 2]]
    for _ in range(ROUNDS):
        bulges[:, POINT] = _tips(body, bulges[:, POINT], bulges[:, HEADING])
    bulges = bulges[
        ((bulges[:, POINT] > BORDER) & (bulges[:, POINT] < (width - 1 - BORDER, height - 1 - BORDER))).all(axis=1)
    ][:MAX_ENDS]
    used = ends[: len(bulges)]
    used[:, :SALIENCE] = bulges
    used[:, POINT] = (bulges[:, POINT] + 0.5) / width
    cells = (bulges[:, POINT] / (width, height) * salience.shape[::-1]).astype(int)
    used[:, SALIENCE] = salience[cells[:, 1], cells[:, 0]]
    return ends


def _bulges(outline: np.ndarray) -> np.ndarray:
    """Where the smoothed outline stands farthest from the chord between its neighbours: (point, heading, strength)."""
    reach = min(REACH, len(outline) // 4)
    padded = np.concatenate([outline[-2 * reach :], outline, outline[: 2 * reach]])
    smooth = cv2.GaussianBlur(padded, (1, reach // 2 * 4 + 1), 0, sigmaY=SMOOTHING * reach)
    behind, here, ahead = (smooth[start - 1 : start + len(outline) + 1] for start in (reach, 2 * reach, 3 * reach))
    out, chord = here - (behind + ahead) / 2, ahead - behind
    height = np.copysign(np.hypot(out[:, 0], out[:, 1]), out[:, 1] * chord[:, 0] - out[:, 0] * chord[:, 1])
    peaks = 1 + np.flatnonzero((height[1:-1] > np.maximum(height[:-2], FAINTEST)) & (height[1:-1] >= height[2:]))
    return np.column_stack([here[peaks], out[peaks] / height[peaks, None], height[peaks] / REACH])


_SIDES = np.array([-1, 1], np.float32)
_DISC = np.argwhere(np.hypot(*np.indices((2 * TIP_RADIUS + 1,) * 2) - TIP_RADIUS) < TIP_RADIUS)[:, ::-1] - TIP_RADIUS


def _tips(body: np.ndarray, points: np.ndarray, headings: np.ndarray) -> np.ndarray:
    """Move each point midway between the two front corners near it, and out to the edge.

    That is the apex of a pointed end, the middle of a rake's head, and the gap between a gripper's fingertips.
    """
    padded = cv2.copyMakeBorder(body, *[TIP_RADIUS] * 4, cv2.BORDER_CONSTANT)
    centres = np.clip(np.round(points), 0, np.array(body.shape[::-1]) - 1).astype(int)
    stride = np.array([1, padded.shape[1]])
    filled = padded.take(((centres + TIP_RADIUS) @ stride)[:, None] + _DISC @ stride).view(bool)
    sideways, disc = headings[:, ::-1] * _SIDES, _DISC.T.astype(np.float32)
    along, across = np.where(filled, headings @ disc, -99), sideways @ disc
    angle = math.radians(CORNER_ANGLE)
    diagonals = along * math.cos(angle) + _SIDES[:, None, None] * math.sin(angle) * across
    corners = np.maximum(diagonals - diagonals.max(axis=2, keepdims=True) + CORNER_DEPTH, 0)
    weights = (corners / corners.sum(axis=2, keepdims=True)).mean(axis=0)
    forward, aside = (weights * along).sum(axis=1), (weights * across).sum(axis=1)
    edge = np.where(np.abs(across - aside[:, None]) < AXIS_WIDTH, along, -99).max(axis=1) - BLUR
    tips = centres + np.maximum(forward, edge)[:, None] * headings + aside[:, None] * sideways
    return np.where(filled.any(axis=1, keepdims=True), tips, points)
