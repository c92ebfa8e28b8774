"""What to start for a simulation. The launch file and the demo both follow this plan."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from scipy.spatial.transform import Rotation

from bodyrep.simulation.descriptions import expand
from bodyrep.simulation.looks import LOOKS, REFERENCE, Look, teacher_colours
from bodyrep_nodes.settings import SimulationSettings, TeacherSettings
from bodyrep_nodes.simulation.assets import asset, load_scene

BRIDGE_FILE = "config/sim_bridge.yaml"


def tied_to_parent(signal: str) -> list[str]:
    """A command prefix. Without it, a parent that is killed leaves the process running."""
    return ["setpriv", "--pdeathsig", signal]


@dataclass(frozen=True)
class NodePlan:
    name: str
    executable: str
    parameters: dict[str, Any] = field(default_factory=dict)
    remappings: dict[str, str] = field(default_factory=dict)

    def arguments(self, folder: Path) -> list[str]:
        """Its ROS arguments. Parameters go through a file in `folder`, as JSON, in which text stays text."""
        arguments = ["--ros-args", "--remap", f"__node:={self.name}"]
        if self.parameters:
            path = folder / f"{self.name}.yaml"
            path.write_text(json.dumps({"/**": {"ros__parameters": self.parameters}}, ensure_ascii=False))
            arguments += ["--params-file", str(path)]
        for source, target in self.remappings.items():
            arguments += ["--remap", f"{source}:={target}"]
        return arguments


def names_beside(model: Path) -> Path:
    return model.with_suffix(".names.npz")


def _teaching(settings: SimulationSettings) -> bool:
    return settings.naming and not settings.light_point


def graph(settings: SimulationSettings, model: Path) -> list[NodePlan]:
    derived = {
        "model": str(model),
        "channels": list(settings.staged.channels),
        "ignore": [] if settings.staged.needs_touch else ["touch"],
        "microphone": getattr(settings, "microphone", ""),
        "tapping": not settings.light_point,
        "names": str(names_beside(model)),
        "teaching": _teaching(settings),
        "lesson_after": settings.touches or TeacherSettings.lesson_after,
    }
    values = {f"${name}": value for name, value in (vars(settings) | derived).items()}
    return [
        NodePlan(
            name,
            name,
            {  # ROS cannot tell an empty list's type.
                key: chosen
                for key, value in entry.get("parameters", {}).items()
                if (chosen := values.get(str(value), value)) != []
            },
            entry.get("remappings", {}),
        )
        for name, entry in yaml.safe_load(asset("config/sim_graph.yaml").read_text()).items()
        if values.get(entry.get("if"), True)
    ]


def write_world(settings: SimulationSettings, folder: Path) -> Path:
    look = LOOKS[REFERENCE] if settings.case else Look()
    for model in ("arm", "rake"):
        urdf = expand(asset(f"urdf/{model}.urdf.xacro"), skin=_teaching(settings))
        (folder / f"{model}.urdf").write_text(look.painted(urdf))
    teacher_skin, sleeve = (" ".join(map(str, rgb)) for rgb in teacher_colours(settings.seed))
    rack = load_scene().rack
    rack_pose = [*rack[:3, 3], *Rotation.from_matrix(rack[:3, :3]).as_euler("xyz")]
    world = folder / "table.sdf"
    world.write_text(
        expand(
            asset("worlds/table.sdf.xacro"),
            arm=folder / "arm.urdf",
            rake=folder / "rake.urdf",
            rack_pose=" ".join(f"{value:.6f}" for value in rack_pose),
            hidden_target=settings.staged.hidden_target,
            fixed_targets=settings.staged.fixed_targets,
            plain=look.plain,
            target_scale=look.target_scale,
            teacher=_teaching(settings),
            teacher_skin=teacher_skin,
            sleeve=sleeve,
            dark=settings.light_point,
            pace=settings.pace,
            camera_width=settings.camera_width,
            camera_rate=settings.camera_rate,
        )
    )
    return world


def gazebo_command(world: Path, display: bool = False) -> list[str]:
    """The server alone, and without a shell, so that a signal reaches it. It holds nothing worth saving."""
    rendering = [] if display else ["--headless-rendering"]
    return [*tied_to_parent("KILL"), "gz", "sim", "-s", "-r", *rendering, str(world)]
