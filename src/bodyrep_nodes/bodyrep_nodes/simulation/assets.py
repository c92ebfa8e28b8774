"""The installed worlds, robot descriptions and configuration."""

from pathlib import Path

from ament_index_python.packages import get_package_share_path

from bodyrep.simulation.descriptions import read_scene
from bodyrep.simulation.scene import Scene


def asset(name: str = "") -> Path:
    return get_package_share_path("bodyrep_bringup") / name


def load_scene() -> Scene:
    return read_scene(asset())
