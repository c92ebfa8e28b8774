"""Takes `joint_states`; publishes `posture` and, latched, `codebook`."""

import math

from bodyrep_msgs import msg
from sensor_msgs.msg import JointState

from bodyrep.posture.joints import JointMerger, named
from bodyrep.posture.posture_map import Posture, PostureMap
from bodyrep_nodes.settings import PostureNodeSettings
from bodyrep_nodes.support.conversions import codebook_to_ros, posture_to_ros, stamp_from_ros
from bodyrep_nodes.support.inputs import LATCHED, POSTURE_QUEUE
from bodyrep_nodes.support.node import BodyrepNode


class PostureSomNode(BodyrepNode[PostureNodeSettings]):
    def __init__(self) -> None:
        super().__init__("posture_som", PostureNodeSettings)
        self._merger = JointMerger(self.settings.joints)
        self._map = PostureMap(self.settings)
        self._published = -math.inf
        self._postures = self.create_publisher(msg.Posture, "posture", POSTURE_QUEUE)
        self._codebooks = self.create_publisher(msg.Codebook, "codebook", LATCHED)
        self.listen(JointState, "joint_states", self._on_joints, depth=POSTURE_QUEUE, steady=True)

    def concern(self) -> str:
        still = "" if self._map.codebook else "The arm has not moved yet, so there is no posture map."
        return self._merger.unheard or still

    def facts(self) -> dict[str, object]:
        codebook = self._map.codebook
        return {"codebook version": codebook.version, "joints": ", ".join(codebook.names)} if codebook else {}

    def _on_joints(self, message: JointState) -> None:
        stamp = stamp_from_ros(message.header)
        joints = self._merger.merge(named(message.name, message.position))
        if self._merger.unheard or abs(stamp - self._published) * self.settings.max_rate < 0.999:
            return
        self._published, before = stamp, self._map.codebook
        self._map.learn(joints)
        if (codebook := self._map.codebook) and codebook is not before:
            self._codebooks.publish(codebook_to_ros(message.header, codebook))
        self._postures.publish(posture_to_ros(Posture(stamp, joints), codebook))


main = PostureSomNode.main
