"""One arm in one random scene."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import mujoco
import numpy as np

from bodyrep.posture.joints import Joints
from bodyrep.simulation.kinematics import pose
from bodyrep.simulation.scene import Camera
from bodyrep.simulation.scoring import Exam
from bodyrep.testbed import props, viewpoints
from bodyrep.testbed.arms import TIP, load_arm
from bodyrep.testbed.conditions import OWN, Conditions
from bodyrep.testbed.stage import FRAME_PERIOD, Frame, Stage
from bodyrep.testbed.viewpoints import GAZE_LIMITS

WRIST = 0.085  # [m] back from the fingertips
FINGER_DEPTH = 0.03  # [m] What hides the point between the fingertips from this near is a finger.
GUIDE_TRIES = 8
CAMERA_TRIES = 200
VISIBLE_SHARE = 0.75
FRAMED = 0.44  # of the picture, each way from its middle
GLANCE_FRAMES = 3
NOISE_FRAMES = 7
SHOWN, HIDDEN = 0, 4  # MuJoCo's groups


class World(Stage):
    def __init__(self, arm: str, conditions: Conditions, view: str, seed: int, width: int = 320) -> None:
        super().__init__(load_arm(arm), rng := np.random.default_rng([seed, *f"{arm} {conditions}".encode()]), width)
        self._conditions, self._seed, self._time = conditions, seed, 0.0
        self._typical = self.effector.touching_postures(24, rng)
        self._gaze = np.zeros(len(GAZE_LIMITS))
        self._guide: props.Guide | None = None

        spec = self._robot()
        if rng.random() < 0.5:  # The other half keep the maker's colours.
            paints: dict[bytes, list[float]] = {}
            for geom in spec.geoms:
                geom.rgba = paints.setdefault(geom.rgba.tobytes(), props.random_colour(rng))
        self._compile(spec)
        self.camera = self._place_camera(view, arm == OWN)
        self._furnish(spec)
        self._open(spec, rng.uniform(-0.5, 0.5, 2), rng.uniform(0.3, 0.55), conditions.shadows)
        self.hold(None)
        if self._guide:  # A teacher keeps out of the camera's way.
            self._guide.stand(self._data, max(rng.uniform(-1, 1, (GUIDE_TRIES, 3)), key=self._visible_past_guide))
        self._daylight = self._model.light_diffuse.copy()
        self._switched = np.ones(3)
        noise = 5 if conditions.lighting else 1.5
        self._noise = rng.normal(0, noise, (NOISE_FRAMES, *self.size[::-1], 3)).astype(np.int8)

    def hold(self, tool: str | None) -> None:
        """Put one of `props.TOOL_LENGTHS` in the hand, or nothing."""
        tip, hand = self._tools[tool] if tool else np.zeros(3), self._arm.effector
        self.effector = replace(hand, chain=hand.chain.extended(pose(tip, [0, 0, 0])))
        self._model.geom("skin").pos = tip
        self._model.geom("skin").sameframe = 0
        for name in self._tools:
            geoms = self._model.geom_bodyid == self._model.body(name).id
            self._model.geom_group[geoms] = SHOWN if name == tool else HIDDEN
            self._model.geom_rgba[geoms, 3] = name == tool

    def bump(self) -> None:
        self.camera = viewpoints.bumped(self.camera, self._rng)

    def exam(self) -> Exam:
        exam = Exam.draw(self.effector, self.camera, self.size, self._seed)
        if not self._conditions.gaze:
            return exam
        rng = np.random.default_rng([self._seed, 3])
        postures = [joints | self._named(self._gaze_at(joints, rng)) for joints in exam.postures]
        return Exam(postures, np.array([self.true_pixel(joints) for joints in postures]), self.size[0])

    def true_pixel(self, joints: Joints, bare: bool = False) -> list[float]:
        """Of the working end, or of the fingertips even while they hold a tool."""
        return (self._arm.effector if bare else self.effector).pixel(joints, self._camera_at(joints), self.size)

    def tap(self, only_onset: bool = False, share: float = 1.0, pressing: bool = True) -> Iterator[Frame]:
        """The frames of one touch. `only_onset` draws just the first in contact and the one before it.

        Without `pressing`, the arm stops short of the target.
        """
        planned = self.plan_tap(share)
        count = len(planned.postures)
        gazes = np.tile(self._gaze, (count, 1))
        if self._conditions.gaze:  # A glance ahead to the target, or a drift that lasts the whole tap.
            self._gaze = self._gaze_at(self.joints(planned.postures[planned.onset]), self._rng)
            progress = np.arange(1, count + 1) / self._rng.choice([GLANCE_FRAMES, count])
            gazes += np.minimum(progress, 1)[:, None] * (self._gaze - gazes)
        for index, (angles, gaze, touching) in enumerate(zip(planned.postures, gazes, planned.touching, strict=True)):
            self._time += FRAME_PERIOD
            if (pressing or not touching) and (not only_onset or index in (planned.onset - 1, planned.onset)):
                joints = self.joints(angles) | self._named(gaze)
                yield Frame(self._time, self._photograph(angles, joints), joints, ["hand"] * touching)

    def light_point(self, angles: np.ndarray, pixel: np.ndarray, dark: bool) -> Frame:
        self._time += FRAME_PERIOD
        return Frame(self._time, self.draw_light_point(angles, pixel, dark), self.joints(angles), [])

    def _named(self, gaze: np.ndarray) -> dict[str, float]:
        return dict(zip(GAZE_LIMITS, gaze.tolist(), strict=True)) if self._conditions.gaze else {}

    def _camera_at(self, joints: Joints) -> Camera:
        if not self._conditions.gaze:
            return self.camera
        return viewpoints.turned(self.camera, *(joints[name] for name in GAZE_LIMITS))

    def _gaze_at(self, joints: dict[str, float], rng: np.random.Generator) -> np.ndarray:
        """Any gaze that keeps the fingertips in the picture."""
        for gaze in rng.uniform(-1, 1, (CAMERA_TRIES, len(GAZE_LIMITS))) * list(GAZE_LIMITS.values()):
            if self._framed(np.array(self.true_pixel(joints | self._named(gaze)))):
                return gaze
        return np.zeros(len(GAZE_LIMITS))

    def _framed(self, pixels: np.ndarray) -> bool:
        return bool(np.abs(pixels / self.size - 0.5).max() < FRAMED)

    def _place_camera(self, view: str, humanoid: bool) -> Camera:
        """Like a user, pick a place from which the fingertips can be seen at most touches."""
        head = self.scene.camera.pose[:3, 3] if humanoid else None
        tips = np.array([self.effector.chain.tip(posture) for posture in self._typical])
        tried = []
        for _ in range(CAMERA_TRIES):
            camera = viewpoints.random_camera(view, self.effector.region.mean(axis=0), head, self._rng)
            visible = self._visible_share(camera.pose[:3, 3]) if self._framed(camera.project(tips, self.size)) else -1
            tried.append((visible, camera))
            if visible >= VISIBLE_SHARE:
                break
        return max(tried, key=lambda attempt: attempt[0])[1]

    def _visible_past_guide(self, place: np.ndarray) -> float:
        assert self._guide
        self._guide.stand(self._data, place)
        return self._visible_share(self.camera.pose[:3, 3])

    def _visible_share(self, eye: np.ndarray) -> float:
        return float(np.mean([self._tip_shows(angles, eye) for angles in self._typical]))

    def _tip_shows(self, angles: np.ndarray, eye: np.ndarray) -> bool:
        self._pose(angles)
        sight = self._data.body(TIP).xpos - eye
        distance = np.linalg.norm(sight)
        hit = mujoco.mj_ray(self._model, self._data, eye, sight / distance, None, True, -1, np.zeros(1, np.int32))
        return hit < 0 or hit > distance - FINGER_DEPTH

    def _furnish(self, spec: mujoco.MjSpec) -> None:
        rng, scene, conditions = self._rng, self.scene, self._conditions
        props.add_room(spec, scene, conditions, rng)
        props.add_target(spec, scene, props.random_colour(rng) if conditions.target else [0.0] * 4)
        self._distractors = props.Distractors(spec, scene, rng) if conditions.distractors else None
        self._guide = props.Guide(spec, scene, rng) if conditions.guided else None
        offset = self.effector.chain.tip_offset
        ahead = offset[:3, :3].T @ offset[:3, 3]
        self._tools = props.add_tools(spec.body(TIP), ahead / np.linalg.norm(ahead), rng)

    def _pose(self, angles: np.ndarray) -> None:
        if self._guide:
            *_, before, last, tip = self._arm.effector.chain.frames(angles)[:, :3, 3]
            back = (last if np.linalg.norm(last - tip) > WRIST / 2 else before) - tip
            self._guide.move(self._data, self._time, tip + WRIST * back / np.linalg.norm(back))
        super()._pose(angles)

    def _photograph(self, angles: np.ndarray, joints: Joints) -> np.ndarray:
        if self._distractors:
            self._distractors.move(self._data, self._time)
        gain = 1.0
        if self._conditions.lighting:
            if self._rng.random() < FRAME_PERIOD / 8:
                self._switched = self._rng.uniform(0.5, 1.3) * self._rng.uniform(0.9, 1.1, 3)
            self._model.light_diffuse[:] = self._daylight * self._switched
            gain *= 1 + 0.12 * np.sin(0.6 * self._time) + self._rng.normal(0, 0.015)
        noise = np.roll(self._noise[self._rng.integers(NOISE_FRAMES)], self._rng.integers(99), 1)
        return cv2.addWeighted(self.draw(angles, self._camera_at(joints)), gain, noise, 1, 0, dtype=cv2.CV_8U)
