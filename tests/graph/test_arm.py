"""The nodes for a physical arm: probing, touch without skin, and what they say when nothing is learned."""

import os
import pty
import subprocess
import time
from importlib.util import find_spec

import numpy as np
import pytest
from ament_index_python.packages import get_package_prefix
from bodyrep_msgs import msg
from geometry_msgs.msg import Vector3, Wrench, WrenchStamped
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.qos import qos_profile_sensor_data
from rclpy.task import Future
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import Bool, String
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory

from bodyrep.errors import SettingError
from bodyrep_nodes.arm import plan
from bodyrep_nodes.simulation.runner import RunFailed
from bodyrep_nodes.support import conversions
from bodyrep_nodes.support.inputs import LATCHED
from bodyrep_nodes.support.stamps import stamp_from_ros, stamp_to_ros

NAMES, START = ["a", "b"], [1.0, -0.5]
URDF = "<robot>{}</robot>".format(
    "".join(f'<joint name="{name}" type="revolute"><limit lower="-2" upper="2"/></joint>' for name in NAMES)
)
PROBING = {"joints": NAMES, "controller": "arm", "window": 0.5, "max_speed": 0.1, "stale_after": 1, "seed": 1}
PROBER = "arm_prober"


class Hardware:
    """An arm that follows whatever it is sent."""

    def __init__(self, graph):
        self.graph, self.commands, self.position, self.reporting = graph, [], np.array(START), True
        self.switch = graph.node.create_publisher(Bool, "switch", 10)
        self._joints = graph.node.create_publisher(JointState, "joint_states", 10)
        graph.node.create_publisher(String, "robot_description", LATCHED).publish(String(data=URDF))
        graph.node.create_subscription(JointTrajectory, "arm/joint_trajectory", self.follow, 10)
        graph.node.create_timer(0.02, self._report)

    def follow(self, trajectory):
        self.commands.append(trajectory)
        self._since = time.monotonic()

    def set_off(self):
        count, start = len(self.commands), self.position
        self.graph.until(lambda: len(self.commands) > count and np.abs(self.position - start).max() > 0.01)

    def stays(self, seconds):
        count, end = len(self.commands), time.monotonic() + seconds
        self.graph.until(lambda: time.monotonic() > end)
        return len(self.commands) == count

    def _report(self):
        if self.commands:
            points = self.commands[-1].points
            times = [point.time_from_start.sec + point.time_from_start.nanosec * 1e-9 for point in points]
            joints = np.array([point.positions for point in points]).T
            self.position = np.array([np.interp(time.monotonic() - self._since, times, joint) for joint in joints])
        if self.reporting:
            self._joints.publish(JointState(name=NAMES, position=self.position.tolist()))


@pytest.mark.parametrize("name", ["generic", "ur5e", "franka", "so101"])
def test_a_shipped_arm_has_a_prober_only_if_asked_and_never_restarts_it(name, tmp_path):
    config = plan.read_config(plan.config_file(name))
    assert PROBER not in [node.name for node in plan.graph(config, tmp_path / "model.npz")]
    names = [config.arm.camera, config.arm.joint_states, config.touch.topic, config.probing.controller]
    assert not any(each.startswith("/") for each in names)  # Or `namespace` would join two robots.
    if refusal := {"generic": "needs the setting 'joints'", "so101": "must feel a collision"}.get(name):
        with pytest.raises(SettingError, match=refusal):
            plan.graph(config, tmp_path / "model.npz", probe=True)
    else:
        assert [node.name for node in plan.graph(config, tmp_path / "model.npz", probe=True) if not node.restart] == [
            PROBER
        ]


def test_probing_is_opt_in_retreats_and_stops_for_good(graph):
    arm = Hardware(graph)
    graph.start(touch={}, arm_prober=PROBING | {"interface": "topic"})
    assert arm.stays(1.5) and not graph.node.count_publishers("arm/joint_trajectory")

    graph.set(PROBER, "enabled", True)
    arm.set_off()
    first = arm.commands[0]
    assert first.joint_names == NAMES and not stamp_from_ros(first.header) and list(first.points[0].positions) == START
    arm.switch.publish(Bool(data=True))
    graph.until(lambda: len(arm.commands) == 2)
    assert list(arm.commands[1].points[-1].positions) == START
    arm.switch.publish(Bool(data=False))

    arm.set_off()
    arm.reporting = False
    graph.until(lambda: "Probing has stopped. There is no fresh position" in graph.health[PROBER].message)
    arm.reporting = True
    assert arm.stays(1.8) and len(arm.commands[-1].points) == 1 and graph.facts(PROBER)["enabled"] == "False"

    graph.set(PROBER, "enabled", True)
    arm.set_off()
    graph.runner.processes["touch"].kill()
    graph.until(lambda: "feels nothing" in graph.health[PROBER].message and "stopped" in graph.health[PROBER].message)

    graph.set(PROBER, "enabled", True)
    arm.set_off()
    graph.runner.stop(PROBER)
    graph.until(lambda: len(arm.commands[-1].points) == 1)


def test_another_arms_controller_is_refused(graph):
    with pytest.raises(RunFailed, match="/right/arm is not in the namespace of /joint_states"):
        graph.start(arm_prober=PROBING | {"enabled": True, "controller": "/right/arm"})


@pytest.mark.skipif(not find_spec("control_msgs"), reason="control_msgs comes only with a ROS 2 install")
def test_the_action_is_preferred_and_a_refused_or_aborted_goal_ends_the_probing(graph):
    from control_msgs.action import FollowJointTrajectory

    arm, goals, verdict = Hardware(graph), [], [GoalResponse.ACCEPT]

    async def execute(goal):
        goals.append((goal, Future()))
        arm.follow(goal.request.trajectory)
        reason = await goals[-1][1]
        goal.abort()
        return FollowJointTrajectory.Result(error_code=-4, error_string=reason)

    answers = {"goal_callback": lambda _: verdict[0], "cancel_callback": lambda _: CancelResponse.ACCEPT}
    group = ReentrantCallbackGroup()
    ActionServer(
        graph.node, FollowJointTrajectory, "arm/follow_joint_trajectory", execute, callback_group=group, **answers
    )
    graph.start(touch={}, arm_prober=PROBING | {"enabled": True})
    arm.set_off()
    arm.switch.publish(Bool(data=True))
    graph.until(lambda: len(goals) == 2)
    goals[0][1].set_result("replaced")
    arm.switch.publish(Bool(data=False))
    graph.until(lambda: len(goals) == 3)
    goals[2][1].set_result("path tolerance")
    graph.until(lambda: "gave up the goal: path tolerance" in graph.health[PROBER].message)

    verdict[0], arm.commands = GoalResponse.REJECT, []
    graph.set(PROBER, "enabled", True)
    graph.until(lambda: "refused the goal" in graph.health[PROBER].message)
    verdict[0] = GoalResponse.ACCEPT
    assert arm.stays(2) and not graph.node.count_publishers("arm/joint_trajectory")
    graph.set(PROBER, "enabled", True)
    arm.set_off()
    graph.runner.stop(PROBER)
    graph.until(lambda: goals[-1][0].is_cancel_requested)


def test_a_wrench_and_a_key_become_contacts_and_a_load_can_be_zeroed(graph):
    graph.start(touch={"source": "wrench"})
    contacts, wrenches = graph.record(msg.Contact, "contact"), graph.publisher(WrenchStamped, "wrench")
    graph.until(lambda: contacts)
    rng = np.random.default_rng(0)
    for tick in range(1, 200):
        force = Vector3(z=29 + 12 * (tick >= 150) + rng.normal(0, 0.2))
        wrenches.publish(WrenchStamped(header=stamp_to_ros(tick / 100), wrench=Wrench(force=force)))
    graph.until(lambda: contacts[-1].taxels)
    assert stamp_from_ros(contacts[-1].header) == pytest.approx(1.5, abs=0.03)
    assert graph.call(Trigger, "touch/zero").success
    graph.until(lambda: not contacts[-1].taxels)

    ours, theirs = pty.openpty()
    keys = subprocess.Popen([f"{get_package_prefix('bodyrep_nodes')}/lib/bodyrep_nodes/key_press"], stdin=theirs)
    try:
        graph.until(lambda: "key_press" in graph.health and graph.health["key_press"].message == "OK")
        os.write(ours, b" ")
        graph.until(lambda: sum(bool(each.taxels) for each in contacts) == 2 and not contacts[-1].taxels)
    finally:
        keys.terminate()
    assert keys.wait() == 0


def test_each_node_says_why_nothing_is_learned(graph):
    graph.node.create_publisher(Image, "usb_cam/image_raw", 1)
    graph.node.create_publisher(JointState, "joint_states", qos_profile_sensor_data)
    graph.node.create_publisher(String, "robot_description", 1)
    strict = {"qos_overrides./joint_states.subscription.reliability": "reliable"}
    graph.start(saliency={}, posture_som=strict, touch={"use_sim_time": True})
    causes = {
        "saliency": "Published are: /usb_cam/image_raw",
        "posture_som": "QoS mismatch on /joint_states",
        "touch": "no time has come on /clock",
    }
    graph.until(lambda: all(cause in graph.health[name].message for name, cause in causes.items()))
    with pytest.raises(RunFailed, match=r"no parameter 'camera_dely'\. Did you mean 'camera_delay'"):
        graph.start(hebbian_integration={"camera_dely": 1})


def test_under_overload_the_newest_frame_wins_and_zero_stamps_are_replaced(graph):
    graph.start(saliency={"max_lag": 0.02})
    percepts, camera = graph.record(msg.Percept, "percept"), graph.publisher(Image, "image")
    graph.until(lambda: graph.node.count_publishers("percept"))
    frame = conversions.image_to_ros(stamp_to_ros(0), np.zeros((240, 320, 3), np.uint8))
    graph.until(lambda: camera.publish(frame) or percepts)
    assert stamp_from_ros(percepts[0].header) == pytest.approx(time.time(), abs=30)
    for number in range(1, 301):
        frame.header = stamp_to_ros(number)
        camera.publish(frame)
    graph.until(lambda: stamp_from_ros(percepts[-1].header) == 300)
    taken = sum(stamp_from_ros(each.header) <= 300 for each in percepts)
    assert taken < 300
    graph.until(lambda: int(graph.facts("saliency")["frames dropped"]) >= 300 - taken)
