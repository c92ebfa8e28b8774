"""Furnishes a MuJoCo model at random: room, table, clutter, and the things that move."""

import colorsys

import cv2
import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from bodyrep.simulation.scene import Scene
from bodyrep.testbed.conditions import Conditions

BOX, SPHERE, CAPSULE, CYLINDER = (
    getattr(mujoco.mjtGeom, f"mjGEOM_{name}") for name in ("BOX", "SPHERE", "CAPSULE", "CYLINDER")
)
TEXTURE_SIDE = 128
DISTRACTORS = 3
TOOL_LENGTHS = {"stick": (0.055, 0.075), "rake": (0.11, 0.14)}  # [m]
LIMB = 0.24  # [m] a person's upper arm or forearm, at the scene's scale


def random_colour(rng: np.random.Generator, saturation: float = 1.0, darkest: float = 0.1) -> list[float]:
    return [*colorsys.hsv_to_rgb(rng.random(), saturation * rng.random(), rng.uniform(darkest, 0.95)), 1.0]


def add_shape(
    body: mujoco.MjsBody, kind: int, size: list[float], rgba: list[float], **details: object
) -> mujoco.MjsGeom:
    return body.add_geom(type=kind, size=[*size, 0, 0][:3], rgba=rgba, contype=0, conaffinity=0, **details)


def _add_surface(
    spec: mujoco.MjSpec, rng: np.random.Generator, textured: bool, size: list[float], at: list[float]
) -> None:
    geom = add_shape(spec.worldbody, BOX, size, random_colour(rng, 0.5, 0.3), pos=at)
    if textured:
        octaves = [rng.normal(size=(*rng.integers(cells, 3 * cells, 2), 3)) for cells in (2, 6, 20)]
        noise = sum(cv2.resize(octave, (TEXTURE_SIDE,) * 2, interpolation=rng.choice(3)) for octave in octaves)
        shades = 200 + 20 * np.mean(noise, axis=2, keepdims=True) * 1.5 + 7 * noise
        name = f"surface{len(spec.textures)}"
        texture = spec.add_texture(name=name, type=mujoco.mjtTexture.mjTEXTURE_CUBE, nchannel=3)
        texture.width, texture.height = TEXTURE_SIDE, 6 * TEXTURE_SIDE
        texture.data = np.tile(shades.clip(0, 255).astype(np.uint8), (6, 1, 1)).tobytes()
        spec.add_material(name=name).textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = name
        geom.material = name


def add_room(spec: mujoco.MjSpec, scene: Scene, conditions: Conditions, rng: np.random.Generator) -> None:
    top = scene.table_height
    _add_surface(spec, rng, conditions.clutter, [0.36, 0.34, 0.01], [0.24, 0, top - 0.01])
    _add_surface(spec, rng, conditions.clutter, [1.5, 1.5, 0.01], [0, 0, -0.01])
    for x, y in ((1.5, 0), (-1.5, 0), (0, 1.5), (0, -1.5)):
        _add_surface(spec, rng, conditions.clutter, [abs(y) + 0.01, abs(x) + 0.01, 0.6], [x, y, 0.6])
    for _ in range(24 if conditions.clutter else 0):
        x, y = rng.uniform((0.1, -0.32), (0.58, 0.32))
        in_the_way = x < 0.44 and abs(y) < 0.22
        size = [*rng.uniform(0.008, 0.03, 2), 0.002 if in_the_way else rng.uniform(0.005, 0.03)]
        turn = [1, 0, 0, rng.uniform(-1, 1)]
        add_shape(spec.worldbody, BOX, size, random_colour(rng), pos=[x, y, top + size[2]], quat=turn)


def add_target(spec: mujoco.MjSpec, scene: Scene, rgba: list[float], name: str = "target") -> mujoco.MjsBody:
    """Its body's origin is the middle of its top."""
    half = scene.target_height / 2
    body = spec.worldbody.add_body(name=name, mocap=True)
    add_shape(body, CYLINDER, [scene.target_radius, half], rgba, pos=[0, 0, -half], name=name)
    return body


def add_tools(hand: mujoco.MjsBody, ahead: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """A stick and a rake that stand out of the fingertips, a little askew. Returns each one's tip."""
    tips = {}
    for name, lengths in TOOL_LENGTHS.items():
        direction = ahead + rng.uniform(-0.15, 0.15, 3)
        tips[name] = tip = rng.uniform(*lengths) * direction / np.linalg.norm(direction)
        tool, rgba = hand.add_body(name=name), random_colour(rng)
        add_shape(tool, CYLINDER, [rng.uniform(0.004, 0.006)], rgba, fromto=[*(-0.2 * tip), *tip])
        if name == "rake":
            side = np.cross(tip, rng.normal(size=3))
            side *= 0.022 / np.linalg.norm(side)
            add_shape(tool, CYLINDER, [0.005], rgba, fromto=[*(0.97 * tip - side), *(0.97 * tip + side)])
    return tips


class Distractors:
    """Things that drift over the table, and behind the arm, with no regard to it."""

    def __init__(self, spec: mujoco.MjSpec, scene: Scene, rng: np.random.Generator) -> None:
        shapes = (SPHERE, [0.022]), (BOX, [0.025, 0.02, 0.03]), (CAPSULE, [0.018, 0.09])
        for index, (kind, size) in enumerate(shapes):
            add_shape(spec.worldbody.add_body(name=f"distractor{index}", mocap=True), kind, size, random_colour(rng))
        self._centres = np.array([[0.33, 0, 0.03], [0.48, 0, 0.04], [0.25, rng.choice([-0.3, 0.3]), 0.12]])
        self._centres[:, 2] += scene.table_height
        self._swings = np.array([[0.2, 0.28, 0], [0.08, 0.28, 0], [0.25, 0.06, 0.03]])
        self._speeds, self._phases = (rng.uniform(0.3, 1.2, (DISTRACTORS, 3)), rng.uniform(0, 7, (DISTRACTORS, 3)))

    def move(self, data: mujoco.MjData, time: float) -> None:
        for index, place in enumerate(self._centres + self._swings * np.sin(self._speeds * time + self._phases)):
            data.mocap_pos[data.model.body(f"distractor{index}").mocapid] = place


class Guide:
    """A person's arm, whose hand holds the robot's wrist."""

    def __init__(self, spec: mujoco.MjSpec, scene: Scene, rng: np.random.Generator) -> None:
        sleeve, skin = random_colour(rng), [*np.array([0.9, 0.68, 0.55]) * rng.uniform(0.45, 1), 1.0]
        upper, lower = (spec.worldbody.add_body(name=name, mocap=True) for name in ("guide_upper", "guide_lower"))
        add_shape(upper, CAPSULE, [0.028, LIMB / 2], sleeve, pos=[0, 0, LIMB / 2])
        add_shape(lower, CAPSULE, [0.021, LIMB / 3], sleeve if rng.random() < 0.5 else skin, pos=[0, 0, LIMB / 3])
        add_shape(lower, CAPSULE, [0.015, LIMB / 6], skin, pos=[0, 0, 0.75 * LIMB])
        add_shape(lower, SPHERE, [0.027], skin, pos=[0, 0, LIMB - 0.02])
        add_shape(spec.worldbody.add_body(name="guide_torso", mocap=True), CAPSULE, [0.09, 0.14], sleeve)
        self._height = scene.table_height

    def stand(self, data: mujoco.MjData, place: np.ndarray) -> None:
        """`place` is three numbers in [-1, 1]: how far along the table, on which side, and how tall."""
        side = np.sign(place[1])
        self._shoulder = np.array([0.26 + 0.2 * place[0], 0.3 * side, self._height + 0.25 + 0.06 * place[2]])
        data.mocap_pos[data.model.body("guide_torso").mocapid] = self._shoulder + np.array([0, 0.1 * side, -0.16])

    def move(self, data: mujoco.MjData, time: float, wrist: np.ndarray) -> None:
        shoulder = self._shoulder + 0.012 * np.sin(time * np.array([0.7, 1.1, 0.4]))
        reach = wrist - shoulder
        length = np.linalg.norm(reach)
        shoulder = wrist - reach * min(1.98 * LIMB / length, 1)  # Lean in, when it is too far.
        sideways = np.cross(reach, [0, 0, 1])
        bend = sideways * np.sign(sideways[0]) - 0.3 * np.cross(sideways, reach) / length
        sag = np.sqrt(LIMB**2 - np.sum((wrist - shoulder) ** 2) / 4)
        elbow = (shoulder + wrist) / 2 + sag * bend / np.linalg.norm(bend)
        for name, start, end in (("guide_upper", shoulder, elbow), ("guide_lower", elbow, wrist)):
            index = data.model.body(name).mocapid
            data.mocap_pos[index] = start
            data.mocap_quat[index] = np.roll(Rotation.align_vectors(end - start, [0, 0, 1])[0].as_quat(), 1)
