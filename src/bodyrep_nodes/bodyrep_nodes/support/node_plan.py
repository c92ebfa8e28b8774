"""The nodes of a graph, as a file under config/ lists them."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from bodyrep_nodes.support.assets import asset

SPEAK_YARP = ("yarp_bridge", "stand_in_icub")


def yarp_program(name: str) -> str:
    """`BODYREP_YARP` may name an environment that holds YARP and its Python, where that is not ROS's own."""
    return str(Path(prefix, "bin", name)) if (prefix := os.environ.get("BODYREP_YARP")) else name


def tied_to_parent(signal: str) -> list[str]:
    """A command prefix. Without it, a parent that is killed leaves the process running."""
    return ["setpriv", "--pdeathsig", signal]


@dataclass(frozen=True)
class NodePlan:
    name: str
    executable: str
    parameters: dict[str, Any] = field(default_factory=dict)
    remappings: dict[str, str] = field(default_factory=dict)

    @property
    def interpreter(self) -> list[str]:
        return [yarp_program("python")] if self.executable in SPEAK_YARP and os.environ.get("BODYREP_YARP") else []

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


def read_graph(file: str, given: Mapping[str, Any]) -> list[NodePlan]:
    values = {f"${name}": value for name, value in given.items()}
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
        for name, entry in yaml.safe_load(asset(file).read_text()).items()
        if values.get(entry.get("if"), True)
    ]
