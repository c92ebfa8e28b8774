"""Subscriptions that fit themselves to their publishers, and keep up with them."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSCompatibility, QoSProfile, ReliabilityPolicy, qos_check_compatible
from rclpy.qos_overriding_options import QoSOverridingOptions, QoSPolicyKind
from rclpy.subscription import Subscription

from bodyrep.errors import SettingError

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
FRAME_QUEUE = 100
POSTURE_QUEUE = 500
SILENCE = 3.0  # [s]
GATHERING = 0.008  # [s] Waking up costs rclpy ten times what a small message does, so fast ones are taken in batches.
OVERRIDABLE = (QoSPolicyKind.RELIABILITY, QoSPolicyKind.DURABILITY, QoSPolicyKind.HISTORY, QoSPolicyKind.DEPTH)

Taken = tuple[Any, dict[str, Any]]
"""A message, and what the middleware knows of it."""


@dataclass(frozen=True)
class Options:
    depth: int = 10
    latched: bool = False
    steady: bool = False
    """Its silence is worth reporting."""
    optional: bool = False
    """It needs no publisher."""
    wanted: Callable[[], bool] = lambda: True
    """It is subscribed to only while this holds."""
    fast: bool = False
    """It may come at hundreds of hertz."""
    max_lag: float | None = None
    """Once a message has waited so many seconds, all but the newest are dropped."""


class Input:
    """Reliable where every publisher is, since best effort loses large frames, and best effort otherwise."""

    def __init__(self, node: Node, kind: type, topic: str, handle: Callable[[Any], None], options: Options) -> None:
        self.topic = node.resolve_topic_name(topic)
        self.dropped = 0
        """Messages that were skipped here, or lost on the way."""
        self._node, self._kind, self._handle, self._options = node, kind, handle, options
        self._subscription: Subscription | None = None
        self._offers: list[Any] = []
        self._asked: ReliabilityPolicy | None = None
        self._heard, self._arrived, self._number = time.monotonic(), 0, 0
        self.refresh()

    @property
    def waited(self) -> float:
        """Seconds since the message that is being handled arrived."""
        return max(time.time() - self._arrived * 1e-9, 0) if self._arrived else 0

    def alive(self, within: float) -> bool:
        """Whether it has a publisher that fits and, if it is steady, has spoken within so many seconds."""
        return not (self.trouble or (self._options.steady and time.monotonic() - self._heard > within))

    @property
    def trouble(self) -> str:
        if self._subscription is None:
            return ""
        ours = "/".join([self._kind.__module__.partition(".")[0], "msg", self._kind.__name__])
        for offer in self._offers:
            if offer.topic_type != ours:
                return f"{self.topic} carries {offer.topic_type}, not {ours}. Choose another topic."
            verdict, reason = qos_check_compatible(offer.qos_profile, self._subscription.qos_profile)
            if verdict == QoSCompatibility.ERROR:
                reason = " ".join(reason.split()).removeprefix("ERROR: ").rstrip(";")
                return f"QoS mismatch on {self.topic}: {reason}. Set qos_overrides.{self.topic}.subscription to match."
        if not (self._offers or self._options.optional):
            return f"Nothing publishes {self.topic}. Start its source, or correct the name.{self._alternatives(ours)}"
        if self._options.steady and time.monotonic() - self._heard > SILENCE:
            return f"{self.topic} has a publisher, but it is silent."
        return ""

    def refresh(self) -> None:
        wanted, reliability = self._options.wanted(), ReliabilityPolicy.RELIABLE
        self._offers = self._node.get_publishers_info_by_topic(self.topic) if wanted else []
        if any(offer.qos_profile.reliability == ReliabilityPolicy.BEST_EFFORT for offer in self._offers):
            reliability = ReliabilityPolicy.BEST_EFFORT
        if self._subscription and not (wanted and self._asked == reliability):
            self._node.destroy_subscription(self._subscription)
            self._subscription = None
        if wanted and self._subscription is None:
            self._subscribe(reliability)

    def _subscribe(self, reliability: ReliabilityPolicy) -> None:
        depth, prefix = 1 if self._options.latched else self._options.depth, f"qos_overrides.{self.topic}.subscription"
        qos = QoSProfile(depth=depth, reliability=reliability)
        qos.durability = LATCHED.durability if self._options.latched else qos.durability
        # Only those that the user set: rclpy would pin the others to their first values.
        given = [kind for kind in OVERRIDABLE if f"{prefix}.{kind.name.lower()}" in self._node._parameter_overrides]
        try:
            self._subscription = self._node.create_subscription(
                self._kind,
                self.topic,
                self._receive,  # type: ignore[arg-type]
                qos,
                event_callbacks=SubscriptionEventCallbacks(use_default_callbacks=False),
                qos_overriding_options=QoSOverridingOptions(given),
            )
        except (RuntimeError, ValueError) as error:
            raise SettingError(f"Cannot subscribe to {self.topic}: {error}") from None
        self._asked, self._heard, self._number = reliability, time.monotonic(), 0

    def _alternatives(self, kind: str) -> str:
        if not self._options.steady:
            return ""
        alike = (topic for topic, kinds in self._node.get_topic_names_and_types() if kind in kinds)
        found = [topic for topic in alike if "/inspector/" not in topic and self._node.count_publishers(topic)]
        return f" Published are: {', '.join(found[:6])}." if found else ""

    def _receive(self, message: Any, about: dict[str, Any]) -> None:
        batch, options = [(message, about)], self._options
        if options.fast and (early := self._heard + GATHERING - time.monotonic()) > 0:
            time.sleep(early)
        self._heard, self._arrived = time.monotonic(), about["received_timestamp"]
        late = options.max_lag is not None and self.waited > options.max_lag
        for _ in range(options.depth if late or options.fast else 0):
            if (taken := self._take()) is None:
                break
            if late:
                batch.clear()
            batch.append(taken)
        for message, about in batch:
            self._arrived, number = about["received_timestamp"], about["publication_sequence_number"] or 0
            if self._number and len(self._offers) < 2:  # Each publisher numbers its own.
                self.dropped += max(number - self._number - 1, 0)
            self._number = number
            self._handle(message)

    def _take(self) -> Taken | None:
        assert self._subscription
        with self._subscription.handle:
            return self._subscription.handle.take_message(self._kind, False)
