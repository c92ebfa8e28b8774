"""The far end of a silhouette."""

import cv2
import numpy as np

SMALLEST_BODY = 30  # pixels
TIP_LENGTH = 6
_STEPS = np.ones((3, 3), np.uint8), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


def _walk(body: np.ndarray, start: np.ndarray) -> np.ndarray:
    """For each pixel of `body`, how many steps short of the end of a walk from `start` it lies, plus 1."""
    reached, remaining, count = start & body, np.zeros(body.shape, np.uint8), 0
    for step in range(255):
        remaining += reached
        reached = cv2.dilate(reached, _STEPS[step % 2]) & body
        if count == (count := cv2.countNonZero(reached)):
            break
    return remaining


def far_end(silhouette: np.ndarray, occupancy: np.ndarray) -> np.ndarray | None:
    count, labels, stats, _ = cv2.connectedComponentsWithStats(silhouette)
    if count < 2 or stats[1:, cv2.CC_STAT_AREA].max() < SMALLEST_BODY:
        return None
    body = (labels == 1 + stats[1:, cv2.CC_STAT_AREA].argmax()).view(np.uint8)
    root = body.copy()
    root[2:-2, 2:-2] = 0
    if not root.any():
        root.flat[((occupancy + 1e-6) * body).argmax()] = 1
    remaining = _walk(body, root)
    rows, columns = np.nonzero(remaining)
    points, depth = np.column_stack([columns, rows]), remaining[rows, columns]
    if depth.max() < 3 * TIP_LENGTH:
        return None
    tip, shaft = (
        points[depth <= 1.5 * TIP_LENGTH],
        points[(depth > 1.5 * TIP_LENGTH) & (depth <= 3 * TIP_LENGTH)],
    )
    heading = tip.mean(axis=0) - shaft.mean(axis=0)
    heading /= np.linalg.norm(heading) + 1e-9
    along = tip @ heading
    return tip.mean(axis=0) + heading * (np.quantile(along, 0.9) - along.mean())
