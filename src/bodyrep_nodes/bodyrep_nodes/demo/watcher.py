"""Watches the graph through its public topics and services, and keeps what the report needs."""

import functools
import itertools
import time
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from bodyrep_msgs import msg
from bodyrep_msgs.srv import ModelFile
from rclpy.task import Future
from sensor_msgs.msg import CameraInfo, Image

from bodyrep.posture.joints import Joints
from bodyrep.schema.body_schema import BodySchema
from bodyrep.schema.field import Field
from bodyrep_nodes.demo.health import HealthWatcher
from bodyrep_nodes.support import conversions
from bodyrep_nodes.support.inputs import FRAME_QUEUE, POSTURE_QUEUE
from bodyrep_nodes.support.node_plan import NodePlan
from bodyrep_nodes.support.stamp_join import StampJoin
from bodyrep_nodes.support.stamps import stamp_from_ros

CLIP = 70  # frames kept from the start, and again from the end
CHECKPOINTS = [round(step * 10**power) for power in range(6) for step in (1, 1.5, 2, 3, 5, 7)]


@dataclass(frozen=True)
class Moment:
    """One frame, and what each learner said of it."""

    stamp: float
    rgb: np.ndarray
    joints: Joints
    touches: int
    fields: dict[str, Field | None]


class Watcher(HealthWatcher):
    def __init__(self, learners: Mapping[str, NodePlan]) -> None:
        """`learners` holds each method's integration node, the graph's own first."""
        super().__init__("demo")
        self.touches = dict.fromkeys(learners, 0)
        self.checkpoints: dict[str, list[BodySchema]] = {method: [] for method in learners}
        self.opening: list[Moment] = []
        self.closing: deque[Moment] = deque(maxlen=CLIP)
        self.saving = True
        """Whether to keep checkpoints."""
        self.frames_processed = 0
        self.first_frame: float | None = None
        self.latest_frame = self.latest_estimate = self.latest_touch = 0.0
        self.frame_arrived = time.monotonic()

        self._methods = list(learners)
        self._joints: deque[tuple[float, Joints]] = deque(maxlen=POSTURE_QUEUE)
        self._tool: msg.Tool | None = None
        self._join = StampJoin(1 + len(learners), self._on_moment)
        self._savers = {method: self.create_client(ModelFile, f"{node.name}/save") for method, node in learners.items()}
        self.create_subscription(CameraInfo, "camera/camera_info", self._on_frame, FRAME_QUEUE)
        self.create_subscription(Image, "camera/image_raw", self._on_image, FRAME_QUEUE)
        self.create_subscription(msg.Posture, "posture", self._on_posture, POSTURE_QUEUE)
        self.create_subscription(msg.Tool, "tool", self._on_tool, FRAME_QUEUE)
        for method, node in learners.items():
            topic = node.remappings.get("estimate", "estimate")
            self.create_subscription(msg.Estimate, topic, functools.partial(self._on_estimate, method), FRAME_QUEUE)

    @property
    def moments(self) -> list[Moment]:
        return [*self.opening, *self.closing]

    @property
    def size(self) -> tuple[int, int]:
        return self.opening[0].rgb.shape[1], self.opening[0].rgb.shape[0]

    def _on_frame(self, message: CameraInfo | Image) -> None:
        stamp, self.frame_arrived = stamp_from_ros(message.header), time.monotonic()
        self.first_frame = stamp if self.first_frame is None else min(self.first_frame, stamp)
        self.latest_frame = max(self.latest_frame, stamp)

    def _on_image(self, message: Image) -> None:
        self._on_frame(message)
        self._join.add(0, message.header, message)

    def _on_tool(self, message: msg.Tool) -> None:
        self._tool = message

    def _on_posture(self, message: msg.Posture) -> None:
        posture = conversions.posture_from_ros(message)
        self._joints.append((posture.stamp, posture.joints))

    def _on_estimate(self, method: str, message: msg.Estimate) -> None:
        if message.field.part != "hand":
            return
        index, stamp = self._methods.index(method), stamp_from_ros(message.header)
        if index == 0:
            self.frames_processed += 1
            self.latest_estimate = stamp
        if message.touches > self.touches[method]:
            self.latest_touch = stamp
            if self.saving and any(self.touches[method] < count <= message.touches for count in CHECKPOINTS):
                saving = self._savers[method].call_async(ModelFile.Request())
                saving.add_done_callback(functools.partial(self._on_saved, method))
        self.touches[method] = message.touches
        self._join.add(1 + index, message.header, message)

    def _on_saved(self, method: str, saving: Future) -> None:
        if saving.result().success:
            self.checkpoints[method].append(BodySchema.load(Path(saving.result().message)))

    def _on_moment(self, image: Image, *estimates: msg.Estimate) -> None:
        if not self._joints:
            return
        stamp = stamp_from_ros(image.header)
        recent = itertools.islice(reversed(self._joints), FRAME_QUEUE)
        joints = min(recent, key=lambda posture: abs(posture[0] - stamp))[1]
        fields = [conversions.field_from_ros(estimate.field) for estimate in estimates]
        fields[0] = conversions.with_tool(fields[0], self._tool)
        moment = Moment(
            stamp,
            conversions.image_from_ros(image),
            joints,
            estimates[0].touches,
            dict(zip(self._methods, fields, strict=True)),
        )
        if len(self.opening) < CLIP:
            self.opening.append(moment)
        else:
            self.closing.append(moment)
