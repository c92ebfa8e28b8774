"""The bridge and the iCub demo, with a real yarpserver, in a network that has only loopback."""

import ctypes
import json
import math
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from bodyrep_msgs import msg
from bodyrep_msgs.srv import Where
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import String

from bodyrep_nodes.icub.network import NEW_NETWORK, NameServer, leave_the_network
from bodyrep_nodes.simulation.isolation import Isolation
from bodyrep_nodes.support import conversions
from bodyrep_nodes.support.node_plan import yarp_program
from bodyrep_nodes.support.stamps import stamp_from_ros

pytestmark = pytest.mark.skipif(not shutil.which(yarp_program("yarpserver")), reason="YARP is not installed")

BRIDGE, MAPPING = "yarp_bridge", "linguistic_mapping"
EVENTS, TEXT = "/skinManager/skin_events:o", "/speechRecognizer/recog/continuous:o"
ENTRY = "((17 4 4 5) (0.0 0.0 0.0) (0.0 0.0 0.0) (0.0 0.0 0.0) (0.0 0.0 0.0) (0.0 0.0 0.0) (0 1 3) 19.5)"
LIST, INT32, FLOAT64 = 256, 1, 10


@pytest.fixture(scope="module")
def domain():
    """Claimed before leaving, since DDS's shared memory knows nothing of networks."""
    isolation = Isolation()
    with Path("/proc/thread-self/ns/net").open() as former:
        if [name for _, name in socket.if_nameindex()] != ["lo"] and not leave_the_network():
            pytest.skip("YARP listens on every interface. Run as root, or in a network namespace.")
        yield isolation
        ctypes.CDLL(None).setns(former.fileno(), NEW_NETWORK)


@pytest.fixture
def server(tmp_path, monkeypatch):
    server = NameServer(tmp_path / "yarp")
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    return server


@pytest.fixture
def peer(server, graph, root):
    command = [yarp_program("python"), root / "tests/yarp_peer.py"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=os.environ | {"YARP_QUIET": "1"}
    ) as process:

        def call(*command):
            print(json.dumps(command), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield call
        process.kill()


def configured(tmp_path, text):
    (tmp_path / "icub.yaml").write_text(text)
    return {"config": str(tmp_path / "icub.yaml")}


def test_every_port_is_carried_exactly_and_trouble_is_named(server, graph, peer, tmp_path):
    topics = {msg.Contact: "contact", msg.Utterance: "utterance", JointState: "joint_states", Image: "image"}
    contacts, utterances, joints, images = (graph.record(*each) for each in topics.items())
    config = "robot: icubSim\njoints: [head]\nskin: {right_forearm: events, left_hand: compensated, torso: raw}"
    graph.start(yarp_bridge=configured(tmp_path, config))

    def says(*causes):
        graph.until(lambda: all(cause in graph.health[BRIDGE].message for cause in causes))

    says("name server at 127.0.0.1:", "does not answer", EVENTS)
    graph.runner.start("yarpserver", server.command)
    says("/icubSim/cam/left is missing", "/iSpeak is missing")
    hand, torso, head, eye = (
        "/icubSim/skin/left_hand_comp",
        "/icubSim/skin/torso",
        "/icubSim/head/state:o",
        "/icubSim/cam/left",
    )
    kinds = {
        EVENTS: "Bottle",
        TEXT: "Bottle",
        "/iSpeak": "Bottle",
        hand: "Vector",
        torso: "Bottle",
        head: "Vector",
        eye: "ImageRgb",
    }
    assert all(peer("open_port", *each) for each in kinds.items())
    assert peer("open_port", "/tool", "Bottle", "/bodyrep/virtual_contacts:o")
    graph.until(lambda: all(peer("connected", name) for name in kinds))

    peer("write", EVENTS, "((17 4 4 5) oops)")
    peer("write", hand, [0.0] * 100)
    peer("write", torso, "not numbers")
    says(f"{EVENTS}: A contact is a list of 8", f"{hand}: It has 100 values", f"{torso}: It is no vector of numbers")
    says(f"{head} is connected, but silent")

    degrees = [10.123456789012345, -20.0, 30.5, 0.0, 1e-3, 45.0]
    peer("write", head, degrees, 1412842922.5)
    peer("write", eye, {"width": 322, "height": 240}, 7.25)
    peer("write", TEXT, '"this is your coude é" 0.75', 8.0)
    peer("write", EVENTS, ENTRY, 9.0)
    graph.until(lambda: joints and images and utterances and len(contacts) == 2)
    assert list(joints[0].position) == list(map(math.radians, degrees)) and joints[0].name[2] == "neck_yaw"
    pixels = np.random.default_rng(0).integers(0, 256, (240, 322, 3), np.uint8)
    assert np.array_equal(conversions.image_from_ros(images[0]), pixels)
    assert conversions.hypotheses_from_ros(utterances[0]) == {"this is your coude é": 0.75}
    stamps = [stamp_from_ros(each[0].header) for each in (joints, images, utterances, contacts)]
    assert stamps == [1412842922.5, 7.25, 8.0, 9.0]
    peer("write", hand, [100.0 * (slot == 50) for slot in range(192)])
    graph.until(lambda: len(contacts) == 4)
    for sample in range(51):
        peer("write", torso, " ".join("180" if (sample, slot) == (50, 61) else "235" for slot in range(768)))
    graph.until(lambda: len(contacts) == 5)
    felt = [(each.patch, list(each.taxels), list(each.pressures)) for each in contacts]
    assert felt[:2] == [("right_forearm", [0, 1, 3], [19.5] * 3), ("right_forearm", [], [])]  # Silence ends a touch.
    assert (felt[2], felt[4]) == (("left_hand", [50], [100]), ("torso", [61], [55]))

    graph.publisher(String, "answer").publish(String(data="My `x` is here."))
    graph.publisher(msg.Contact, "virtual_contact").publish(
        msg.Contact(patch="right_forearm", taxels=[0, 1, 3], pressures=[19.5] * 3)
    )
    read = {}
    graph.until(lambda: all(read.get(name) or read.update({name: peer("read", name)}) for name in ("/iSpeak", "/tool")))
    assert read["/iSpeak"][0] == '"My x is here."'
    assert read["/tool"] == [ENTRY.replace("17", "1"), [LIST + INT32, *[LIST + FLOAT64] * 5, LIST + INT32, FLOAT64]]
    listed = subprocess.check_output([yarp_program("yarp"), "name", "list"], text=True, timeout=30).split()
    written = {name for name in listed if name.startswith("/bodyrep/") and not name.endswith(":i")}
    assert written == {"/bodyrep/speech:o", "/bodyrep/virtual_contacts:o"} and not graph.runner.restarts


def test_data_flows_again_after_each_kill_and_nothing_learned_is_lost(server, graph, tmp_path):
    config, contacts = configured(tmp_path, "joints: []\ncamera: none"), graph.record(msg.Contact, "contact")
    graph.runner.start("yarpserver", server.command)
    graph.start(stand_in_icub=config | {"duration": 0.1, "pause": 0.04})
    graph.start(linguistic_mapping={"model": str(tmp_path / "names.npz")}, yarp_bridge=config)

    def learned():
        return int(graph.facts(MAPPING)["touches with words"])

    graph.until(lambda: learned() > 10)
    for victim in ("stand_in_icub", BRIDGE, "yarpserver", "stand_in_icub", BRIDGE):
        graph.runner.processes[victim].kill()
        graph.runner.processes[victim].wait()
        drained = time.monotonic() + 0.2
        graph.until(lambda drained=drained: time.monotonic() > drained)
        before, heard = learned(), len(contacts)
        graph.until(lambda heard=heard: sum(bool(each.taxels) for each in contacts[heard:]) > 3, seconds=30)
        graph.until(lambda before=before: learned() > before + 3)
    assert MAPPING not in graph.runner.restarts and graph.call(Where, f"{MAPPING}/where", name="torso").place.known


def icub_demo(root, out, *options):
    done = subprocess.run([root / "run", "icub-demo", "--out", out, *options], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in "".join(log.read_text() for log in out.glob("logs/*.log"))
    assert (out / "report.html").read_text().count('src="data:image/png') == 2
    summary = json.loads((out / "summary.json").read_text())
    assert summary["contacts_sent"] == summary["contacts_received"] == summary["contacts_matching"] > 0
    assert summary["accuracy_percent"] >= 95 and not summary["node_restarts"]
    return summary


def test_the_demo_names_new_touches_and_answers_on_the_speech_port(root, tmp_path):
    summary = icub_demo(root, tmp_path, "--seed", "330", "--speed", "2")
    where, what, unknown = summary["answers"].values()
    assert where == "My forearm is here, on 230 taxels of the patch right forearm." and summary["touches_scored"] == 100
    assert what.startswith("You touched my ") and unknown == "I don't know."


def test_the_demo_replays_a_real_log(root, tmp_path, shared):
    summary = icub_demo(root, tmp_path, "--log", shared("icub_skin_events/data.log"), "--speed", "5")
    assert summary["contacts_received"] == 2762 and summary["touches_scored"] == summary["touches"] - 6 > 140
    where = summary["answers"]["where is my forearm?"]
    assert "left forearm" in where and "right forearm" in where
