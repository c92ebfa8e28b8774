import ast
import re
import subprocess
import sys
import venv
import xml.etree.ElementTree as ET

import pytest

ROS = {"rclpy", "gz", "yarp", "bodyrep_msgs", "bodyrep_nodes", "sensor_msgs", "std_msgs", "ament_index_python"}
OUTSIDE = ("bodyrep.simulation", "bodyrep.testbed", "bodyrep.experiments", "bodyrep.report")
ROSDEP_KEYS = {"cv2": "opencv", "PIL": "pil", "threadpoolctl": "sklearn", "PyQt5": "qt5-bindings"}
NOT_FROM_ROSDEP = {"gz", "mujoco", "trimesh", "joblib", "pocketsphinx", "sounddevice", "yarp", "rosbags"}  # Optional.


def imports(*paths):
    files = [file for path in paths for file in (path.rglob("*.py") if path.is_dir() else [path])]
    assert files
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text()))]
    plain = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    return plain | {node.module for node in nodes if isinstance(node, ast.ImportFrom)}


def test_the_library_imports_no_ros(root):
    assert not {name.split(".")[0] for name in imports(root / "src/bodyrep/bodyrep")} & ROS


def test_no_learner_can_see_the_simulator(root):
    inner = ("vision", "posture", "touch", "speech", "schema", "naming", "icub", "model.py")
    learners = [root / "src/bodyrep/bodyrep" / name for name in inner]
    assert not [name for name in imports(*learners) if name.startswith(OUTSIDE)]


@pytest.mark.parametrize(
    ("package", "code"),
    [
        ("bodyrep", "src/bodyrep/bodyrep"),
        ("bodyrep_nodes", "src/bodyrep_nodes/bodyrep_nodes"),
        ("bodyrep_bringup", "launch"),
    ],
)
def test_package_xml_lists_every_import(root, package, code):
    manifest = ET.parse(root / "src" / package / "package.xml")
    declared = {element.text.removeprefix("python3-") for element in manifest.iter("exec_depend")}
    used = {name.split(".")[0] for name in imports(root / code)} - sys.stdlib_module_names - NOT_FROM_ROSDEP - {package}
    assert {ROSDEP_KEYS.get(name, name) for name in used} <= declared


def test_the_settings_page_is_up_to_date(root):
    from bodyrep_nodes.reference import page

    assert (root / "docs/settings.md").read_text() == page(), (
        "Run: ./run python -m bodyrep_nodes.reference > docs/settings.md"
    )


def test_links_in_the_docs_lead_somewhere(root):
    pages = [root / "README.md", *root.glob("docs/*.md")]
    links = [page.parent / link for page in pages for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())]
    assert links and not [link for link in links if not link.exists()]


def test_pip_install_gives_a_working_library_without_ros(root, tmp_path, monkeypatch):
    for variable in ("PYTHONPATH", "AMENT_PREFIX_PATH"):
        monkeypatch.delenv(variable, raising=False)
    venv.create(tmp_path / "venv", with_pip=True)
    python = tmp_path / "venv/bin/python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", root], check=True)
    program = f"""
import importlib.util, pathlib, sys
sys.path.append({str(root / "tests")!r})
import bodyrep, drawn_arm
assert importlib.util.find_spec("rclpy") is None and bodyrep.__file__.startswith(sys.prefix)
assert pathlib.Path(bodyrep.__file__).with_name("simulation").joinpath("files/urdf/arm.urdf.xacro").is_file()
assert bodyrep.WordMapper(layout='paper').fit([[1] * 12 + [0] * 1142], ['thumb']).names_ == ['thumb']
arm = drawn_arm.DrawnArm()
arm.teach(bodyrep.BodyModel(), 20).save("model.npz")
print(arm.exam().score(bodyrep.BodyModel.load("model.npz").field).error_percent)
"""
    assert float(subprocess.check_output([python, "-c", program], cwd=tmp_path)) < 1.5
    assert b"hand 20" in subprocess.check_output([python.with_name("bodyrep"), "info", "model.npz"], cwd=tmp_path)
