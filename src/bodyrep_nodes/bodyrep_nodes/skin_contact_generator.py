"""Makes up touches on a skin layout, and what a teacher says of them.

Publishes `contact`, `utterance` and, for scoring, `sim/true_name`.
"""

from bodyrep_msgs import msg

from bodyrep.settings import VirtualTeacherSettings
from bodyrep.simulation.virtual_teacher import VirtualTeacher
from bodyrep_nodes.support import conversions
from bodyrep_nodes.support.node import BodyrepNode
from bodyrep_nodes.support.stamps import stamp_to_ros


class GeneratorNode(BodyrepNode[VirtualTeacherSettings]):
    def __init__(self) -> None:
        super().__init__("skin_contact_generator", VirtualTeacherSettings)
        self._teacher = VirtualTeacher(self.settings)
        self._contacts = self.create_publisher(msg.Contact, "contact", 1000)
        self._utterances = self.create_publisher(msg.Utterance, "utterance", 100)
        self._truths = self.create_publisher(msg.TouchName, "sim/true_name", 100)
        self.every(1 / self.settings.rate, self._tick)

    def facts(self) -> dict[str, object]:
        return {"touches": self._teacher.touches}

    def _tick(self) -> None:
        if not (self._teacher.touches or self._contacts.get_subscription_count()):
            return
        stamp = self.now()
        beat = self._teacher.step(stamp)
        if beat.contact:
            self._contacts.publish(conversions.contact_to_ros(beat.contact))
        if beat.truth and beat.contact:
            header = stamp_to_ros(stamp)
            self._truths.publish(
                msg.TouchName(header=header, patch=beat.contact.patch, name=beat.truth, confidence=1.0)
            )
        if beat.word:
            self._utterances.publish(conversions.utterance_to_ros(stamp, {beat.word: 1.0}))


main = GeneratorNode.main
