"""The speed of topics and services, with the learning nodes as separate processes."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import rclpy
from bodyrep_msgs import msg
from bodyrep_msgs.srv import ModelFile, Query
from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import Image, JointState

from bodyrep.touch.contact import Contact
from bodyrep_nodes.simulation.isolation import Isolation
from bodyrep_nodes.simulation.runner import Runner
from bodyrep_nodes.support import conversions
from bodyrep_nodes.support.node_plan import NodePlan
from bodyrep_nodes.support.stamps import stamp_to_ros
from library_timing import milliseconds, world

TOUCHES = 30
PERIOD = 1 / 30  # [s]
PATIENCE = 60  # [s]


def graph() -> Iterator[str]:
    isolation = Isolation()
    for width in (320, 640):
        with tempfile.TemporaryDirectory() as folder:
            os.environ.update(isolation.environment, ROS_HOME=folder)
            rclpy.init()
            with Runner(isolation.environment, Path(folder)) as runner:
                runner.start_nodes(NodePlan(name, name) for name in ("saliency", "posture_som", "hebbian_integration"))
                yield _measure(width)
            rclpy.shutdown()


def _measure(width: int) -> str:
    node, executor = rclpy.create_node("benchmark"), SingleThreadedExecutor()
    executor.add_node(node)
    arrivals: list[float] = []
    node.create_subscription(msg.Estimate, "estimate", lambda _: arrivals.append(time.perf_counter()), 10)
    topics = {Image: "image", JointState: "joint_states", msg.Contact: "contact"}
    images, joints, contacts = (node.create_publisher(kind, name, 10) for kind, name in topics.items())
    clients = {
        kind: node.create_client(kind, f"hebbian_integration/{name}")
        for kind, name in {Query: "query", ModelFile: "save"}.items()
    }

    def until(done: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not done():
            if time.monotonic() > deadline:
                raise TimeoutError("The nodes did not answer.")
            executor.spin_once(0.1)

    with world(width) as scene:
        frames = [frame for _ in range(TOUCHES) for frame in scene.tap()]
    until(lambda: all(topic.get_subscription_count() for topic in (images, joints, contacts)))
    time.sleep(2)
    delays = []
    for frame in frames:
        header = stamp_to_ros(frame.stamp)
        image = conversions.image_to_ros(header, frame.rgb)
        contacts.publish(conversions.contact_to_ros(Contact.of_switch(frame.stamp, "hand", bool(frame.touched))))
        joints.publish(JointState(header=header, name=list(frame.joints), position=list(frame.joints.values())))
        arrivals.clear()
        sent = time.perf_counter()
        images.publish(image)
        until(lambda: arrivals)
        delays.append(1e3 * (arrivals[0] - sent))
        time.sleep(max(sent + PERIOD - time.perf_counter(), 0))
    query, save = (
        np.median([milliseconds(lambda: until(client.call_async(kind.Request()).done)) for _ in range(50)])  # noqa: B023
        for kind, client in clients.items()
    )
    return (
        f"graph, {width}x{scene.size[1]} at 30 Hz: frame to estimate {np.median(delays):.1f} ms at the median, "
        f"{np.percentile(delays, 99):.1f} ms at the 99th percentile; query {query:.1f} ms; save {save:.0f} ms"
    )
