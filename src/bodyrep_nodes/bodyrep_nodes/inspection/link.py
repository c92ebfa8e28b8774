"""The widget's side of the graph. Callbacks only store, so it does not matter which thread spins the node."""

import time
from collections.abc import Callable
from typing import Any

from bodyrep_msgs import msg
from bodyrep_msgs.srv import ModelFile, Query, Recall, Where
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.event_handler import PublisherEventCallbacks, SubscriptionEventCallbacks
from rclpy.node import Node
from rclpy.task import Future
from sensor_msgs.msg import Image
from std_msgs.msg import Empty
from std_srvs.srv import SetBool, Trigger

from bodyrep_nodes.support.inputs import LATCHED

BODY, NAMES = "hebbian_integration", "linguistic_mapping"
TOPICS: dict[str, tuple[type, Any]] = {
    "inspector/field": (Image, 1),
    "inspector/posture_map": (Image, 1),
    "codebook": (msg.Codebook, LATCHED),
    "skin": (msg.Skin, LATCHED),
}
SERVICES = {
    f"{BODY}/query": Query,
    f"{BODY}/recall": Recall,
    f"{BODY}/freeze": SetBool,
    f"{NAMES}/where": Where,
    **{
        f"{node}/{name}": kind for node in (BODY, NAMES) for name, kind in {"save": ModelFile, "reset": Trigger}.items()
    },
}
PATIENCE = 5.0  # [s] for an answer, or for a node's next report


class Link:
    def __init__(self, node: Node, complain: Callable[[str], None]) -> None:
        self.latest: dict[str, Any] = {}
        self._node, self._complain = node, complain
        self._reports: dict[str, tuple[float, DiagnosticStatus]] = {}
        self._asked: list[tuple[str, Future, float, Callable[[Any], None]]] = []
        self._clients = {name: node.create_client(kind, name) for name, kind in SERVICES.items()}
        # rclpy's default event handlers crash a spinning thread when they are destroyed.
        self._key = node.create_publisher(
            Empty, "key", 10, event_callbacks=PublisherEventCallbacks(use_default_callbacks=False)
        )
        quiet = SubscriptionEventCallbacks(use_default_callbacks=False)
        self._subscriptions = [
            node.create_subscription(kind, topic, self._keeper_of(topic), qos, event_callbacks=quiet)
            for topic, (kind, qos) in TOPICS.items()
        ]
        self._subscriptions.append(
            node.create_subscription(DiagnosticArray, "/diagnostics", self._on_health, 50, event_callbacks=quiet)
        )

    @property
    def health(self) -> dict[str, DiagnosticStatus]:
        reports = sorted(self._reports.copy().items())
        return {name: status for name, (heard, status) in reports if time.monotonic() - heard < PATIENCE}

    @property
    def busy(self) -> bool:
        return bool(self._asked)

    def offers(self, service: str) -> bool:
        return self._clients[service].service_is_ready()

    def ask(self, service: str, answered: Callable[[Any], None], **request: Any) -> None:
        """`poll` hands the answer on, if it is a success."""
        if not self.offers(service):
            self._complain(f"Nothing serves {self._node.resolve_service_name(service)}. Is its node running?")
            return
        asked = self._clients[service].call_async(SERVICES[service].Request(**request))
        self._asked.append((service, asked, time.monotonic() + PATIENCE, answered))

    def poll(self) -> None:
        waiting, self._asked = self._asked, []
        for entry in waiting:
            service, asked, deadline, answered = entry
            if asked.done():
                answer = asked.result()
                answered(answer) if answer.success else self._complain(answer.message)
            elif time.monotonic() > deadline:
                self._clients[service].remove_pending_request(asked)
                self._complain(f"{service} did not answer.")
            else:
                self._asked.append(entry)

    def abandon(self) -> None:
        """Hand on no answer to what has been asked so far."""
        self._asked = [(*entry[:3], lambda _: None) for entry in self._asked]

    def press_key(self) -> bool:
        """Whether anything listens."""
        self._key.publish(Empty())
        return self._key.get_subscription_count() > 0

    def close(self) -> None:
        for subscription in self._subscriptions:
            self._node.destroy_subscription(subscription)
        for client in self._clients.values():
            self._node.destroy_client(client)
        self._node.destroy_publisher(self._key)

    def _keeper_of(self, topic: str) -> Callable[[Any], None]:
        return lambda message: self.latest.__setitem__(topic, message)

    def _on_health(self, message: DiagnosticArray) -> None:
        for status in message.status:
            namespace, _, name = status.name.rpartition("/")
            if status.hardware_id == "bodyrep" and namespace == self._node.get_namespace().rstrip("/"):
                self._reports[name] = time.monotonic(), status
