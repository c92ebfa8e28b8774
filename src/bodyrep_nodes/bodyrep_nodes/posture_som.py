"""Takes `joint_states`; publishes `posture` and, latched, `codebook`."""

from bodyrep_msgs import msg
from sensor_msgs.msg import JointState

from bodyrep.posture.joints import named
from bodyrep.posture.posture_map import PostureMap
from bodyrep.posture.stream import JointStream
from bodyrep_nodes.settings import PostureNodeSettings
from bodyrep_nodes.support.conversions import codebook_to_ros, posture_to_ros
from bodyrep_nodes.support.inputs import LATCHED, POSTURE_QUEUE
from bodyrep_nodes.support.node import BodyrepNode


class PostureSomNode(BodyrepNode[PostureNodeSettings]):
    def __init__(self) -> None:
        super().__init__("posture_som", PostureNodeSettings)
        self._stream = JointStream(self.settings.joints, self.settings.max_rate)
        self._map = PostureMap(self.settings)
        self._postures = self.create_publisher(msg.Posture, "posture", POSTURE_QUEUE)
        self._codebooks = self.create_publisher(msg.Codebook, "codebook", LATCHED)
        self.listen(JointState, "joint_states", self._on_joints, depth=POSTURE_QUEUE, steady=True, fast=True)

    def concern(self) -> str:
        still = "" if self._map.codebook else "The arm has not moved yet. It must move about in the camera's view."
        return self._stream.concern or still

    def facts(self) -> dict[str, object]:
        codebook = self._map.codebook
        return {"codebook version": codebook.version, "joints": ", ".join(codebook.names)} if codebook else {}

    def _on_joints(self, message: JointState) -> None:
        stamp = self.restamp(message.header, self.settings.stamps)
        if (posture := self._stream.read(stamp, named(message.name, message.position))) is None:
            return
        before = self._map.codebook
        self._map.learn(posture.joints)
        if (codebook := self._map.codebook) and codebook is not before:
            self._codebooks.publish(codebook_to_ros(message.header, codebook))
        self._postures.publish(posture_to_ros(posture, codebook))


main = PostureSomNode.main
