"""The paper's scene, from the robot's own point of view: the table of the Gazebo world, in a choice of colours."""

from dataclasses import dataclass, field

import numpy as np

from bodyrep.simulation.cases import Case
from bodyrep.testbed import props
from bodyrep.testbed.arms import OWN, load_arm, with_rake
from bodyrep.testbed.stage import OUT_OF_SIGHT, Stage

WIDTH = 320
SUN, BRIGHTNESS = (-0.25, -0.3), 0.4
BLACK, FLOOR = [0.06, 0.06, 0.06, 1], [0.56, 0.59, 0.63, 1]


@dataclass(frozen=True)
class Colours:
    paints: dict[str, tuple[float, float, float]] = field(default_factory=dict)
    """By the names of the URDF's materials; the others stay as they are."""
    table_to_the_edges: bool = False
    """The floor has the table's colour."""


FAINT_ARM = dict.fromkeys(("shell", "joint"), (0.84, 0.76, 0.64))
GREY_ARM = dict.fromkeys(("shell", "joint", "glove"), (0.43, 0.43, 0.43))
FAINT_RAKE = dict.fromkeys(("handle", "steel"), (0.65, 0.55, 0.43))

REFERENCE = "faint arm and rake"
SCENES = {
    REFERENCE: Colours(FAINT_ARM | FAINT_RAKE, table_to_the_edges=True),
    "red rake": Colours(FAINT_ARM, table_to_the_edges=True),
    "grey arm and hand": Colours(GREY_ARM | FAINT_RAKE, table_to_the_edges=True),
    "as in Gazebo": Colours(),
}


class PaperTable(Stage):
    def __init__(self, colours: Colours, tool: bool, seed: int) -> None:
        super().__init__(with_rake() if tool else load_arm(OWN), np.random.default_rng([seed, tool]), WIDTH)
        self._arm = self._arm.repainted(colours.paints)
        spec, table = self._robot(), self.scene.table
        self._wood = [*table["colour"], 1]
        size, middle = [table["depth"] / 2, table["width"] / 2, 0.01], table["near_edge"] + table["depth"] / 2
        props.add_shape(spec.worldbody, props.BOX, size, self._wood, pos=[middle, 0, table["height"] - 0.01])
        floor = self._wood if colours.table_to_the_edges else FLOOR
        props.add_shape(spec.worldbody, props.BOX, [2, 2, 0.01], floor, pos=[0, 0, -0.01])
        for name in ("target", "fixed0", "fixed1"):
            props.add_target(spec, self.scene, BLACK, name)
        self._open(spec, SUN, BRIGHTNESS, shadows=False)

    def stage(self, case: Case) -> None:
        self._model.geom("target").rgba = self._wood if case.hidden_target else BLACK
        for index, place in enumerate(self.scene.fixed_targets):
            self.place(f"fixed{index}", place if case.fixed_targets else OUT_OF_SIGHT)
