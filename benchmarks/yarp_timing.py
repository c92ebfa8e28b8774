"""The bridge under an iCub's full load, and how soon it is back after a restart. It leaves the network for good."""

import itertools
import math
import os
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import rclpy
import yaml
from bodyrep_msgs import msg
from sensor_msgs.msg import Image, JointState

from bodyrep.icub.body import JOINTS, UPPER_BODY
from bodyrep.simulation import icub_signals
from bodyrep_nodes.demo.health import HealthWatcher
from bodyrep_nodes.demo.spinner import Spinner
from bodyrep_nodes.icub.network import NameServer, leave_the_network
from bodyrep_nodes.simulation.isolation import Isolation
from bodyrep_nodes.simulation.runner import Runner
from bodyrep_nodes.support.node_plan import NodePlan
from bodyrep_nodes.support.stamps import stamp_from_ros

SECONDS = float(os.environ.get("BODYREP_BENCH_SECONDS", 300))
WIDTH = 640
BRIDGE, ROBOT, SERVER = "yarp_bridge", "stand_in_icub", "yarpserver"
PATIENCE = 60  # [s]


@contextmanager
def _bridged(config: dict[str, Any], **script: Any) -> Iterator[tuple[HealthWatcher, Runner, Spinner]]:
    isolation = Isolation()
    if not leave_the_network():
        raise PermissionError("YARP listens on every interface. Run this as root, or under `unshare -rn`.")
    with tempfile.TemporaryDirectory() as folder:
        server, file = NameServer(Path(folder)), Path(folder, "icub.yaml")
        file.write_text(yaml.safe_dump(config))
        os.environ.update(isolation.environment, ROS_LOG_DIR=folder)
        rclpy.init()
        with Runner(isolation.environment | server.environment, Path(folder)) as runner:
            runner.start(SERVER, server.command)
            given = {"config": str(file)}
            runner.start_nodes([NodePlan(BRIDGE, BRIDGE, given)])
            spinner = Spinner(node := HealthWatcher("benchmark"), runner)
            spinner.await_nodes([BRIDGE])
            runner.start_nodes([NodePlan(ROBOT, ROBOT, given | script)])
            yield node, runner, spinner
        rclpy.shutdown()


def load() -> Iterator[str]:
    delays: dict[str, list[float]] = defaultdict(list)
    counts: dict[str, int] = defaultdict(int)

    def arrived(kind: str, message: Any, exact: bool = True) -> None:
        delays[kind].append(1e3 * (time.time() - stamp_from_ros(message.header)))
        counts["inexact"] += not exact

    def on_contact(message: msg.Contact) -> None:
        arrived("skin", message)
        counts["contacts"] += bool(message.taxels)

    def on_joints(message: JointState) -> None:
        part = next(part for part, names in JOINTS.items() if names[0] == message.name[0])
        degrees, counts[part] = icub_signals.degrees(part, counts[part]), counts[part] + 1
        arrived("joints", message, list(message.position) == list(map(math.radians, degrees)))

    def on_image(message: Image) -> None:
        arrived("camera", message)
        counts["inexact"] += message.data.tobytes() != icub_signals.picture(len(delays["camera"]) - 1, WIDTH).tobytes()

    config = {"skin": dict.fromkeys(UPPER_BODY, "raw")}
    with _bridged(config, camera_width=WIDTH, live_stamps=True, lasting=SECONDS) as (node, runner, spinner):
        node.create_subscription(msg.Contact, "contact", on_contact, 1000)
        node.create_subscription(JointState, "joint_states", on_joints, 1000)
        node.create_subscription(Image, "image", on_image, 100)
        spinner.until(lambda: counts["contacts"] > 0 and ROBOT in node.facts, PATIENCE)
        bridge = psutil.Process(runner.processes[BRIDGE].pid)
        bridge.cpu_percent()
        spinner.until(lambda: node.facts[ROBOT]["state"] == "stopped", SECONDS + PATIENCE)
        share = bridge.cpu_percent()
        spinner.until(lambda: False, 2)
        sent = {name: int(node.facts[ROBOT][name]) for name in ("cycles", "frames", "contacts")}
        read = [int(count) for port, count in node.facts[BRIDGE].items() if "/skin/" in port]
    yield f"seven raw skin ports and three of joints at 50 Hz, and a {WIDTH}-pixel camera at 30 Hz, for {SECONDS:g} s:"
    yield f"  cycles: {sent['cycles']} sent; {min(read)} to {max(read)} read of skin, and {counts['head']} of joints"
    yield f"  contacts: {counts['contacts']} of {sent['contacts']}; frames: {len(delays['camera'])} of {sent['frames']}"
    yield f"  frames or joint messages that were not exact: {counts['inexact']}; the bridge took {share:.0f}% of a core"
    for kind, times in delays.items():
        yield "  {}: {:.1f} ms at the median, {:.1f} ms at the 99th percentile".format(
            kind, *np.percentile(times, (50, 99))
        )


def restarts() -> Iterator[str]:
    with _bridged({"joints": [], "camera": "none"}, duration=60, live_stamps=True) as (node, runner, spinner):
        felt: list[msg.Contact] = []
        node.create_subscription(msg.Contact, "contact", felt.append, 10)
        spinner.until(lambda: bool(felt), PATIENCE)
        gaps: dict[str, list[float]] = defaultdict(list)
        for _, victim in itertools.product(range(3), (ROBOT, BRIDGE, SERVER)):
            runner.processes[victim].kill()
            runner.processes[victim].wait()
            killed = time.time()
            spinner.until(lambda: stamp_from_ros(felt[-1].header) > killed, PATIENCE)  # noqa: B023
            gaps[victim].append(time.time() - killed)
    for victim, times in gaps.items():
        yield f"from killing {victim} to new contacts, with its start-up: {max(times):.1f} s at worst"
