"""Brings a learner's arrays from an older model file up to date. Each answers as it did when it was saved."""

import numpy as np

from bodyrep.posture.joints import MAX_JOINTS
from bodyrep.schema.learner import Arrays, nested, within


def upgraded(version: int, method: str, arrays: Arrays) -> Arrays:
    return _extremity_2(arrays) if (version, method) == (1, "extremity") else arrays


def _extremity_2(old: Arrays) -> Arrays:
    """Version 1 had one view, with no landmarks and a fixed gaze."""
    count, touches, surprised = old["state"].tolist()
    nowhere = np.full(MAX_JOINTS, np.nan)
    new = {"astray": np.array(0), "row": nowhere}
    new |= nested("gaze", {"names": np.empty(0, str), "origin": np.empty(0), "generators": np.empty((0, 3, 3))})
    for view, state in {"present": [count, -1, touches, 1, surprised], "former": [0, -1, 0, 1, 0]}.items():
        new |= nested(f"{view}.landmarks", {"row": nowhere, "sums": np.zeros((3, 1, 1), np.float32)})
        new[f"{view}.wardrobe.state"] = np.array(state)
    for index in range(count):
        new |= nested(f"present.wardrobe.guise{index}", _guise_2(within(f"guise{index}", old)))
    return new


def _guise_2(guise: Arrays) -> Arrays:
    """The numbers here were version 1's constants. It kept no outlines, so the ends stand in for them."""
    ends = guise["ends"]
    guise["outlines"] = np.full((len(ends), 384, 2), -9, np.float32)
    guise["outlines"][:, : ends.shape[1]] = np.where(ends[..., 4:5] > 0, ends[..., :2], -9)
    if "joints" in guise:
        scatter, doubt = guise["errors"]
        guise |= {
            "levers": np.full(len(guise["joints"]), 0.6),
            "length": np.array(2.0),
            "whitening": guise["whitening"] / 0.6**2,
            "track": guise["weights"],
            "tip": guise["weights"][:, :2],
            "offset": np.array(np.linalg.norm([0.009, 0.7 * scatter, doubt / 2])),
            "doubt": np.array(doubt),
        }
    return guise
