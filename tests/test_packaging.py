"""Installs outside the checkout, as users make them, and the examples on them."""

import json
import os
import re
import shutil
import subprocess
import sys
import venv

import pytest

from drawn_arm import DrawnArm
from recorder import record


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.thorough)])
def test_pip_gives_a_library_that_learns_from_a_bag_without_ros(root, tmp_path, monkeypatch, source):
    for variable in ("PYTHONPATH", "AMENT_PREFIX_PATH", "LD_LIBRARY_PATH"):
        monkeypatch.delenv(variable, raising=False)
    venv.create(tmp_path / "venv", with_pip=True)
    monkeypatch.setenv("PATH", f"{tmp_path / 'venv/bin'}:{os.environ['PATH']}")

    def run(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    if source == "wheel":
        run("pip", "wheel", "--quiet", "--no-deps", root)
    run("pip", "install", "--quiet", "--no-compile", next(tmp_path.glob("*.whl"), f"git+{root.as_uri()}"))
    program = """
import importlib.util, pathlib, sys, bodyrep
assert importlib.util.find_spec("rclpy") is None and bodyrep.__file__.startswith(sys.prefix)
assert pathlib.Path(bodyrep.__file__).with_name("simulation").joinpath("files/urdf/arm.urdf.xacro").is_file()
assert bodyrep.WordMapper(layout='paper').fit([[1] * 12 + [0] * 1142], ['thumb']).names_ == ['thumb']
"""
    run("python", "-c", program)
    assert int(re.search(r"It is (\d+) pixels from", run("python", root / "examples/library.py"))[1]) < 8

    arm = DrawnArm()
    last = run("python", root / "examples/bag.py", record(tmp_path / "bag", arm.frames(12))).splitlines()[-1]
    assert [float(each) for each in last.split(",")[1:3]] == pytest.approx(arm.points(arm.angles)[-1], abs=6)


@pytest.mark.thorough
def test_a_colcon_install_runs_the_demo_from_elsewhere_with_the_source_gone(root, tmp_path):
    for folder in ("src", "config", "launch", "urdf", "worlds"):
        shutil.copytree(root / folder, tmp_path / "source" / folder, symlinks=True)
    alone = os.environ | {"PYTHONPATH": "", "AMENT_PREFIX_PATH": sys.prefix, "CMAKE_PREFIX_PATH": sys.prefix}
    alone |= {"COLCON_PREFIX_PATH": "", "LD_LIBRARY_PATH": ""}
    del alone["_ROS_WHEELS_BOOTSTRAP_COMPLETE"]
    build = ["colcon", "build", "--install-base", tmp_path / "install", "--cmake-args", "-DBUILD_TESTING=OFF"]
    subprocess.run(build, cwd=tmp_path / "source", env=alone, check=True)
    shutil.rmtree(tmp_path / "source")
    script = """. install/local_setup.sh
python -c "import bodyrep; assert bodyrep.__file__.startswith('$PWD/install')" &&
install/bodyrep_nodes/lib/bodyrep_nodes/demo --touches 25 --lesson-touches 3 --seed 207 --out results"""
    subprocess.run(["bash", "-c", script], cwd=tmp_path, env=alone, check=True)
    assert json.loads((tmp_path / "results/summary.json").read_text())["error_percent"] < 2.5
