"""How the paper's scene is coloured. That decides more of the published model's results than its parameters do."""

import xml.etree.ElementTree as ET
from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True)
class Palette:
    paints: dict[str, tuple[float, float, float]] = field(default_factory=dict)
    """By the names of the URDF's materials; the others stay as they are."""
    plain: bool = False
    """The table and the floor are of one colour, with no shadows."""
    target_scale: float = 1.0

    def painted(self, urdf: str) -> str:
        robot = ET.fromstring(urdf)
        for name, rgb in self.paints.items():
            for colour in robot.iterfind(f"material[@name='{name}']/color"):
                colour.set("rgba", " ".join(map(str, [*rgb, 1])))
        return ET.tostring(robot, "unicode")


FAINT_ARM = dict.fromkeys(("shell", "joint"), (0.84, 0.76, 0.64))
GREY_ARM = dict.fromkeys(("shell", "joint", "glove"), (0.43, 0.43, 0.43))
FAINT_RAKE = dict.fromkeys(("handle", "steel"), (0.65, 0.55, 0.43))
PALE_HAND = {"glove": (0.42, 0.53, 0.71)}
LARGE = 1.85

REFERENCE = "reference"
PALETTES = {
    REFERENCE: Palette(FAINT_ARM | PALE_HAND | FAINT_RAKE, True, LARGE),
    "small target": Palette(FAINT_ARM | PALE_HAND | FAINT_RAKE, True),
    "grey arm and hand": Palette(GREY_ARM | FAINT_RAKE, True, LARGE),
    "as in the demo": Palette(),
}

SKIN_TONES = np.array([(0.95, 0.78, 0.66), (0.33, 0.2, 0.14)])
GLOVED = 0.3


def teacher_colours(seed: int) -> tuple[list[float], list[float]]:
    """Of the hand and the sleeve. They change with the seed, so that nothing can come to rely on them."""
    rng = np.random.default_rng([seed, 7])
    glove, sleeve = rng.uniform(0.1, 0.9, (2, 3))
    bare = SKIN_TONES[0] + rng.random() * (SKIN_TONES[1] - SKIN_TONES[0])
    return (glove if rng.random() < GLOVED else bare).round(2).tolist(), sleeve.round(2).tolist()
