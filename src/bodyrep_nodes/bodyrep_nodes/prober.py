"""Moves the simulated arm, if `enabled`: taps the target, takes or leaves the rake, reaches, and poses.

Takes `posture`, `click`, `sim/pose`, `sim/target`, `sim/rake/wanted` and `sim/rake/state`; calls `recall`; publishes
`sim/joint_trajectory`, `sim/rake/attach` and `sim/rake/detach`.
"""

import functools

import numpy as np
from bodyrep_msgs.msg import Posture
from bodyrep_msgs.srv import Recall
from geometry_msgs.msg import Point
from rclpy.task import Future
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, Empty, String
from trajectory_msgs.msg import JointTrajectory

from bodyrep.errors import BodyrepError
from bodyrep.posture.joints import named, vector
from bodyrep.simulation.probing import Trajectory
from bodyrep.simulation.routine import Routine
from bodyrep_nodes.settings import ProberSettings
from bodyrep_nodes.simulation.assets import load_scene
from bodyrep_nodes.support.conversions import posture_from_ros, trajectory_to_ros
from bodyrep_nodes.support.node import BodyrepNode


class ProberNode(BodyrepNode[ProberSettings]):
    changeable = ("enabled",)

    def __init__(self) -> None:
        super().__init__("prober", ProberSettings)
        scene = load_scene()
        self._names = scene.hand.chain.names
        self._routine = Routine(scene, self.settings.seed, self.settings.tapping)
        self._trajectories = self.create_publisher(JointTrajectory, "sim/joint_trajectory", 10)
        self._attach = self.create_publisher(Empty, "sim/rake/attach", 10)
        self._detach = self.create_publisher(Empty, "sim/rake/detach", 10)
        self.listen(Posture, "posture", self._on_posture, depth=1, steady=True)
        self.listen(Point, "sim/target", self._on_target, latched=True)
        self.listen(Bool, "sim/rake/wanted", self._on_wish, latched=True)
        self.listen(String, "sim/rake/state", self._on_grip)
        self.listen(Point, "click", self._on_click, optional=True)
        self.listen(JointState, "sim/pose", self._on_pose, latched=True, optional=True)
        self._recaller = self.create_client(Recall, "recall")

    def reconfigure(self, settings: ProberSettings) -> None:
        super().reconfigure(settings)
        self._routine.interrupt()

    def concern(self) -> str:
        return "The target is out of the arm's reach." if self._routine.unreachable else ""

    def facts(self) -> dict[str, object]:
        return {"enabled": self.settings.enabled, "holds the rake": self._routine.holds_tool}

    def _on_target(self, message: Point) -> None:
        target = np.array([message.x, message.y, message.z])
        if not np.isfinite(target).all():
            raise BodyrepError(f"The target {target} is not a point.")
        self._routine.target = target

    def _on_click(self, message: Point) -> None:
        if not (self.settings.enabled and self._recaller.service_is_ready()):
            raise BodyrepError(f"Reaching needs `enabled`, and the service {self._recaller.service_name}.")
        asked = self._recaller.call_async(Recall.Request(u=message.x, v=message.y))
        asked.add_done_callback(functools.partial(self._on_recalled, message))

    def _on_recalled(self, pixel: Point, asked: Future) -> None:
        answer = asked.result()
        try:
            if not answer.known:
                raise BodyrepError(answer.message or "The learner knows no posture for it.")
            self._routine.reach(named(answer.joints.name, answer.joints.position))
        except BodyrepError as error:
            self.complain(f"Not reaching for ({pixel.x:g}, {pixel.y:g}). {error}")

    def _on_pose(self, message: JointState) -> None:
        self._routine.hold(named(message.name, message.position) or None)

    def _on_wish(self, message: Bool) -> None:
        self._routine.wants_tool = message.data

    def _on_grip(self, message: String) -> None:
        self._routine.holds_tool = message.data == "attached"

    def _on_posture(self, message: Posture) -> None:
        if not self.settings.enabled:
            return
        posture = posture_from_ros(message)
        command = self._routine.step(posture.stamp, vector(posture.joints, self._names))
        if isinstance(command, Trajectory):
            self._trajectories.publish(trajectory_to_ros(self._names, command.times, command.positions))
        elif command is not None:
            (self._attach if command else self._detach).publish(Empty())


main = ProberNode.main
