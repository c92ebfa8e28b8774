"""One arm in one random scene, posed and drawn by MuJoCo."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import cv2
import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from bodyrep.posture.joints import Joints
from bodyrep.simulation.descriptions import read_scene
from bodyrep.simulation.probing import STEP, tap
from bodyrep.simulation.scene import Camera
from bodyrep.simulation.scoring import Exam
from bodyrep.testbed import props
from bodyrep.testbed.arms import OWN, TIP, load_arm
from bodyrep.testbed.conditions import Conditions
from bodyrep.testbed.viewpoints import random_camera

FRAME_PERIOD = 0.1  # [s]
SKIN_RADIUS = 0.001  # [m]
WRIST = 0.085  # [m] back from the fingertips
FINGER_DEPTH = 0.03  # [m] What hides the point between the fingertips from this near is a finger.
GUIDE_TRIES = 8
CAMERA_TRIES = 200
VISIBLE_SHARE = 0.75
NOISE_FRAMES = 7


@dataclass(frozen=True)
class Frame:
    """The arguments of `BodyModel.observe`."""

    stamp: float
    rgb: np.ndarray
    joints: dict[str, float]
    touched: list[str]


class World:
    def __init__(self, arm: str, conditions: Conditions, view: str, seed: int, width: int = 320) -> None:
        self._scene, self._arm, self._conditions = read_scene(), load_arm(arm), conditions
        self._rng = rng = np.random.default_rng([seed, *f"{arm} {conditions}".encode()])
        self._seed, self._time = seed, 0.0
        self.size = width, width * 3 // 4
        self._angles = self._arm.effector.rest

        self._typical = self._arm.effector.touching_postures(24, rng)
        self._guide: props.Guide | None = None

        spec = self._robot()
        self._compile(spec)
        self.camera = self._place_camera(view, arm == OWN)
        self._furnish(spec)
        self._compile(spec)
        if self._guide:  # A teacher keeps out of the camera's way.
            self._guide.stand(self._data, max(rng.uniform(-1, 1, (GUIDE_TRIES, 3)), key=self._visible_past_guide))
        self._renderer = mujoco.Renderer(self._model, self.size[1], self.size[0])
        self._renderer.scene.flags[mujoco.mjtRndFlag.mjRND_SHADOW] = conditions.shadows
        self._daylight = self._model.light_diffuse.copy()
        self._switched = np.ones(3)
        noise = 5 if conditions.lighting else 1.5
        self._noise = rng.normal(0, noise, (NOISE_FRAMES, *self.size[::-1], 3)).astype(np.int8)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._renderer.close()

    def exam(self) -> Exam:
        return Exam.draw(self._arm.effector, self.camera, self.size, self._seed)

    def true_pixel(self, joints: Joints) -> list[float]:
        return self._arm.effector.pixel(joints, self.camera, self.size)

    def tap(self, only_onset: bool = False, share: float = 1.0) -> Iterator[Frame]:
        """The frames of one touch. `only_onset` draws just the first in contact and the one before it.

        `share` narrows the targets' region to a corner.
        """
        effector, path = self._arm.effector, None
        while path is None:
            target = effector.region[0] + share * (effector.random_target(self._rng) - effector.region[0])
            path = tap(effector, self._angles, target, self._rng)
        self._data.mocap_pos[self._model.body("target").mocapid] = target
        stride = round(FRAME_PERIOD / STEP)
        postures = path.positions[self._rng.integers(stride) :: stride]
        touching = [self._touches(angles) for angles in postures]
        onset = touching.index(True)
        for index, angles in enumerate(postures):
            self._time += FRAME_PERIOD
            if not only_onset or index in (onset - 1, onset):
                joints = dict(zip(effector.chain.names, angles.tolist(), strict=True))
                yield Frame(self._time, self._draw(angles), joints, ["hand"] * touching[index])
        self._angles = path.positions[-1]

    def _robot(self) -> mujoco.MjSpec:
        keep = '<mujoco><compiler discardvisual="false" fusestatic="false" strippath="false"/></mujoco></robot>'
        spec = mujoco.MjSpec.from_string(self._arm.urdf.replace("</robot>", keep), assets=self._arm.meshes)
        spec.compiler.boundmass = spec.compiler.boundinertia = 1e-3  # The arm is posed, never pushed.
        spec.compiler.balanceinertia = True
        for mesh in spec.meshes:
            mesh.inertia = mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL
        # Half of the scenes keep the maker's colours; the rest repaint each of them.
        repaint = self._rng.random() < 0.5
        paints: dict[bytes, list[float]] = {}
        for geom in spec.geoms:
            if geom.contype:
                spec.delete(geom)
            elif repaint:
                geom.rgba = paints.setdefault(geom.rgba.tobytes(), props.random_colour(self._rng))
        spec.body(TIP).add_geom(name="skin", size=[SKIN_RADIUS, 0, 0], rgba=[0.0] * 4, contype=0, conaffinity=0)
        return spec

    def _compile(self, spec: mujoco.MjSpec) -> None:
        self._model = spec.compile()
        self._data = mujoco.MjData(self._model)
        self._columns = [self._model.joint(name).qposadr[0] for name in self._arm.effector.chain.names]
        for name, position in self._arm.held.items():
            self._data.joint(name).qpos = position

    def _place_camera(self, view: str, humanoid: bool) -> Camera:
        """Like a user, pick a place from which the fingertips can be seen at most touches."""
        effector, head = self._arm.effector, self._scene.camera.pose[:3, 3] if humanoid else None
        tips = np.array([effector.chain.tip(posture) for posture in self._typical])
        tried = []
        for _ in range(CAMERA_TRIES):
            camera = random_camera(view, effector.region.mean(axis=0), head, self._rng)
            framed = np.abs(camera.project(tips, self.size) / self.size - 0.5).max() < 0.44
            visible = self._visible_share(camera.pose[:3, 3]) if framed else -1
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
        rng, scene, conditions = self._rng, self._scene, self._conditions
        props.add_room(spec, scene, conditions, rng)
        props.add_target(spec, scene, conditions, rng)
        self._distractors = props.Distractors(spec, scene, rng) if conditions.distractors else None
        self._guide = props.Guide(spec, scene, rng) if conditions.guided else None
        slant = [*rng.uniform(-0.5, 0.5, 2), -1]
        sun = {"type": mujoco.mjtLightType.mjLIGHT_DIRECTIONAL, "dir": slant, "pos": [0.2 - slant[0], -slant[1], 1.2]}
        spec.worldbody.add_light(diffuse=[rng.uniform(0.3, 0.55)] * 3, castshadow=True, specular=[0.1] * 3, **sun)
        spec.visual.headlight.ambient, spec.visual.headlight.diffuse = [0.4] * 3, [0.25] * 3
        spec.visual.headlight.specular = [0.05] * 3
        # MuJoCo's cameras look along -z with y up.
        turn = Rotation.from_matrix(self.camera.pose[:3, :3] @ [[0, 0, -1], [-1, 0, 0], [0, 1, 0]])
        fovy = np.degrees(2 * np.arctan(np.tan(self.camera.horizontal_fov / 2) * self.size[1] / self.size[0]))
        spec.worldbody.add_camera(name="eye", pos=self.camera.pose[:3, 3], quat=np.roll(turn.as_quat(), 1), fovy=fovy)
        spec.visual.global_.offwidth, spec.visual.global_.offheight = self.size
        quality = spec.visual.quality
        quality.offsamples, quality.shadowsize, quality.numslices, quality.numstacks, quality.numquads = (
            0,
            1024,
            14,
            8,
            1,
        )
        spec.stat.extent, spec.stat.center, spec.visual.map.shadowclip = 1.0, [0.2, 0, 0.3], 0.7

    def _pose(self, angles: np.ndarray) -> None:
        if self._guide:
            *_, before, last, tip = self._arm.effector.chain.frames(angles)[:, :3, 3]
            back = (last if np.linalg.norm(last - tip) > WRIST / 2 else before) - tip
            self._guide.move(self._data, self._time, tip + WRIST * back / np.linalg.norm(back))
        self._data.qpos[self._columns] = angles
        mujoco.mj_kinematics(self._model, self._data)

    def _touches(self, angles: np.ndarray) -> bool:
        self._pose(angles)
        skin, target = (self._model.geom(name).id for name in ("skin", "target"))
        return mujoco.mj_geomDistance(self._model, self._data, skin, target, 1.0, None) <= 0

    def _draw(self, angles: np.ndarray) -> np.ndarray:
        if self._distractors:
            self._distractors.move(self._data, self._time)
        gain = 1.0
        if self._conditions.lighting:
            if self._rng.random() < FRAME_PERIOD / 8:
                self._switched = self._rng.uniform(0.5, 1.3) * self._rng.uniform(0.9, 1.1, 3)
            self._model.light_diffuse[:] = self._daylight * self._switched
            gain *= 1 + 0.12 * np.sin(0.6 * self._time) + self._rng.normal(0, 0.015)
        self._pose(angles)
        mujoco.mj_camlight(self._model, self._data)
        self._renderer.update_scene(self._data, "eye")
        noise = self._noise[self._rng.integers(NOISE_FRAMES)]
        return cv2.addWeighted(
            self._renderer.render(), gain, np.roll(noise, self._rng.integers(99), 1), 1, 0, dtype=cv2.CV_8U
        )
