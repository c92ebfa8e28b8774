"""The installed worlds, robot descriptions and configuration."""

from pathlib import Path

from ament_index_python.packages import get_package_share_path


def asset(name: str = "") -> Path:
    return get_package_share_path("bodyrep_bringup") / name
