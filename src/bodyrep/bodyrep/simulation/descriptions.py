"""Reads the scene's files: `urdf/` and `worlds/`, under a root folder."""

import functools
from pathlib import Path

import xacro

from bodyrep.simulation.scene import Scene

PACKAGED = Path(__file__).parent / "files"


def expand(path: Path, **arguments: object) -> str:
    mappings = {name: str(value) for name, value in arguments.items()}
    return xacro.process_file(str(path), mappings=mappings).toprettyxml(indent="  ")


@functools.cache
def read_scene(root: Path = PACKAGED) -> Scene:
    arm, rake = (expand(root / f"urdf/{name}.urdf.xacro") for name in ("arm", "rake"))
    return Scene.parse((root / "worlds/table.yaml").read_text(), arm, rake)
