"""The arms, and the kinds of scene and of view."""

from dataclasses import dataclass

OWN = "bodyrep"
TUNED_ON = (OWN, "ur5", "kinova", "panda")
HELD_OUT = ("so101", "z1", "baxter", "pr2")
ARMS = {"held-out": HELD_OUT, "tuned-on": TUNED_ON, "all": TUNED_ON + HELD_OUT, "none": ()}
ARMS |= {arm: (arm,) for arm in ARMS["all"]}

VIEWS = ("own", "bystander", "close")
"""From beside the arm's base; from across the room, with the base in frame; from so near that the elbow leaves it."""


@dataclass(frozen=True)
class Conditions:
    clutter: bool = False
    """Textured surfaces, and objects lying about."""
    shadows: bool = False
    lighting: bool = False
    """The light drifts and is switched, and the camera is noisy."""
    distractors: bool = False
    target: bool = True
    guided: bool = False
    """A person holds the arm by its wrist, and moves it."""
    gaze: bool = False
    """The camera is on a neck that pans and tilts."""


SCENES = {
    "plain": Conditions(),
    "cluttered": Conditions(clutter=True),
    "shadows": Conditions(shadows=True),
    "lighting": Conditions(lighting=True),
    "distractors": Conditions(distractors=True),
    "no-target": Conditions(target=False),
    "guided": Conditions(guided=True),
    "mixed": Conditions(clutter=True, shadows=True, lighting=True, distractors=True),
}
