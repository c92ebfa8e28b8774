"""A robot on topics, in real time, and the learning graph as separate processes."""

import array
import contextlib
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import psutil
import rclpy
from bodyrep_msgs import msg
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import Bool

from bodyrep_nodes.demo.health import HealthWatcher
from bodyrep_nodes.demo.spinner import Spinner
from bodyrep_nodes.simulation.isolation import Isolation
from bodyrep_nodes.simulation.runner import Runner
from bodyrep_nodes.support import conversions
from bodyrep_nodes.support.node_plan import NodePlan
from bodyrep_nodes.support.stamps import stamp_from_ros, stamp_to_ros
from library_timing import world

NODES = ("saliency", "posture_som", "touch", "hebbian_integration", "linguistic_mapping", "inspector")
PATIENCE = 60  # [s]


class Film:
    """The test bed's taps, played to and fro."""

    def __init__(self, size: tuple[int, int], taps: int, joints: int = 7) -> None:
        with world(min(size[0], 640)) as scene:
            frames, self.exam = [frame for _ in range(taps) for frame in scene.tap()], scene.exam()
        self.images = [conversions.image_to_ros(stamp_to_ros(0), cv2.resize(frame.rgb, size)) for frame in frames]
        self.touching = [bool(frame.touched) for frame in frames]
        self.names = [*frames[0].joints, *(f"other{number}" for number in range(joints))][:joints]
        others = np.random.default_rng(0).normal(0, 0.02, (len(frames), joints)).cumsum(axis=0)
        self.angles = np.column_stack([[list(frame.joints.values()) for frame in frames], others])[:, :joints]

    def place(self, frames_played: float) -> float:
        last = len(self.images) - 1
        return last - abs(frames_played % (2 * last) - last)

    def posture(self, frames_played: float) -> np.ndarray:
        index, share = divmod(min(self.place(frames_played), len(self.images) - 1.000001), 1)
        return (1 - share) * self.angles[int(index)] + share * self.angles[int(index) + 1]


class Rig:
    def __init__(self, runner: Runner, folder: Path) -> None:
        self.runner, self.folder, self.node = runner, folder, HealthWatcher("benchmark")
        self.spinner = Spinner(self.node, runner)
        self.images = self.node.create_publisher(Image, "image", 5)
        self.joints = self.node.create_publisher(JointState, "joint_states", 500)
        self.switch = self.node.create_publisher(Bool, "switch", 10)
        self.clock_offset, self.frames_played = 0.0, 0
        self.sent: dict[int, float] = {}
        self.delays: list[float] = []
        self._estimates = self.node.create_subscription(msg.Estimate, "estimate", lambda _: None, 5000)

    def play(
        self,
        film: Film,
        seconds: float,
        rate: float = 30,
        joint_rate: float = 500,
        spoil: Callable[[Image], Image | None] = lambda image: image,
    ) -> None:
        start, first, state = time.time(), self.frames_played, JointState(name=film.names)
        readings = 0
        while (due := min(reading := readings / joint_rate, frame := (self.frames_played - first) / rate)) < seconds:
            time.sleep(max(start + due - time.time(), 0))
            header = stamp_to_ros(start + due + self.clock_offset)
            if reading <= frame:
                state.header, state.position = header, array.array("d", film.posture(first + due * rate))
                self.joints.publish(state)
                readings += 1
                continue
            index = round(film.place(self.frames_played))
            self.frames_played += 1
            self.switch.publish(Bool(data=film.touching[index]))
            if image := spoil(film.images[index]):
                image.header, self.sent[_tick(header)] = header, time.time()
                self.images.publish(image)
            self.collect()

    def collect(self) -> None:
        """Without the executor, whose own cost would be most of this process's."""
        while taken := self._estimates.handle.take_message(msg.Estimate, False):
            if sent := self.sent.pop(_tick(taken[0].header), None):
                self.delays.append(1e3 * (taken[1]["received_timestamp"] * 1e-9 - sent))

    def processes(self) -> dict[str, psutil.Process]:
        return {name: psutil.Process(process.pid) for name, process in self.runner.processes.items()}

    def megabytes(self) -> float:
        return sum(process.memory_full_info().pss for process in self.processes().values()) / 1e6

    def call_time(self, kind: Any, service: str, **request: Any) -> float:
        client, times = self.node.create_client(kind, service), []
        self.spinner.until(client.service_is_ready, PATIENCE)
        for _ in range(30):
            start = time.perf_counter()
            self.spinner.until(client.call_async(kind.Request(**request)).done, PATIENCE)
            times.append(1e3 * (time.perf_counter() - start))
        return float(np.median(times))


@contextlib.contextmanager
def running(nodes: Mapping[str, dict[str, Any]] | None = None) -> Iterator[Rig]:
    """`nodes` gives each one's parameters. Without it, the whole learning graph runs."""
    nodes = nodes or {name: {} for name in NODES}
    isolation = Isolation()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(isolation.environment, ROS_HOME=folder)
        rclpy.init()
        try:
            with Runner(isolation.environment, Path(folder)) as runner:
                rig = Rig(runner, Path(folder))
                runner.start_nodes(NodePlan(name, name, parameters) for name, parameters in nodes.items())
                rig.spinner.await_nodes(nodes)
                rig.spinner.until(lambda: False, 1.5)
                yield rig
        finally:
            rclpy.shutdown()


def _tick(header: Any) -> int:
    return round(1000 * stamp_from_ros(header))
