"""An arm, a target and a camera, posed and drawn by MuJoCo. Subclasses furnish the scene."""

from dataclasses import dataclass
from typing import Self

import mujoco
import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from bodyrep.simulation.descriptions import read_scene
from bodyrep.simulation.probing import STEP, tap
from bodyrep.simulation.scene import Camera
from bodyrep.testbed import props
from bodyrep.testbed.arms import Arm

FRAME_PERIOD = 0.1  # [s]
SKIN_RADIUS = 0.001  # [m]
LIGHT_DEPTH = 0.12  # [m] from the camera, so that nothing hides it
LIGHT_SIZE = 0.02  # [rad]
OUT_OF_SIGHT = (0, 0, -1)


@dataclass(frozen=True)
class Frame:
    """The arguments of `BodyModel.observe`."""

    stamp: float
    rgb: np.ndarray
    joints: dict[str, float]
    touched: list[str]


@dataclass(frozen=True)
class Tap:
    target: np.ndarray
    postures: np.ndarray
    """One for each frame."""
    touching: list[bool]

    @property
    def onset(self) -> int:
        return self.touching.index(True)


class Stage:
    def __init__(self, arm: Arm, rng: np.random.Generator, width: int) -> None:
        self.scene, self.effector, self.size = read_scene(), arm.effector, (width, width * 3 // 4)
        self.camera = self.scene.camera
        self._arm, self._rng, self._angles = arm, rng, arm.effector.rest

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._renderer.close()

    def plan_tap(self, share: float = 1.0) -> Tap:
        """`share` narrows the targets' region to a corner."""
        effector, path = self.effector, None
        while path is None:
            target = effector.region[0] + share * (effector.random_target(self._rng) - effector.region[0])
            path = tap(effector, self._angles, target, self._rng)
        self._angles, stride = path.positions[-1], round(FRAME_PERIOD / STEP)
        self.place("target", target)
        postures = path.positions[self._rng.integers(stride) :: stride]
        return Tap(target, postures, [self._touches(angles) for angles in postures])

    def place(self, body: str, position: ArrayLike) -> None:
        self._data.mocap_pos[self._model.body(body).mocapid] = position

    def joints(self, angles: np.ndarray) -> dict[str, float]:
        return dict(zip(self.effector.chain.names, angles.tolist(), strict=True))

    def draw(self, angles: np.ndarray, camera: Camera | None = None) -> np.ndarray:
        self._pose(angles)
        eye, pose = self._model.camera("eye"), (camera or self.camera).pose
        # MuJoCo's cameras look along -z with y up.
        turn = Rotation.from_matrix(pose[:3, :3] @ [[0, 0, -1], [-1, 0, 0], [0, 1, 0]])
        eye.pos, eye.quat = pose[:3, 3], np.roll(turn.as_quat(), 1)
        mujoco.mj_camlight(self._model, self._data)
        self._renderer.update_scene(self._data, "eye")
        return self._renderer.render()

    def draw_light_point(self, angles: np.ndarray, pixel: ArrayLike, dark: bool = True) -> np.ndarray:
        lights = [self._model.light_diffuse, self._model.light_specular]
        lights += [getattr(self._model.vis.headlight, name) for name in ("ambient", "diffuse", "specular")]
        usual = [light.copy() for light in lights]
        for light in lights:
            light *= not dark
        self.place("light_point", self.camera.point_at(pixel, LIGHT_DEPTH, self.size))
        rgb = self.draw(angles)
        self.place("light_point", OUT_OF_SIGHT)
        for light, values in zip(lights, usual, strict=True):
            light[:] = values
        return rgb

    def _robot(self) -> mujoco.MjSpec:
        keep = '<mujoco><compiler discardvisual="false" fusestatic="false" strippath="false"/></mujoco></robot>'
        spec = mujoco.MjSpec.from_string(self._arm.urdf.replace("</robot>", keep), assets=self._arm.meshes)
        spec.compiler.boundmass = spec.compiler.boundinertia = 1e-3  # The arm is posed, never pushed.
        spec.compiler.balanceinertia = True
        for mesh in spec.meshes:
            mesh.inertia = mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL
        for geom in spec.geoms:
            if geom.contype:
                spec.delete(geom)
        return spec

    def _compile(self, spec: mujoco.MjSpec) -> None:
        self._model = spec.compile()
        self._data = mujoco.MjData(self._model)
        self._columns = [self._model.joint(name).qposadr[0] for name in self.effector.chain.names]
        for name, position in self._arm.held.items():
            self._data.joint(name).qpos = position

    def _open(self, spec: mujoco.MjSpec, sun: ArrayLike, brightness: float, shadows: bool) -> None:
        """Add the skin, the lights and the camera to a furnished scene. `sun` is how its rays slant."""
        props.add_shape(spec.body(self._arm.tip_link), props.SPHERE, [SKIN_RADIUS], [0.0] * 4, name="skin")
        spec.add_material(name="glowing", emission=1)
        light_point = spec.worldbody.add_body(name="light_point", mocap=True, pos=OUT_OF_SIGHT)
        props.add_shape(light_point, props.SPHERE, [LIGHT_SIZE * LIGHT_DEPTH], [1, 0.2, 0.1, 1], material="glowing")
        x, y = np.asarray(sun)
        rays = {"type": mujoco.mjtLightType.mjLIGHT_DIRECTIONAL, "dir": [x, y, -1], "pos": [0.2 - x, -y, 1.2]}
        spec.worldbody.add_light(diffuse=[brightness] * 3, castshadow=True, specular=[0.1] * 3, **rays)
        spec.visual.headlight.ambient, spec.visual.headlight.diffuse = [0.4] * 3, [0.25] * 3
        spec.visual.headlight.specular = [0.05] * 3
        fovy = np.degrees(2 * np.arctan(np.tan(self.camera.horizontal_fov / 2) * self.size[1] / self.size[0]))
        spec.worldbody.add_camera(name="eye", fovy=fovy)
        spec.visual.global_.offwidth, spec.visual.global_.offheight = self.size
        coarse = {"offsamples": 0, "shadowsize": 1024, "numslices": 14, "numstacks": 8, "numquads": 1}
        for name, value in coarse.items():
            setattr(spec.visual.quality, name, value)
        spec.stat.extent, spec.stat.center, spec.visual.map.shadowclip = 1.0, [0.2, 0, 0.3], 0.7
        self._compile(spec)
        self._renderer = mujoco.Renderer(self._model, self.size[1], self.size[0])
        self._renderer.scene.flags[mujoco.mjtRndFlag.mjRND_SHADOW] = shadows

    def _pose(self, angles: np.ndarray) -> None:
        self._data.qpos[self._columns] = angles
        mujoco.mj_kinematics(self._model, self._data)

    def _touches(self, angles: np.ndarray) -> bool:
        self._pose(angles)
        skin, target = (self._model.geom(name).id for name in ("skin", "target"))
        return mujoco.mj_geomDistance(self._model, self._data, skin, target, 1.0, None) <= 0
