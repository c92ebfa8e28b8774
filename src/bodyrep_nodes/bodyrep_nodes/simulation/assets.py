"""The installed table scene."""

from bodyrep.simulation.descriptions import read_scene
from bodyrep.simulation.scene import Scene
from bodyrep_nodes.support.assets import asset


def load_scene() -> Scene:
    return read_scene(asset())
