"""An iCub's skin patches and joints, as its own software numbers and orders them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bodyrep.errors import JointError
from bodyrep.posture.joints import measured
from bodyrep.touch.layout_files import SLOTS, THERMAL_PADS

HAND_SLOTS = 192
PALM_THERMAL_PADS = (107, 119, 131, 139)


@dataclass(frozen=True)
class SkinPart:
    number: int
    body_part: int
    link: int
    port: str = ""
    """Under /<robot>/skin/. The legs are read only through skin events."""
    slots: int = 0

    @property
    def thermal_pads(self) -> np.ndarray:
        slots = np.arange(self.slots)
        return np.isin(slots, PALM_THERMAL_PADS) if self.slots == HAND_SLOTS else np.isin(slots % SLOTS, THERMAL_PADS)


SKIN_PARTS = {
    "left_hand": SkinPart(1, 3, 6, "left_hand", HAND_SLOTS),
    "left_forearm": SkinPart(2, 3, 4, "left_forearm", 384),
    "left_upper_arm": SkinPart(3, 3, 2, "left_arm", 768),
    "right_hand": SkinPart(4, 4, 6, "right_hand", HAND_SLOTS),
    "right_forearm": SkinPart(5, 4, 4, "right_forearm", 384),
    "right_upper_arm": SkinPart(6, 4, 2, "right_arm", 768),
    "torso": SkinPart(7, 1, 2, "torso", 768),
    "left_upper_leg": SkinPart(8, 5, 2),
    "left_lower_leg": SkinPart(9, 5, 3),
    "left_foot": SkinPart(10, 5, 5),
    "right_upper_leg": SkinPart(11, 6, 2),
    "right_lower_leg": SkinPart(12, 6, 3),
    "right_foot": SkinPart(13, 6, 5),
}
UPPER_BODY = tuple(patch for patch, part in SKIN_PARTS.items() if part.port)

_ARM = (
    *("shoulder_pitch", "shoulder_roll", "shoulder_yaw", "elbow", "wrist_prosup", "wrist_pitch", "wrist_yaw"),
    *("hand_finger", "thumb_oppose", "thumb_proximal", "thumb_distal", "index_proximal", "index_distal"),
    *("middle_proximal", "middle_distal", "pinky"),
)
JOINTS = {
    "head": ("neck_pitch", "neck_roll", "neck_yaw", "eyes_tilt", "eyes_version", "eyes_vergence"),
    "torso": ("torso_yaw", "torso_roll", "torso_pitch"),
    "left_arm": tuple(f"l_{name}" for name in _ARM),
    "right_arm": tuple(f"r_{name}" for name in _ARM),
}
BARE = {"head": 3, "left_arm": 7, "right_arm": 7}
"""How many joints a part has without eyes or a hand, as in some simulators."""


def joints_in_radians(part: str, degrees: Sequence[float]) -> dict[str, float]:
    names = JOINTS[part]
    if len(degrees) not in (len(names), BARE.get(part)):
        raise JointError(f"It has {len(degrees)} values, and an iCub's {part} has {len(names)} joints.")
    return measured(dict(zip(names, map(math.radians, degrees), strict=False)))
