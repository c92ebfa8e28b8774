"""The one file that sets up the YARP bridge. config/icub.yaml is an example."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bodyrep.declarations import Settings, refuse_unknown, setting
from bodyrep.errors import SettingError, SkinError
from bodyrep.icub.body import JOINTS, SKIN_PARTS, UPPER_BODY
from bodyrep.touch.layout import SkinLayout
from bodyrep.touch.layout_files import SHIPPED, read_layout
from bodyrep.yaml_files import as_typed, read_mapping, table

SOURCES = ("events", "compensated", "raw")
PURPOSES = (
    *("skin_events", *(f"{patch}_skin" for patch in UPPER_BODY), *(f"{part}_joints" for part in JOINTS)),
    *("camera", "text", "speech"),
)
OUTPUTS = ("speech", "virtual_contacts")
TABLES = ("skin", "layouts", "masked", "ports")


@dataclass(frozen=True)
class RobotSettings(Settings):
    robot: str = setting("icub", "The first part of the robot's port names; `icubSim` in simulation.")
    name: str = setting("bodyrep", "The first part of the bridge's own port names.")
    joints: tuple[str, ...] = setting(("head", "torso", "right_arm"), "The parts to read.", choices=tuple(JOINTS))
    camera: str = setting("left", "The eye to look through.", choices=("left", "right", "none"))
    working_part: str = setting("right_hand", "The patch whose fingertips are learned.", choices=tuple(SKIN_PARTS))
    threshold: float = setting(7.0, "How far a raw or compensated taxel must move to be pressed.", limits=(0, 254))


@dataclass(frozen=True)
class IcubConfig:
    settings: RobotSettings
    skin: dict[str, str]
    """Each patch's source."""
    layouts: tuple[str, ...]
    """As `read_layout` takes them."""
    layout: SkinLayout
    masked: dict[str, frozenset[int]]
    ports: dict[str, str]
    """By purpose, the ports that are in use."""

    @classmethod
    def read(cls, path: Path) -> "IcubConfig":
        given = read_mapping(path)
        try:
            refuse_unknown(given, [*RobotSettings.declarations(), *TABLES])
            plain = {key: value for key, value in given.items() if key not in TABLES}
            if "joints" in plain:  # Left empty, it means none, and not the usual ones.
                plain["joints"] = plain["joints"] or []
            settings = as_typed(RobotSettings, plain)
            skin = _skin(table(given, "skin", SKIN_PARTS) if "skin" in given else dict.fromkeys(UPPER_BODY, "events"))
            layouts = _layouts(table(given, "layouts", [*SKIN_PARTS, "all"]), path.absolute().parent)
            masked = {patch: _taxels(patch, each) for patch, each in table(given, "masked", SKIN_PARTS).items()}
            return cls(settings, skin, layouts, read_layout(layouts), masked, _ports(settings, skin, given))
        except (SettingError, SkinError) as error:
            raise SettingError(f"In {path}: {error}") from None

    def own_port(self, purpose: str) -> str:
        return f"/{self.settings.name.strip('/')}/{purpose}:{'o' if purpose in OUTPUTS else 'i'}"

    def dead_taxels(self, patch: str) -> set[int]:
        """Those that are masked, or that the patch's layout leaves out."""
        slots = range(SKIN_PARTS[patch].slots if patch in self.layout.patch_names else 0)
        return {slot for slot in slots if (patch, slot) not in self.layout} | self.masked.get(patch, set())


def _skin(skin: dict[str, Any]) -> dict[str, str]:
    for patch, source in skin.items():
        if source not in (allowed := SOURCES if SKIN_PARTS[patch].port else SOURCES[:1]):
            raise SettingError(f"The skin of {patch} comes from one of {', '.join(allowed)}; not from {source!r}.")
    return skin


def _layouts(files: dict[str, Any], folder: Path) -> tuple[str, ...]:
    found = {
        patch: str(file if str(file) in SHIPPED else folder / Path(str(file)).expanduser())
        for patch, file in files.items()
    }
    return tuple(file if patch == "all" else f"{patch}={file}" for patch, file in found.items())


def _taxels(patch: str, listed: Any) -> frozenset[int]:
    if not (isinstance(listed, list) and all(type(each) is int and each >= 0 for each in listed)):
        raise SettingError(f"The masked taxels of {patch} are a list of numbers, not {str(listed)[:60]!r}.")
    return frozenset(listed)


def _ports(settings: RobotSettings, skin: Mapping[str, str], given: Mapping[str, Any]) -> dict[str, str]:
    robot = "/" + settings.robot.strip("/")
    ports = dict.fromkeys(PURPOSES, "") | {"text": "/speechRecognizer/recog/continuous:o", "speech": "/iSpeak"}
    for patch, source in skin.items():
        if source == "events":
            ports["skin_events"] = "/skinManager/skin_events:o"
        else:
            ports[f"{patch}_skin"] = f"{robot}/skin/{SKIN_PARTS[patch].port}{'' if source == 'raw' else '_comp'}"
    ports |= {f"{part}_joints": f"{robot}/{part}/state:o" for part in settings.joints}
    if settings.camera != "none":
        ports["camera"] = f"{robot}/cam/{settings.camera}"
    for purpose, port in table(given, "ports", PURPOSES).items():
        ports[purpose] = str(port) if ports[purpose] and port not in (None, False, "none") else ""
    used = {purpose: port for purpose, port in ports.items() if port}
    for port in (*used.values(), "/" + settings.name.strip("/")):
        if not re.fullmatch(r"/[\w/:.+-]{1,200}", port, re.ASCII):
            raise SettingError(f"{port!r} is no port name. One begins with / and has no spaces.")
    if re.search(r"rpc|command", used.get("speech", ""), re.IGNORECASE):
        raise SettingError(f"The bridge never writes to a port that takes commands, as {used['speech']} may.")
    return used
