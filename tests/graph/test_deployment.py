"""Several robots on one network, and one robot on several machines."""

import os
import shutil
import subprocess
import sys
import uuid

import pytest
from ament_index_python.packages import get_package_prefix

from bodyrep_nodes.simulation.runner import Runner
from bodyrep_nodes.support.model_folder import model_file
from bodyrep_nodes.support.node_plan import NodePlan, in_namespace
from drawn_arm import DrawnArm
from drawn_robot import Robot

LEARNERS = [NodePlan(name, name) for name in ("saliency", "posture_som", "hebbian_integration")]


def test_two_robots_in_two_namespaces_do_not_mix(graph, root):
    arms = {"left": DrawnArm(seed=170), "right": DrawnArm(seed=171, base=(0.9, 0.85), bend=-1)}
    for namespace in arms:
        graph.runner.start_nodes(in_namespace(LEARNERS, namespace))
    example = [sys.executable, root / "examples/node.py", "--ros-args", "-r", "__ns:=/left"]
    graph.runner.start("example", example)
    graph.until(lambda: len(graph.health) == 6)
    robots = {namespace: Robot(graph, arm, f"{namespace}/") for namespace, arm in arms.items()}
    for _ in range(6):
        robots["left"].touch(1)
        robots["right"].touch(2)
    graph.until(lambda: [graph.facts(f"{name}/hebbian_integration")["touches"] for name in arms] == ["5", "11"])
    assert all(robot.arm.exam().score(robot.field).error_percent < 4 for robot in robots.values())
    assert len({graph.facts(f"{name}/hebbian_integration")["model"] for name in arms}) == 2
    assert model_file("", "left", "arm/ur5e.npz") != model_file("", "right", "arm/ur5e.npz")
    graph.until(lambda: "The middle is reached by" in graph.runner.last_words("example"))


ROBOT = """
import sys, rclpy, live_graph, drawn_robot, unittest.mock
rclpy.init()
graph = live_graph.LiveGraph(unittest.mock.Mock())
graph.until(lambda: len(graph.health) == 3)
robot = drawn_robot.Robot(graph)
robot.touch(12)
print(robot.arm.exam().score(robot.field).error_percent)
"""


@pytest.fixture
def hosts(tmp_path):
    """Command prefixes for two machines, joined by a cable and sharing no memory."""
    names = [f"bodyrep-{uuid.uuid4().hex[:8]}" for _ in range(2)]
    if not shutil.which("ip") or subprocess.call(["ip", "netns", "add", names[0]], stderr=subprocess.DEVNULL):
        pytest.skip("network namespaces need root and iproute2")
    try:
        commands = [f"netns add {names[1]}", f"-n {names[0]} link add cable type veth peer name cable netns {names[1]}"]
        for number, name in enumerate(names, 1):
            steps = (f"addr add 192.0.2.{number}/24 dev cable", "link set cable up", "link set lo up")
            commands += [f"-n {name} {step}" for step in (*steps, "route add default dev cable")]
        for command in commands:
            subprocess.run(["ip", *command.split()], check=True)
        own_memory = ["sh", "-c", 'mkdir -p "$0" && mount --bind "$0" /dev/shm && exec "$@"']
        yield [["ip", "netns", "exec", name, *own_memory, str(tmp_path / name)] for name in names]
    finally:
        for name in names:
            subprocess.call(["ip", "netns", "delete", name])


def test_the_graph_runs_split_over_two_network_namespaces(hosts, root, tmp_path):
    environment = {
        "ROS_HOME": str(tmp_path),
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET",
        "FASTRTPS_DEFAULT_PROFILES_FILE": str(root / "config/fastdds_frames.xml"),
    }
    with Runner(environment, tmp_path / "logs") as runner:
        for node, host in zip(LEARNERS, (hosts[0], hosts[1], hosts[1]), strict=True):
            runner.start(node.name, [*host, f"{get_package_prefix('bodyrep_nodes')}/lib/bodyrep_nodes/{node.name}"])
        robot = [*hosts[0], sys.executable, "-c", ROBOT]
        error = subprocess.check_output(robot, cwd=root / "tests", env=os.environ | environment)
    assert float(error) < 2
