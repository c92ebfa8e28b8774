"""The nodes of a graph, as a file under config/ lists them."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import yaml

from bodyrep.arm.config import check_ros_name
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
    namespace: str = ""
    restart: bool = True

    @property
    def full_name(self) -> str:
        return f"{self.namespace}/{self.name}".lstrip("/")

    @property
    def interpreter(self) -> list[str]:
        return [yarp_program("python")] if self.executable in SPEAK_YARP and os.environ.get("BODYREP_YARP") else []

    def arguments(self, folder: Path) -> list[str]:
        """Its ROS arguments. Parameters go through a file in `folder`, as JSON, in which text stays text."""
        arguments = ["--ros-args", "--remap", f"__node:={self.name}"]
        if self.namespace:
            arguments += ["--remap", f"__ns:=/{self.namespace}"]
        # ROS cannot tell an empty list's type.
        if parameters := {name: value for name, value in self.parameters.items() if value not in ([], ())}:
            path = folder / f"{self.full_name.replace('/', '.')}.yaml"
            path.write_text(json.dumps({"/**": {"ros__parameters": parameters}}, ensure_ascii=False))
            arguments += ["--params-file", str(path)]
        for source, target in self.remappings.items():
            arguments += ["--remap", f"{source}:={target}"]
        return arguments


def names_beside(model: Path) -> Path:
    return model.with_suffix(".names.npz")


def read_graph(file: str, given: Mapping[str, Any]) -> list[NodePlan]:
    values = {f"${name}": value for name, value in given.items()}

    def filled(entry: Mapping[str, Any], key: str) -> dict[str, Any]:
        return {name: values.get(str(value), value) for name, value in entry.get(key, {}).items()}

    return [
        NodePlan(
            name, name, filled(entry, "parameters"), filled(entry, "remappings"), restart=entry.get("restart", True)
        )
        for name, entry in yaml.safe_load(asset(file).read_text()).items()
        if values.get(entry.get("if"), True)
    ]


def in_namespace(nodes: Iterable[NodePlan], namespace: str) -> list[NodePlan]:
    if namespace := namespace.strip("/"):
        check_ros_name(namespace)
    return [replace(node, namespace=namespace) for node in nodes]
