"""Moves a physical arm about a small window, if `enabled`. Any doubt stops it, and sets `enabled` to false.

Takes `joint_states`, `robot_description`, `contact` and `feeling`; commands the trajectory controller.
"""

import math
import time

from bodyrep_msgs.msg import Contact
from rclpy.parameter import Parameter
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, String
from trajectory_msgs.msg import JointTrajectory

from bodyrep.arm.probing import Halt, Probing
from bodyrep.arm.urdf import Limits, read_limits
from bodyrep.arm.window import Move, Window
from bodyrep.errors import BodyrepError, SettingError
from bodyrep.posture.joints import named
from bodyrep_nodes.arm.controller import Controller, connect
from bodyrep_nodes.settings import ArmProberSettings
from bodyrep_nodes.support.conversions import trajectory_to_ros
from bodyrep_nodes.support.inputs import POSTURE_QUEUE
from bodyrep_nodes.support.node import BodyrepNode

PERIOD = 0.02  # [s]
NUMB_AFTER = 0.7  # [s]
PATIENCE = 30.0  # [s] An arm that set off later than this after it was asked to would take people by surprise.


class ArmProberNode(BodyrepNode[ArmProberSettings]):
    changeable = ("enabled",)

    def __init__(self) -> None:
        super().__init__("arm_prober", ArmProberSettings)
        self._probing: Probing | None = None
        self._controller: Controller | None = None
        self._window: Window | None = None
        self._limits: dict[str, Limits] | None = None
        self._touched: set[str] = set()
        self._felt = self._asked = -math.inf
        self._status, self._moves = "", 0
        self.listen(JointState, "joint_states", self._on_joints, depth=POSTURE_QUEUE, steady=True, fast=True)
        self.listen(String, "robot_description", self._on_description, latched=True)
        self.listen(Contact, "contact", self._on_contact, depth=100)
        self.listen(Bool, "feeling", self._on_feeling)
        self.reconfigure(self.settings)
        self.every(PERIOD, self._step)

    def reconfigure(self, settings: ArmProberSettings) -> None:
        if not settings.enabled:
            self._stop()
        elif self._probing is None:
            probing = Probing(settings, self._window)
            self._refuse_another_arms_controller(settings)
            self._controller = self._controller or connect(self, settings)
            self._probing, self._asked, self._status = probing, time.monotonic(), ""
        super().reconfigure(settings)

    def finish(self) -> None:
        self._stop()
        if self._controller:
            self._controller.flush()

    def alarm(self) -> str:
        return self._status

    def facts(self) -> dict[str, object]:
        return {"enabled": self.settings.enabled, "moves": self._moves}

    def _refuse_another_arms_controller(self, settings: ArmProberSettings) -> None:
        """Two arms of one make have the same joint names, and one's posture would send the other flying."""
        joints, controller = map(self.resolve_topic_name, ("joint_states", settings.controller))
        if joints.rpartition("/")[0] != controller.rpartition("/")[0] and not settings.other_namespace:
            raise SettingError(
                f"{controller} is not in the namespace of {joints}, so it may be another arm's. "
                "Correct 'controller' or, if it is this arm's, set 'other_namespace'."
            )

    def _on_joints(self, message: JointState) -> None:
        if self._probing:
            self._probing.hear(time.monotonic() - self.waited, named(message.name, message.position))

    def _on_description(self, message: String) -> None:
        before, self._limits = self._limits, None
        try:
            self._limits = read_limits(message.data)
        finally:
            if before not in (None, self._limits):
                if self._probing:
                    self._halt("The robot's description has changed.")
                self._window = None

    def _on_contact(self, message: Contact) -> None:
        (self._touched.add if message.taxels else self._touched.discard)(message.patch)
        self._step()

    def _on_feeling(self, message: Bool) -> None:
        self._felt = time.monotonic() if message.data else -math.inf

    def _lacking(self, controller: Controller) -> str:
        if self._limits is None:
            return "No URDF has come, so the limits are unknown."
        if time.monotonic() - self._felt > NUMB_AFTER:
            return "The touch node feels nothing, so a contact would go unnoticed. See its diagnostics."
        return "" if controller.ready else f"No controller listens to {controller.name}. Check 'controller'."

    def _step(self) -> None:
        probing, controller, now = self._probing, self._controller, time.monotonic()
        if probing is None or controller is None:
            return
        try:
            if (lacking := self._lacking(controller) or controller.failure) and not probing.waiting:
                raise Halt(lacking)
            if not lacking and (move := probing.step(now, self._limits or {}, bool(self._touched))):
                controller.follow(self._trajectory(move))
                self._moves += 1
            self._status = probing.waiting and f"Not probing yet. {lacking or probing.waiting}"
            if probing.waiting and now - self._asked > PATIENCE:
                raise Halt(lacking or probing.waiting)
        except (Halt, BodyrepError) as reason:
            self._halt(str(reason))

    def _halt(self, reason: str) -> None:
        self.set_parameters([Parameter("enabled", value=False)])
        again = f"ros2 param set {self.get_fully_qualified_name()} enabled true"
        self._status = f"Probing has stopped. {reason} To go on: {again}"
        self.get_logger().error(self._status)

    def _stop(self) -> None:
        probing, self._probing, self._status = self._probing, None, ""
        if probing and self._controller:
            self._window = probing.window or self._window
            self._controller.stop((standstill := probing.stop(time.monotonic())) and self._trajectory(standstill))

    def _trajectory(self, move: Move) -> JointTrajectory:
        return trajectory_to_ros(self.settings.joints, move.times, move.positions, move.velocities)


main = ArmProberNode.main
