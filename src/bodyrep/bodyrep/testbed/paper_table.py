"""The paper's scene, from the robot's own point of view: the table of the Gazebo world, in a choice of palette."""

from dataclasses import replace

import numpy as np

from bodyrep.simulation.cases import Case
from bodyrep.simulation.palettes import Palette
from bodyrep.testbed import props
from bodyrep.testbed.arms import load_arm, with_rake
from bodyrep.testbed.conditions import OWN
from bodyrep.testbed.stage import OUT_OF_SIGHT, Stage

WIDTH = 320
SUN, BRIGHTNESS = (-0.25, -0.3), 0.4
FLOOR = [0.56, 0.59, 0.63, 1]


class PaperTable(Stage):
    def __init__(self, palette: Palette, tool: bool, seed: int) -> None:
        super().__init__(with_rake() if tool else load_arm(OWN), np.random.default_rng([seed, tool]), WIDTH)
        self.scene = replace(self.scene, target_radius=self.scene.target_radius * palette.target_scale)
        self._arm = replace(self._arm, urdf=palette.painted(self._arm.urdf))
        spec, table = self._robot(), self.scene.table
        self._wood, self._black = [*table["colour"], 1], [*self.scene.target_colour, 1]
        size, middle = [table["depth"] / 2, table["width"] / 2, 0.01], table["near_edge"] + table["depth"] / 2
        props.add_shape(spec.worldbody, props.BOX, size, self._wood, pos=[middle, 0, table["height"] - 0.01])
        floor = self._wood if palette.plain else FLOOR
        props.add_shape(spec.worldbody, props.BOX, [2, 2, 0.01], floor, pos=[0, 0, -0.01])
        for name in ("target", "fixed0", "fixed1"):
            props.add_target(spec, self.scene, self._black, name)
        self._open(spec, SUN, BRIGHTNESS, shadows=False)

    def stage(self, case: Case) -> None:
        self._model.geom("target").rgba = self._wood if case.hidden_target else self._black
        for index, place in enumerate(self.scene.fixed_targets):
            self.place(f"fixed{index}", place if case.fixed_targets else OUT_OF_SIGHT)
