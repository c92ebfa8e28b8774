"""The simulated teacher: has the arm posed, presses its skin with a finger, names the part, and then asks for one.

Takes `posture`, `estimate` and `sim/rake/state`; publishes `sim/teacher/joint_trajectory`, `utterance` and, latched,
`sim/pose`.
"""

from bodyrep_msgs import msg
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from trajectory_msgs.msg import JointTrajectory

from bodyrep.posture.joints import vector
from bodyrep.simulation.lesson import FINGER_JOINTS, Lesson, Pose
from bodyrep.simulation.probing import Trajectory
from bodyrep_nodes.settings import TeacherSettings
from bodyrep_nodes.simulation.assets import load_scene
from bodyrep_nodes.support import conversions
from bodyrep_nodes.support.inputs import LATCHED
from bodyrep_nodes.support.node import BodyrepNode

QUESTION = "where is your forearm?"


class TeacherNode(BodyrepNode[TeacherSettings]):
    def __init__(self) -> None:
        super().__init__("teacher", TeacherSettings)
        self._scene = load_scene()
        self._names = self._scene.hand.chain.names
        self._lesson = Lesson(self._scene, self.settings.lesson_touches, self.settings.seed)
        self._known: dict[str, int] = {}
        self._begun = False
        self._finger = self.create_publisher(JointTrajectory, "sim/teacher/joint_trajectory", 10)
        self._poses = self.create_publisher(JointState, "sim/pose", LATCHED)
        self._utterances = self.create_publisher(msg.Utterance, "utterance", 10)
        self._poses.publish(JointState())  # If this node was restarted, the arm may still be waiting for it.
        self.listen(msg.Estimate, "estimate", self._on_estimate, wanted=lambda: not self._begun)
        self.listen(String, "sim/rake/state", self._on_grip)
        self.listen(
            msg.Posture, "posture", self._on_posture, depth=1, wanted=lambda: self._begun and not self._lesson.over
        )

    def facts(self) -> dict[str, object]:
        state = "over" if self._lesson.over else "going on" if self._begun else "not begun"
        return {"lesson": state, "touches": self._lesson.given.total()}

    def _on_estimate(self, message: msg.Estimate) -> None:
        """A lesson that the model has had, before a restart of this node or of the launch, is not given again."""
        part, lesson = message.field.part, self._lesson
        if not self._begun and part in self._known and self._known.get("hand", -1) >= self.settings.lesson_after:
            self._begun = True
            for spot in self._scene.skin:
                lesson.given[spot.part] = self._known.get(spot.patch, 0)
        self._known[part] = message.touches

    def _on_grip(self, message: String) -> None:
        self._lesson.holds_tool = message.data == "attached"

    def _on_posture(self, message: msg.Posture) -> None:
        posture = conversions.posture_from_ros(message)
        cue = self._lesson.step(posture.stamp, vector(posture.joints, self._names))
        if isinstance(cue, Trajectory):
            self._finger.publish(conversions.trajectory_to_ros(FINGER_JOINTS, cue.times, cue.positions))
        elif isinstance(cue, Pose):
            angles = [] if cue.angles is None else cue.angles.tolist()
            self._poses.publish(JointState(name=self._names[: len(angles)], position=angles))
        if isinstance(cue, str) or (cue and self._lesson.over):
            self._utterances.publish(
                msg.Utterance(header=message.header, texts=[cue if isinstance(cue, str) else QUESTION])
            )


main = TeacherNode.main
