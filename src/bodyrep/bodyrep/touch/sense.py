"""Touch without skin, from whichever source the settings name. The node and a bag's replay both use it."""

import math
from collections.abc import Sequence

import numpy as np

from bodyrep.errors import JointError, SettingError
from bodyrep.posture.joints import named
from bodyrep.posture.stream import JointStream
from bodyrep.settings import TouchSettings
from bodyrep.touch.contact import Contact
from bodyrep.touch.load import LoadSensor
from bodyrep.touch.switch import Switch

CLOSING, OPENING = 0.3, 0.25  # of the gripper's stroke
NEEDS_JOINTS = ("wrench", "effort", "gripper")


class TouchSense:
    """Each method returns the onsets and releases that its reading brought."""

    def __init__(self, settings: TouchSettings, joints: Sequence[str] = ()) -> None:
        """`joints` are those of the posture. With none, all count."""
        if settings.source == "gripper" and not settings.gripper_joint:
            raise SettingError("Touch from a gripper needs the setting 'gripper_joint'.")
        self.switch, self.load = Switch(settings), LoadSensor(settings)
        self._settings, self._chosen = settings, frozenset(joints)
        self._stream = JointStream(joints)
        self._efforts: dict[str, float] = {}
        self._gripper_heard = False

    @property
    def pressed(self) -> bool:
        return self.switch.pressed or self.load.pressed

    @property
    def concern(self) -> str:
        if self._settings.source == "effort" and not any(self._efforts.values()):
            return "The joint messages carry no effort. Choose another source of touch."
        if self._settings.source == "gripper" and not self._gripper_heard:
            return f"No position has come for the gripper joint {self._settings.gripper_joint}."
        return ""

    def on_switch(self, stamp: float, pressed: bool) -> list[Contact]:
        return list(filter(None, [self.switch.read(stamp, pressed)]))

    def on_silence(self, now: float) -> list[Contact]:
        return list(filter(None, [self.switch.wait(now)]))

    def on_force(self, stamp: float, force: Sequence[float]) -> list[Contact]:
        return self.load.read(stamp, np.array(force))

    def on_gripper(self, stamp: float, position: float) -> list[Contact]:
        if not math.isfinite(position):
            return []
        self._gripper_heard, settings = True, self._settings
        closure = (position - settings.gripper_open) / (settings.gripper_closed - settings.gripper_open)
        return self.on_switch(stamp, closure > (OPENING if self.switch.pressed else CLOSING))

    def on_joints(
        self, stamp: float, names: Sequence[str], positions: Sequence[float], efforts: Sequence[float]
    ) -> list[Contact]:
        joints, source, zeros = named(names, positions), self._settings.source, self._stream.false_zeros
        if posture := self._stream.read(stamp, joints):
            self.load.move(posture)
        if self._stream.false_zeros > zeros:
            return []
        if source == "gripper":
            return self.on_gripper(stamp, joints.get(self._settings.gripper_joint, math.nan))
        if source != "effort":
            return []
        if len(efforts) not in (0, len(names)):
            raise JointError(f"Got {len(names)} joint names but {len(efforts)} efforts.")
        fresh = {
            name: effort
            for name, effort in zip(names, efforts, strict=False)
            if math.isfinite(effort) and name in (self._chosen or joints)
        }
        self._efforts |= fresh
        return self.load.read(stamp, np.array(list(self._efforts.values()))) if fresh else []
