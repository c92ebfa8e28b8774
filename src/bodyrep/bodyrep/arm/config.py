"""The one file that sets up the graph for an arm. config/arms/ holds examples."""

import re
from dataclasses import dataclass
from pathlib import Path

from bodyrep.declarations import Settings, redeclared, refuse_unknown, setting
from bodyrep.errors import SettingError, SkinError
from bodyrep.settings import CameraTiming, JointChoice, MethodChoice, NamingSettings, ProbingSettings, TouchSettings
from bodyrep.touch.layout_files import SHIPPED, read_layout
from bodyrep.touch.sense import TouchSense
from bodyrep.yaml_files import as_typed, read_mapping, table


@dataclass(frozen=True)
class SkinPlaces(Settings):
    layout: tuple[str, ...] = redeclared(NamingSettings, "layout")
    frames: tuple[str, ...] = setting((), "For RViz, the TF frame of each patch's positions, such as `palm=tool0`.")
    frame: str = setting("world", "RViz's fixed frame. Skin without positions or a frame is drawn flat in it.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if odd := [pair for pair in self.frames if not re.fullmatch(r"\w+=[\w/.-]+", pair)]:
            raise SettingError(f"Setting 'frames' pairs a patch with a frame, as in palm=tool0; not {odd[0]!r}.")


@dataclass(frozen=True)
class ArmSettings(SkinPlaces, MethodChoice, CameraTiming, JointChoice):
    camera: str = setting("image_raw", "The camera's topic, raw or compressed.")
    joint_states: str = setting("joint_states", "The topic of the joints.")
    robot_description: str = setting("robot_description", "The topic of the URDF. Only probing and RViz read it.")


@dataclass(frozen=True)
class ArmTouchSettings(TouchSettings):
    topic: str = setting("", "The `Bool` or the `WrenchStamped`; or a gripper's own `JointState`.")


@dataclass(frozen=True)
class ArmConfig:
    arm: ArmSettings
    touch: ArmTouchSettings
    probing: ProbingSettings

    @classmethod
    def read(cls, path: Path) -> "ArmConfig":
        given = read_mapping(path)
        try:
            if not given:
                raise SettingError("There is nothing. Start from config/arms/generic.yaml.")
            tables: dict[str, type[Settings]] = {"touch": ArmTouchSettings, "probing": ProbingSettings}
            for name in given.keys() - ArmSettings.declarations().keys():
                if homes := [key for key, kind in tables.items() if name in kind.declarations()]:
                    raise SettingError(f"'{name}' belongs under '{homes[0]}'. Indent it.")
            refuse_unknown(given, [*ArmSettings.declarations(), *tables])
            arm = as_typed(ArmSettings, {key: value for key, value in given.items() if key not in tables})
            arm = ArmSettings.within(arm, layout=[_beside(path, source) for source in arm.layout])
            touch = as_typed(ArmTouchSettings, table(given, "touch", ArmTouchSettings.declarations()))
            if touch.topic and not given["touch"].get("source"):
                raise SettingError(f"Say what {touch.topic} is, with 'source': switch, wrench or gripper.")
            probing = as_typed(ProbingSettings, table(given, "probing", ProbingSettings.declarations()))
            config = cls(arm, touch, ProbingSettings.within(probing, joints=probing.joints or arm.joints))
            config._check()
        except (SettingError, SkinError) as error:
            raise SettingError(f"In {path}: {error}") from None
        return config

    def _check(self) -> None:
        arm, touch = self.arm, self.touch
        read_layout(arm.layout)
        TouchSense(touch)
        if touch.topic and touch.source in ("effort", "key"):
            raise SettingError(f"Touch from '{touch.source}' reads no 'topic'. Leave that out, or change 'source'.")
        for name in (arm.camera, arm.joint_states, arm.robot_description, touch.topic or "x", self.probing.controller):
            check_ros_name(name)
        for joints in (arm.joints, self.probing.joints):
            if twice := [name for name in joints if joints.count(name) > 1]:
                raise SettingError(f"'joints' names {twice[0]} twice.")


def check_ros_name(name: str) -> None:
    if not re.fullmatch(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", name, re.ASCII):
        raise SettingError(f"{name!r} is no ROS name. One has letters, digits and _, in parts that / divides.")


def _beside(config: Path, source: str) -> str:
    patch, equals, file = source.partition("=") if re.match(r"\w+=", source) else ("", "", source)
    return patch + equals + str(file if file in SHIPPED else config.absolute().parent / Path(file).expanduser())
