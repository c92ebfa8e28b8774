import ast
import re
import sys
import xml.etree.ElementTree as ET

import pytest
import yaml

ROS = {"rclpy", "gz", "yarp", "bodyrep_msgs", "bodyrep_nodes", "sensor_msgs", "std_msgs", "ament_index_python"}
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


def test_the_docker_image_installs_the_versions_that_are_tested(root):
    dockerfile, tested = (root / "docker/Dockerfile").read_text(), (root / "pixi.toml").read_text()
    pins = re.findall(r"([\w-]+)==([\d.]+)", dockerfile)
    assert pins and all(f'{name} = "=={version}"' in tested for name, version in pins)
    assert all(f"COPY {path.relative_to(root)} " in dockerfile for path in root.glob("src/*/package.xml"))
    for service in yaml.safe_load((root / "docker/compose.yaml").read_text())["services"].values():
        assert (root / "launch" / service["command"].split()[3]).is_file() and "probe" not in service["command"]
