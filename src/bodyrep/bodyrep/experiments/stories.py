"""Runs in the MuJoCo test bed in which something changes, or pointedly does not. Errors are in % of the width."""

import math
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np

from bodyrep.model import BodyModel
from bodyrep.report import drawing
from bodyrep.testbed.conditions import SCENES
from bodyrep.testbed.viewpoints import GAZE_LIMITS
from bodyrep.testbed.world import World

# In touches.
AT_FIRST = 40
WAVING = 10
AFTER_TAKING, AFTER_DROPPING, AFTER_A_BUMP = 15, 5, 20
WITH_GAZE = (20, 50, 100, 200)
QUIET = 1000

ASKED = 60  # pixels, for recall
FAR = 0.15  # [image widths] from all of the exam's points
LIGHT_PATH = (0.2, 0.1, 0)  # It comes from one side, in shares of the distance of a light that is elsewhere.


@dataclass(frozen=True)
class Story:
    kind: str
    arm: str
    scene: str
    view: str
    seed: int


@dataclass
class Record:
    story: Story
    figures: dict[str, float] = field(default_factory=dict)
    events: dict[str, list[str]] = field(default_factory=dict)
    """What was noticed in each part of the story."""
    starts: dict[str, int] = field(default_factory=dict)
    """After how many touches each part began."""
    curve: dict[int, float] = field(default_factory=dict)
    """The error, by touches."""
    pictures: dict[str, np.ndarray] = field(default_factory=dict)


class _Teller:
    def __init__(self, story: Story, world: World) -> None:
        self.record, self.world, self.model = Record(story), world, BodyModel(seed=story.seed)
        self.touches = 0
        self.unnoticed = 0
        """Frames that got a field although nothing had yet been noticed."""

    def touch(self, part: str, times: int, pressing: bool = True, every: int = 1) -> float:
        """Returns the error at the end."""
        exam, events = self.world.exam(), self.record.events.setdefault(part, [])
        self.record.starts.setdefault(part, self.touches)
        for _ in range(times):
            frames = list(self.world.tap(pressing=pressing))
            for frame in frames:
                events += self.model.observe(**vars(frame))
                self.model.attend()
                self.unnoticed += not events and self.model.field(frame.joints) is not None
            self.touches += pressing
            if self.touches % every == 0:
                self.record.curve[self.touches] = exam.score(self.model.field).error_percent
        frame = next((frame for frame in frames if frame.touched), frames[-1])
        picture = drawing.field_over(frame.rgb, self.model.field(frame.joints))
        self.record.pictures[part] = drawing.with_truth(picture, self.world.true_pixel(frame.joints))
        return self.record.curve[self.touches]

    def note(self, name: str, value: float) -> None:
        self.record.figures[name] = float(value)

    def tools(self) -> None:
        world = self.world
        self.note("bare hand", self.touch("bare hand", AT_FIRST))
        self.recall("hand")
        world.hold("rake")
        self.shine("bare hand")
        self.touch("rake held", WAVING, pressing=False)
        self.shine("rake held")
        self.touch("rake used", AFTER_TAKING)
        self.shine("rake used")
        self.shine("rake used, in a lit room", dark=False)

    def swaps(self) -> None:
        self.touch("bare hand", AT_FIRST)
        steps = [("rake", "rake taken"), (None, "rake dropped"), ("stick", "stick taken"), ("rake", "rake for stick")]
        for tool, part in steps:
            self.world.hold(tool)
            self.change(part, AFTER_TAKING if tool else AFTER_DROPPING)
        self.recall("tool")

    def bumps(self) -> None:
        self.touch("before", AT_FIRST)
        self.bump("bumped")
        with tempfile.TemporaryDirectory() as folder:
            self.model.save(Path(folder, "model.npz"))
            self.model = BodyModel.load(Path(folder, "model.npz"))
        self.bump("bumped between runs")

    def bump(self, part: str) -> None:
        self.world.bump()
        self.note(f"{part}, if unnoticed", self.world.exam().score(self.model.field).error_percent)
        self.change(part, AFTER_A_BUMP)

    def change(self, part: str, touches: int) -> None:
        self.unnoticed = 0
        self.note(part, self.touch(part, touches))
        self.note(f"{part}, frames answered as before", self.unnoticed)

    def gaze(self) -> None:
        for before, touches in zip((0, *WITH_GAZE), WITH_GAZE, strict=False):
            self.note(f"moving gaze, {touches} touches", self.touch("moving gaze", touches - before, every=10))
        self.note(
            "moving gaze, joints found", set(self.model.schema.learner.facts()["gaze"].split(", ")) == set(GAZE_LIMITS)
        )
        self.note("moving gaze, within the radius", self.world.exam().score(self.model.field).within_radius_percent)

    def quiet(self) -> None:
        self.note(f"{QUIET} touches", self.touch("nothing changes", QUIET, every=50))

    def recall(self, name: str) -> None:
        """An unanswered pixel counts as 100."""
        exam, size = self.world.exam(), self.world.size
        recalled = [(pixel, self.model.recall(pixel)) for pixel in exam.pixels[:ASKED]]
        misses = [math.dist(self.world.true_pixel(joints), at) if joints else size[0] for at, joints in recalled]
        self.note(f"recall, {name}", 100 * np.median(misses) / size[0])
        self.note(f"recall, {name}, answered", 100 * np.mean([joints is not None for _, joints in recalled]))
        been = np.array([self.world.true_pixel(frame.joints) for _ in range(20) for frame in self.world.tap()])
        been, anywhere = np.vstack([been, exam.pixels]), np.random.default_rng(0).uniform(0, size, (300, 2))
        far = anywhere[np.linalg.norm(anywhere[:, None] - been, axis=2).min(axis=1) > FAR * size[0]]
        if len(far):
            self.note(f"recall, {name}, far pixels refused", 100 * np.mean([not self.model.recall(at) for at in far]))

    def shine(self, name: str, dark: bool = True) -> None:
        """The neuron's response to a light at the fingertips, along the rake, and well to one side of both."""
        world = self.world
        responses: dict[str, list[float]] = {}
        for angles in world.effector.touching_postures(5, np.random.default_rng(0)):
            tip, hand = (np.array(world.true_pixel(world.joints(angles), bare)) for bare in (False, True))
            aside = (tip - hand)[::-1] * [1, -1] / np.linalg.norm(tip - hand) * 0.25 * world.size[0]
            aside *= np.sign(aside @ (np.divide(world.size, 2) - tip))
            places = {"hand": hand, "shaft": (hand + 2 * tip) / 3, "tip": tip, "elsewhere": tip + aside}
            for place, pixel in places.items():
                if not ((pixel > 0) & (pixel < world.size)).all():
                    continue
                for nearing in LIGHT_PATH:
                    self.model.observe(**vars(world.light_point(angles, pixel + nearing * aside, dark)))
                attention = self.model.attend()
                responses.setdefault(place, []).append(attention.response if attention else 0)
        for place, values in responses.items():
            self.note(f"neuron, {name}, light at {place}", np.median(values))


def tell(story: Story) -> Record:
    cv2.setNumThreads(1)
    with World(story.arm, replace(SCENES[story.scene], gaze=story.kind == "gaze"), story.view, story.seed) as world:
        teller = _Teller(story, world)
        getattr(teller, story.kind)()
    return teller.record
