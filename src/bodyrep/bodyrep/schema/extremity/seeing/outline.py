"""The edge of a silhouette as points, and the front of it that faces one way. Lengths are in image widths."""

import math

import cv2
import numpy as np

from bodyrep.schema.extremity.seeing.silhouette import closed, without_speckle

MAX_POINTS = 384
NOWHERE = -9.0  # Fills the unused rows.

# In pixels of the reduced frame. Gentle, so that thin fingers stay.
DENSE = 6
GAPS = 3
SHORTEST = 20

CORNER_DEPTH = 0.007
RIM = 0.8  # of the radius
BEYOND = 0.0015  # An edge pixel's middle lies this far inside the edge.


def outline_of(silhouette: np.ndarray) -> np.ndarray:
    """Shape (MAX_POINTS, 2), from the top left corner."""
    body = closed(without_speckle(silhouette, DENSE), GAPS)
    contours = cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    points = np.vstack([np.empty((0, 2)), *(contour[:, 0] for contour in contours if len(contour) >= SHORTEST)])
    points = points[:: math.ceil(len(points) / MAX_POINTS) or 1]
    outline = np.full((MAX_POINTS, 2), NOWHERE, np.float32)
    outline[: len(points)] = (points + 0.5) / body.shape[1]
    return outline


def nearest(outlines: np.ndarray, centres: np.ndarray, count: int) -> np.ndarray:
    """The `count` points of each outline that are nearest to its centre."""
    x, y = (outlines[..., axis] - centres[:, axis, None].astype(np.float32) for axis in (0, 1))
    chosen = np.argpartition(x * x + y * y, count, axis=1)[:, :count]
    return outlines[np.arange(len(outlines))[:, None], chosen]


def fronts(
    outlines: np.ndarray, centres: np.ndarray, headings: np.ndarray, radius: float, angle: float
) -> tuple[np.ndarray, np.ndarray]:
    """The point midway between the two front corners within `radius` of each centre, and whether it is a front.

    A corner is the point that lies farthest `angle` degrees to one side of the heading. At 45, the result is the apex
    of a pointed end, the middle of a rake's head, or the gap between a gripper's fingertips. An outline that runs
    on ahead, out of the circle, has none: the hand has merged with what it holds, or with its shadow.
    """
    x, y = (outlines[..., axis] - centres[:, axis, None].astype(np.float32) for axis in (0, 1))
    right, down = headings.T[..., None].astype(np.float32)
    squares = x * x + y * y
    near = squares < radius**2
    ahead = np.where(near, (x * right + y * down) * math.cos(math.radians(angle)), np.float32(NOWHERE))
    aside = (y * right - x * down) * math.sin(math.radians(angle))
    reach = np.array([ahead - aside, ahead + aside])
    corners = np.maximum(reach - (reach.max(axis=2, keepdims=True) - CORNER_DEPTH), 0)
    shares = (corners / corners.sum(axis=2, keepdims=True)).mean(axis=0)
    offsets = np.column_stack([(shares * x).sum(axis=1), (shares * y).sum(axis=1)]) + BEYOND * headings
    found = near.any(axis=1)
    on_the_rim = np.where(squares > (RIM * radius) ** 2, ahead, np.float32(NOWHERE))
    runs_on = on_the_rim.max(axis=1) > ahead.max(axis=1) - CORNER_DEPTH / 2
    return centres + offsets * found[:, None], found & ~runs_on
