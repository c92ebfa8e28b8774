"""The test bed's arms, as URDF with meshes light enough to draw without a GPU."""

import functools
import importlib.metadata
import xml.etree.ElementTree as ET
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
import yaml
from trimesh.exchange.stl import export_stl

from bodyrep.simulation.descriptions import PACKAGED, expand, read_scene
from bodyrep.simulation.kinematics import Chain
from bodyrep.simulation.scene import Effector
from bodyrep.testbed.conditions import OWN

TIP = "fingertips"
MOUNT = (0.02, 0.0, 0.0)  # [m] where a maker's arm stands, and how far above the table
REGION = ((0.24, -0.15), (0.38, 0.15))
GRAIN = 0.004  # [m] Vertices closer than this merge: a pixel of the reduced frame covers about as much.
GREY = (0.7, 0.7, 0.7, 1.0)


@dataclass(frozen=True)
class Arm:
    urdf: str
    meshes: dict[str, bytes]
    effector: Effector
    held: dict[str, float]
    tip_link: str = TIP


@functools.cache
def load_arm(name: str) -> Arm:
    hand = read_scene().hand
    if name == OWN:
        return Arm(expand(PACKAGED / "urdf/arm.urdf.xacro"), {}, hand, {})
    entry = yaml.safe_load(Path(__file__).with_name("arms.yaml").read_text())[name]
    robot, scale = ET.parse(_maker_file(entry["urdf"])).getroot(), entry["scale"]
    if "shoulder" in entry:
        robot = _cut_out(robot, entry["shoulder"])
    _add_frame(robot, entry["link"], TIP, entry["tip"])
    if entry.get("fingers"):
        _add_gripper(robot, entry["link"], entry["tip"][2])
    for element, attribute in (("origin", "xyz"), ("box", "size")):
        for found in robot.iterfind(f".//{element}[@{attribute}]"):
            found.set(attribute, _text(np.array(found.attrib[attribute].split(), float) * scale))
    held = entry.get("held", {})
    for joint in robot.iterfind("joint[@type='fixed']"):
        if joint.get("name") in held:
            joint.set("type", "revolute")
    meshes = _lighten(robot, scale)
    children = {child.get("link") for child in robot.iterfind("joint/child")}
    root = next(link.attrib["name"] for link in robot.iterfind("link") if link.get("name") not in children)
    if root == "world":
        robot.find("link[@name='world']").set("name", root := "floor")  # type: ignore[union-attr]
        robot.find("joint/parent[@link='world']").set("link", root)  # type: ignore[union-attr]
    ET.SubElement(robot, "link", name="world")
    x, y, above_table = entry.get("mount", MOUNT)
    _add_joint(robot, "world", root, [x, y, read_scene().table_height + above_table])

    urdf = ET.tostring(robot, "unicode")
    region = np.column_stack([REGION, hand.region[:, 2]])
    postures = {key: np.array(entry[key]) for key in ("rest", "variety")}
    return Arm(urdf, meshes, replace(hand, chain=Chain.from_urdf(urdf, TIP), region=region, **postures), held)


def with_rake() -> Arm:
    """Our own arm, holding the rake of the Gazebo scene."""
    robot = ET.fromstring(load_arm(OWN).urdf)
    robot.extend(part for part in ET.fromstring(expand(PACKAGED / "urdf/rake.urdf.xacro")) if part.tag != "material")
    _add_joint(robot, "grip", "rake", [0, 0, 0])
    return Arm(ET.tostring(robot, "unicode"), {}, read_scene().tool, {}, "rake_tip")


def _maker_file(name: str) -> Path:
    share = importlib.metadata.distribution("example-robot-data").locate_file("cmeel.prefix/share")
    return Path(str(share), "example-robot-data/robots", name.removeprefix("package://example-robot-data/robots/"))


def _cut_out(robot: ET.Element, shoulder: str) -> ET.Element:
    """Only the arm that hangs from the joint `shoulder` of a whole robot, on a bare link."""
    arm = ET.Element("robot", name="arm")
    arm.extend(robot.findall("material"))
    joints = robot.findall(f"joint[@name='{shoulder}']")
    ET.SubElement(arm, "link", name=joints[0].findall("parent")[0].attrib["link"])
    for joint in joints:
        child = joint.findall("child")[0].attrib["link"]
        arm.extend([joint, *robot.findall(f"link[@name='{child}']")])
        joints += robot.findall(f"joint/parent[@link='{child}']/..")
    return arm


def _text(numbers: Any) -> str:
    return " ".join(f"{number:.6f}" for number in numbers)


def _add_joint(robot: ET.Element, parent: str, child: str, xyz: list[float]) -> None:
    joint = ET.SubElement(robot, "joint", name=f"{child}_mount", type="fixed")
    ET.SubElement(joint, "parent", link=parent)
    ET.SubElement(joint, "child", link=child)
    ET.SubElement(joint, "origin", xyz=_text(xyz))


def _add_frame(robot: ET.Element, parent: str, name: str, xyz: list[float]) -> ET.Element:
    _add_joint(robot, parent, name, xyz)
    return ET.SubElement(robot, "link", name=name)


def _add_visual(link: ET.Element, origin: dict[str, str], rgba: Any, shape: str, **attributes: str) -> None:
    visual = ET.SubElement(link, "visual")
    ET.SubElement(visual, "origin", origin)
    ET.SubElement(ET.SubElement(visual, "geometry"), shape, attributes)
    ET.SubElement(ET.SubElement(visual, "material", name=_text(rgba)), "color", rgba=_text(rgba))


def _add_gripper(robot: ET.Element, flange: str, length: float) -> None:
    gripper, dark = _add_frame(robot, flange, "gripper", [0, 0, 0]), (0.12, 0.12, 0.13, 1)
    _add_visual(gripper, {"xyz": f"0 0 {0.28 * length}"}, dark, "box", size=f"0.1 0.06 {0.56 * length}")
    for side in (-0.022, 0.022):
        _add_visual(gripper, {"xyz": f"{side} 0 {0.75 * length}"}, dark, "box", size=f"0.014 0.024 {length / 2}")


def _lighten(robot: ET.Element, scale: float) -> dict[str, bytes]:
    """Replace each mesh by coarse ones of one colour each, as MuJoCo reads them. Drop what is not drawn."""
    colours = {
        material.get("name"): np.array(colour.attrib["rgba"].split(), float)
        for material in robot.iter("material")
        for colour in material.iterfind("color")
    }
    meshes: dict[str, bytes] = {}
    for link in robot.iterfind("link"):
        for unseen in link.findall("collision"):
            link.remove(unseen)
        for visual in link.findall("visual"):
            if (source := visual.find("geometry/mesh")) is None:
                continue
            link.remove(visual)
            origin = next((dict(element.attrib) for element in visual.iterfind("origin")), {})
            paint = next((colours.get(element.get("name"), GREY) for element in visual.iterfind("material")), GREY)
            stretch = scale * np.array(source.get("scale", "1 1 1").split(), float)
            parts: list[Any] = trimesh.load_scene(_maker_file(source.attrib["filename"])).dump()
            for part in parts:
                material = getattr(part.visual, "material", None)
                if (coarse := _coarse(part, stretch)) is not None:
                    name = f"part{len(meshes)}.stl"
                    meshes[name] = export_stl(coarse)
                    _add_visual(link, origin, material.main_color / 255 if material else paint, "mesh", filename=name)
    return meshes


def _coarse(part: trimesh.Trimesh, stretch: np.ndarray) -> trimesh.Trimesh | None:
    vertices = part.vertices * stretch
    _, group, counts = np.unique(np.round(vertices / GRAIN), axis=0, return_inverse=True, return_counts=True)
    merged = np.column_stack([np.bincount(group.ravel(), axis) / counts for axis in vertices.T])
    coarse = trimesh.Trimesh(merged, group.ravel()[part.faces], process=False)
    coarse.update_faces(coarse.nondegenerate_faces() & coarse.unique_faces())
    return coarse if len(coarse.faces) >= 8 else None
