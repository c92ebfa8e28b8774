"""The installed worlds, robot descriptions and configuration."""

from pathlib import Path

import xacro
from ament_index_python.packages import get_package_share_path

from bodyrep.simulation.scene import Scene


def asset(name: str) -> Path:
    return get_package_share_path("bodyrep_bringup") / name


def expand(name: str, **arguments: object) -> str:
    mappings = {key: str(value) for key, value in arguments.items()}
    return xacro.process_file(str(asset(name)), mappings=mappings).toprettyxml(indent="  ")


def load_scene() -> Scene:
    return Scene.parse(
        asset("worlds/table.yaml").read_text(), expand("urdf/arm.urdf.xacro"), expand("urdf/rake.urdf.xacro")
    )
