"""The two ways to a trajectory controller. Neither exists until probing is asked for."""

import time
from importlib.util import find_spec
from typing import Any, Protocol

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.task import Future
from trajectory_msgs.msg import JointTrajectory

from bodyrep.errors import SettingError
from bodyrep.settings import ProbingSettings

PARTING = 1.0  # [s] for a stop to reach the controller before the node ends


class Controller(Protocol):
    name: str
    failure: str
    """What the controller had against the latest trajectory."""

    @property
    def ready(self) -> bool: ...

    def follow(self, trajectory: JointTrajectory) -> None: ...

    def stop(self, standstill: JointTrajectory | None) -> None:
        """`standstill` is None if the arm is at rest."""

    def flush(self) -> None:
        """Wait until a stop has arrived. Not from within a callback."""


class TopicController:
    """It hears of no failure. An arm that does not arrive is how one shows."""

    def __init__(self, node: Node, controller: str) -> None:
        self._publisher = node.create_publisher(JointTrajectory, f"{controller}/joint_trajectory", 1)
        self.name, self.failure = self._publisher.topic_name, ""

    @property
    def ready(self) -> bool:
        return self._publisher.get_subscription_count() > 0

    def follow(self, trajectory: JointTrajectory) -> None:
        self._publisher.publish(trajectory)

    def stop(self, standstill: JointTrajectory | None) -> None:
        if standstill:
            self._publisher.publish(standstill)

    def flush(self) -> None:
        self._publisher.wait_for_all_acked(Duration(seconds=PARTING))


class ActionController:
    def __init__(self, node: Node, controller: str) -> None:
        from control_msgs.action import FollowJointTrajectory

        self.name, self.failure = node.resolve_topic_name(f"{controller}/follow_joint_trajectory"), ""
        self._node, self._kind = node, FollowJointTrajectory
        self._client = ActionClient(node, FollowJointTrajectory, self.name)
        self._latest: Future | None = None
        self._stopping: list[Future] = []

    @property
    def ready(self) -> bool:
        return self._client.server_is_ready()

    def follow(self, trajectory: JointTrajectory) -> None:
        self._latest, self.failure = self._client.send_goal_async(self._kind.Goal(trajectory=trajectory)), ""
        self._latest.add_done_callback(self._on_answer)

    def stop(self, standstill: JointTrajectory | None) -> None:
        """A controller holds its position when its goal is cancelled."""
        goal, self._latest, self.failure = self._latest, None, ""
        if goal:
            self._stopping = [goal]
            goal.add_done_callback(self._cancel)

    def flush(self) -> None:
        deadline = time.monotonic() + PARTING
        while self._stopping and not (len(self._stopping) > 1 and self._stopping[-1].done()):
            if (left := deadline - time.monotonic()) <= 0 or self._node.executor is None:
                return
            self._node.executor.spin_once(left)

    def _cancel(self, goal: Future) -> None:
        self._stopping.append(goal.result().cancel_goal_async() if goal.result().accepted else goal)

    def _on_answer(self, goal: Future) -> None:
        if goal.result().accepted:
            goal.result().get_result_async().add_done_callback(lambda ending: self._on_end(goal, ending.result()))
        elif goal is self._latest:
            self.failure = f"{self.name} refused the goal. Is it active, and does 'joints' list exactly its joints?"

    def _on_end(self, goal: Future, ending: Any) -> None:
        """A goal that our next one replaced ends unfinished, and that is no failure."""
        if goal is self._latest and (ending.status != GoalStatus.STATUS_SUCCEEDED or ending.result.error_code):
            reason = ending.result.error_string or f"status {ending.status}, code {ending.result.error_code}"
            self.failure = f"{self.name} gave up the goal: {reason}."


def connect(node: Node, settings: ProbingSettings) -> Controller:
    installed = find_spec("control_msgs") is not None
    if settings.interface == "action" and not installed:
        raise SettingError("The action needs the package control_msgs. Install it, or set 'interface' to topic.")
    use_action = installed and settings.interface != "topic"
    return (ActionController if use_action else TopicController)(node, settings.controller)
