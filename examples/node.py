"""A node of your own, beside any of the launch files: python3 examples/node.py

Once a second it says where the hand is, and asks for the posture that would put it in the middle of the image.
"""

import contextlib

import rclpy
from bodyrep_msgs.msg import Estimate, Field
from bodyrep_msgs.srv import Recall
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node


class HandWatcher(Node):
    def __init__(self) -> None:
        super().__init__("hand_watcher")
        self._field = Field()
        self._recall = self.create_client(Recall, "hebbian_integration/recall")
        self.create_subscription(Estimate, "estimate", self._on_estimate, 10)
        self.create_timer(1.0, self._report)

    def _on_estimate(self, estimate: Estimate) -> None:
        if estimate.field.part == "hand":  # Each patch of skin has estimates too.
            self._field = estimate.field

    def _report(self) -> None:
        if not (field := self._field).known:
            print("The hand's place is not known.", flush=True)
            return
        print(f"The hand is at ({field.u:.0f}, {field.v:.0f}), within {field.radius:.0f} pixels.", flush=True)
        asked = self._recall.call_async(Recall.Request(u=field.width / 2, v=field.height / 2))
        asked.add_done_callback(lambda done: self._on_recalled(done.result()))

    def _on_recalled(self, answer: Recall.Response) -> None:
        posture = {
            name: round(angle, 2) for name, angle in zip(answer.joints.name, answer.joints.position, strict=True)
        }
        print("The middle is reached by", posture if answer.known else "no known posture", flush=True)


rclpy.init()
with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
    rclpy.spin(HandWatcher())
