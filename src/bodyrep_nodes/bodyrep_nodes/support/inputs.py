"""Subscriptions that fit themselves to their publishers."""

import time
from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
FRAME_QUEUE = 100
POSTURE_QUEUE = 500
SILENCE = 3.0  # [s]


class Input:
    """Reliable where every publisher is, since best effort loses large frames, and best effort otherwise.

    It subscribes only while `wanted()`. A `steady` topic is one whose silence is worth reporting, and an
    `optional` one needs no publisher.
    """

    def __init__(
        self,
        node: Node,
        kind: type,
        topic: str,
        handle: Callable[[Any], None],
        depth: int = 10,
        steady: bool = False,
        wanted: Callable[[], bool] = lambda: True,
        latched: bool = False,
        optional: bool = False,
    ) -> None:
        self.topic = node.resolve_topic_name(topic)
        self._node, self._kind, self._handle = node, kind, handle
        self._depth, self._steady, self._wanted, self._latched = depth, steady, wanted, latched
        self._optional = optional
        self._subscription: Subscription | None = None
        self._heard = time.monotonic()
        self.refresh()

    @property
    def offered(self) -> bool:
        return bool(self._node.count_publishers(self.topic))

    @property
    def trouble(self) -> str:
        if self._subscription is None or self._optional:
            return ""
        if not self.offered:
            return f"Nothing publishes {self.topic}. Start its source, or remap the topic."
        if self._steady and time.monotonic() - self._heard > SILENCE:
            return f"{self.topic} has a publisher, but it is silent."
        return ""

    def refresh(self) -> None:
        wanted, reliability = self._wanted(), ReliabilityPolicy.RELIABLE
        offers = [
            publisher.qos_profile.reliability for publisher in self._node.get_publishers_info_by_topic(self.topic)
        ]
        if ReliabilityPolicy.BEST_EFFORT in offers:
            reliability = ReliabilityPolicy.BEST_EFFORT
        if self._subscription and not (wanted and self._subscription.qos_profile.reliability == reliability):
            self._node.destroy_subscription(self._subscription)
            self._subscription = None
        if wanted and self._subscription is None:
            qos = LATCHED if self._latched else QoSProfile(depth=self._depth, reliability=reliability)
            self._subscription = self._node.create_subscription(self._kind, self.topic, self._receive, qos)
            self._heard = time.monotonic()

    def _receive(self, message: Any) -> None:
        self._heard = time.monotonic()
        self._handle(message)
