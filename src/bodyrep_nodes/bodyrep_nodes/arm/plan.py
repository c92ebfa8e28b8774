"""What to start for a physical arm."""

import dataclasses
import difflib
from pathlib import Path

from bodyrep.arm.config import ArmConfig, ArmSettings, check_ros_name
from bodyrep.arm.probing import Probing
from bodyrep.errors import SettingError
from bodyrep.settings import TouchSettings
from bodyrep_nodes.support.assets import asset
from bodyrep_nodes.support.node_plan import NodePlan, names_beside, read_graph


def config_file(given: str) -> Path:
    """`given` is a path, or the name of a shipped file."""
    shipped = {path.stem: path for path in sorted(asset("config/arms").glob("*.yaml"))}
    if (path := shipped.get(given.lower()) or Path(given).expanduser().absolute()).is_file():
        return path
    cause = f"There is no file {path}." if given else "The argument 'config' is needed."
    close = difflib.get_close_matches(given.lower(), shipped, n=1)
    hint = f"Did you mean '{close[0]}'?" if close else f"These are shipped, in {asset('config/arms')}, to copy too."
    raise SettingError(f"{cause} Give an arm's YAML file, or one of {', '.join(shipped)}. {hint}")


def read_config(path: Path, camera: str = "") -> ArmConfig:
    config = ArmConfig.read(path)
    check_ros_name(camera := camera or config.arm.camera)
    return dataclasses.replace(config, arm=ArmSettings.within(config.arm, camera=camera))


def graph(config: ArmConfig, model: Path, probe: bool = False, microphone: str = "") -> list[NodePlan]:
    arm, touch = config.arm, config.touch
    if probe:
        Probing(config.probing)
        if touch.source in ("key", "gripper"):
            raise SettingError(
                f"Probing must feel a collision, which '{touch.source}' cannot. Use a switch, wrench or effort."
            )
    values = vars(arm) | {
        "model": str(model),
        "names": str(names_beside(model)),
        "microphone": microphone,
        "naming": bool(arm.layout or microphone),
        "probe": probe,
        "patch": touch.patch,
        "switch": touch.topic or "switch",
        "wrench": touch.topic or "wrench",
        "felt_joints": touch.topic if touch.topic and touch.source == "gripper" else arm.joint_states,
    }
    tables = {"touch": vars(TouchSettings.within(touch)), "arm_prober": vars(config.probing)}
    return [
        dataclasses.replace(node, parameters=tables.get(node.name, {}) | node.parameters)
        for node in read_graph("config/arm_graph.yaml", values)
    ]
