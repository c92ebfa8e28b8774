"""The learning nodes as separate processes, fed by the drawn arm."""

import array
import functools

import cv2
import numpy as np
import pytest
from bodyrep_msgs import msg
from bodyrep_msgs.srv import ModelFile, Query, Recall
from geometry_msgs.msg import Point
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CompressedImage, Image, JointState
from std_msgs.msg import Bool
from std_srvs.srv import SetBool, Trigger
from trajectory_msgs.msg import JointTrajectory

import bodyrep
from bodyrep_nodes.simulation.runner import RunFailed
from bodyrep_nodes.support import conversions
from bodyrep_nodes.support.stamps import stamp_to_ros
from drawn_arm import NAMES, DrawnArm
from drawn_robot import INTEGRATION, Robot


@pytest.fixture
def model(tmp_path):
    return tmp_path / "a folder: 1" / "modèle.npz"


@pytest.fixture
def robot(graph, model):
    integration = {"model": str(model), "autosave": 1, "find_delay": False}  # Or the first touches would count late.
    graph.start(saliency={}, posture_som={}, hebbian_integration=integration)
    return Robot(graph)


def test_services_save_reset_load_freeze_and_query(graph, robot, model):
    call, exam = graph.call, robot.arm.exam()
    robot.touch(15)
    assert exam.score(robot.field).error_percent < 2
    assert (
        call(Query, f"{INTEGRATION}/query").field.u
        == robot.field(dict(zip(exam.postures[0], robot.arm.angles, strict=True))).peak[0]
    )
    assert "No position for elbow, wrist" in robot.ask({"shoulder": 0.0}).message

    peak = robot.field(exam.postures[0]).peak
    assert call(ModelFile, f"{INTEGRATION}/save", name="kept").message == str(model.with_name("kept.npz"))
    assert bodyrep.BodyModel.load(model.with_name("kept.npz")).field(exam.postures[0]).peak == peak
    assert call(Trigger, f"{INTEGRATION}/reset").success and robot.field(exam.postures[0]) is None
    assert bodyrep.BodyModel.load(model.with_suffix(".previous1.npz")).touches == 14
    assert not call(ModelFile, f"{INTEGRATION}/load", name="absent").success
    assert call(ModelFile, f"{INTEGRATION}/load", name="kept.npz").success

    call(SetBool, f"{INTEGRATION}/freeze", data=True)
    robot.touch(3)
    assert robot.field(exam.postures[0]).peak == peak and robot.estimates[-1].touches == 14
    call(SetBool, f"{INTEGRATION}/freeze", data=False)
    robot.touch(2)
    assert robot.estimates[-1].touches == 16
    assert call(Trigger, f"{INTEGRATION}/reset").message.endswith(".previous2.npz.")

    for name in ("../outside", str(model.parent.parent / "outside"), ".."):
        assert not call(ModelFile, f"{INTEGRATION}/save", name=name).success
    assert not list(model.parent.parent.glob("outside*"))


def test_the_graph_learns_what_the_library_learns(graph, robot):
    robot.touch(8)
    offline = bodyrep.BodyModel()
    for frame in list(DrawnArm(seed=120, clutter=30).frames(8))[:-3]:  # The last frames still wait for news of a touch.
        offline.observe(*frame)
    for joints in robot.arm.exam().postures[:10]:
        assert robot.field(joints).peak == pytest.approx(offline.field(joints).peak)


def test_a_tool_is_announced_drawn_attended_to_and_recalled(graph, robot):
    graph.start(inspector={})
    events, tools = graph.record(msg.Event, "event"), graph.record(msg.Tool, "tool")
    attention, pictures = graph.record(msg.Attention, "attention"), graph.record(Image, "inspector/field")
    dots = graph.record(Image, "inspector/attention")
    robot.touch(15)
    assert not (events or tools[-1].in_use)
    robot.arm.tool = 0.14
    robot.touch(12)
    graph.until(lambda: pictures[-1].header == tools[-1].header == robot.estimates[-1].header)
    assert [event.kind for event in events] == [msg.Event.TOOL_TAKEN]
    *_, fingers, tip = robot.arm.points(robot.arm.angles)
    assert (tools[-1].grip_u, tools[-1].grip_v) == pytest.approx(fingers, abs=8)
    u, v = np.round((fingers + tip) / 2).astype(int)
    assert conversions.image_from_ros(pictures[-1])[v, u, 1] > 90  # The tool's own green is 50.
    assert dots and any(each.known and each.response > 0.5 for each in attention)

    answer = graph.call(Recall, f"{INTEGRATION}/recall", u=190.0, v=100.0)
    recalled = dict(zip(answer.joints.name, answer.joints.position, strict=True))
    assert robot.arm.points([recalled[name] for name in NAMES])[-1] == pytest.approx((190, 100), abs=6)
    answer = graph.call(Recall, f"{INTEGRATION}/recall", u=-200.0, v=0.0)
    assert answer.success and not answer.known
    assert "two finite numbers" in graph.call(Recall, f"{INTEGRATION}/recall", u=np.nan, v=0.0).message


def test_a_frozen_model_stops_answering_from_a_bumped_camera_and_says_why(graph, robot):
    events = graph.record(msg.Event, "event")
    robot.touch(8)
    graph.call(SetBool, f"{INTEGRATION}/freeze", data=True)
    robot.arm.knock += 0.05
    robot.touch(3)
    assert not any(estimate.field.known for estimate in robot.estimates[-25:])
    assert [event.kind for event in events] == [msg.Event.CAMERA_MOVED]
    graph.until(lambda: "The camera has moved" in graph.health[INTEGRATION].message)
    robot.arm.knock -= 0.05
    robot.touch(1)
    assert robot.arm.exam().score(robot.field).error_percent < 2.5


def test_a_moving_gaze_needs_no_setting(graph, robot):
    robot.arm.gazing = True
    robot.touch(25)
    assert robot.arm.exam().score(robot.field).error_percent < 3
    graph.until(lambda: set(graph.facts(INTEGRATION)["gaze"].split(", ")) == {"pan", "tilt"})


def test_a_killed_integration_resumes_from_its_autosave(graph, robot, model):
    robot.touch(8)
    graph.until(lambda: model.exists() and bodyrep.BodyModel.load(model).touches == 7)
    joints = robot.arm.exam().postures[0]
    peak = robot.field(joints).peak
    graph.runner.processes[INTEGRATION].kill()
    graph.until(lambda: graph.facts(INTEGRATION)["frames"] == "0")
    assert graph.facts(INTEGRATION)["touches"] == "7"
    assert robot.field(joints).peak == peak


def test_nodes_survive_bad_messages_and_say_so(graph, robot):
    robot.touch(2)
    percepts = graph.node.create_publisher(msg.Percept, "percept", 10)
    graph.until(percepts.get_subscription_count)
    robot.images.publish(Image(width=320, height=240, step=960, encoding="rgb8", data=array.array("B", bytes(5))))
    robot.joints.publish(JointState(name=["a", "b"], position=[1.0]))
    percepts.publish(msg.Percept(width=320, height=240))
    causes = {"saliency": "the image has 5", "posture_som": "2 joint names but 1", INTEGRATION: "does not reduce"}
    graph.until(lambda: all(cause in graph.health[name].message for name, cause in causes.items()))
    assert [graph.facts(name)["bad messages"] for name in causes] == ["1"] * 3
    robot.touch(2)
    assert robot.estimates[-1].touches == 3 and not graph.runner.restarts


def test_the_inspector_draws_only_while_watched(graph, robot):
    graph.start(inspector={})
    robot.touch(6)
    assert robot.images.get_subscription_count() == 1
    pictures = [graph.record(Image, f"inspector/{name}") for name in ("field", "salience", "posture_map")]
    graph.until(lambda: robot.images.get_subscription_count() == 2)
    robot.touch(2)
    graph.until(lambda: all(pictures) and pictures[0][-1].header.stamp == robot.estimates[-1].header.stamp)
    field = robot.estimates[-1].field
    assert conversions.image_from_ros(pictures[0][-1])[round(field.v), round(field.u)].tolist() == [20, 20, 20]


def test_a_best_effort_compressed_camera_needs_no_setting_and_channels_switch(graph):
    graph.start(saliency={})
    assert "Nothing publishes /image" in graph.health["saliency"].message
    camera = graph.node.create_publisher(CompressedImage, "image/compressed", qos_profile_sensor_data)
    percepts = graph.record(msg.Percept, "percept")
    frame = cv2.circle(np.full((240, 320, 3), 128, np.uint8), (200, 88), 9, (0, 0, 255), -1)
    message = CompressedImage(format="jpeg", data=array.array("B", cv2.imencode(".jpg", frame)[1].tobytes()))
    graph.node.create_timer(0.1, functools.partial(camera.publish, message))
    graph.until(lambda: percepts)
    percept = conversions.percept_from_ros(percepts[0])
    assert divmod(percept.salience.argmax(), 20) == (5, 12) and percept.reduced[44, 100, 0] > 240
    assert "intensity, colour" in graph.set("saliency", "channels", ["smell"]).reason
    assert graph.set("saliency", "channels", ["flicker"]).successful
    graph.until(lambda: not conversions.percept_from_ros(percepts[-1]).salience.any())


def test_a_switch_becomes_contacts(graph):
    graph.start(touch={"patch": "gripper"})
    switch, contacts = graph.node.create_publisher(Bool, "switch", 10), graph.record(msg.Contact, "contact")
    graph.until(lambda: switch.get_subscription_count() and contacts)
    for pressed in (True, True, False):
        switch.publish(Bool(data=pressed))
    graph.until(lambda: any(contact.taxels for contact in contacts) and not contacts[-1].taxels)
    assert [contact.patch for contact in contacts if contact.taxels] == ["gripper"]


def test_the_prober_commands_nothing_until_enabled(graph):
    graph.start(prober={}, table_scene={})
    commands = graph.record(JointTrajectory, "sim/joint_trajectory")
    postures, sent = graph.node.create_publisher(msg.Posture, "posture", 10), []
    names = ["shoulder_pan", "shoulder_lift", "elbow", "forearm_roll", "wrist_pitch"]

    def report():
        sent.append(msg.Posture(header=stamp_to_ros(len(sent)), names=names, positions=[0.3] * 5))
        postures.publish(sent[-1])

    graph.node.create_timer(0.02, report)
    clicks = graph.node.create_publisher(Point, "click", 1)
    graph.until(clicks.get_subscription_count)
    clicks.publish(Point(x=160.0, y=120.0))
    graph.until(lambda: len(sent) > 100 and "Reaching needs `enabled`" in graph.health["prober"].message)
    assert not commands
    graph.set("prober", "enabled", True)
    graph.until(lambda: commands)
    assert commands[0].points[0].positions == pytest.approx([0.3] * 5, abs=0.02)


@pytest.mark.parametrize(
    ("stored", "parameters", "cause"),
    [
        (None, {}, "no bodyrep model"),
        ("hebbian", {}, "'hebbian', not 'extremity'"),
        ("extremity", {"autosave": -1}, "'autosave'"),
    ],
)
def test_a_model_that_cannot_be_used_stops_the_node_and_is_left_alone(graph, tmp_path, stored, parameters, cause):
    path = tmp_path / "model.npz"
    bodyrep.BodyModel(stored).save(path) if stored else path.write_text("notes")
    before = path.read_bytes()
    with pytest.raises(RunFailed, match=cause):
        graph.start(hebbian_integration={"model": str(path), **parameters})
    assert path.read_bytes() == before
