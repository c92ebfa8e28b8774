"""An iCub's skin, recognised text, joints and eye as `contact`, `utterance`, `joint_states` and `image`.

It speaks each `answer`, and serves `virtual_contact` in the skinManager's format. It never commands a joint.
"""

import array
import functools
import threading
from collections.abc import Callable, Iterable
from typing import Any

from bodyrep_msgs import msg
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import String

from bodyrep.errors import SpeechError
from bodyrep.icub.body import joints_in_radians
from bodyrep.icub.bottles import recognised_text, speakable
from bodyrep.icub.config import IcubConfig
from bodyrep.icub.skin_events import SkinEvents, events_text
from bodyrep.icub.skin_vectors import CompensatedSkin, RawSkin
from bodyrep.touch.contact import Contact
from bodyrep.vision.frames import check_size
from bodyrep_nodes.icub import payloads, ports
from bodyrep_nodes.icub.plan import config_file
from bodyrep_nodes.settings import YarpSettings
from bodyrep_nodes.support import conversions
from bodyrep_nodes.support.inputs import FRAME_QUEUE, POSTURE_QUEUE
from bodyrep_nodes.support.node import BodyrepNode
from bodyrep_nodes.support.stamps import stamp_to_ros

CYCLE = 0.02  # [s] The skinManager's.
LOST = 1.0  # [s] When a skin port is silent for so long, its touches end.


class YarpBridgeNode(BodyrepNode[YarpSettings]):
    def __init__(self) -> None:
        super().__init__("yarp_bridge", YarpSettings)
        self._config = config = IcubConfig.read(config_file(self.settings.config))
        self._board = ports.Switchboard()
        self._contacts = self.create_publisher(msg.Contact, "contact", 1000)
        self._utterances = self.create_publisher(msg.Utterance, "utterance", 100)
        self._joints = self.create_publisher(JointState, "joint_states", POSTURE_QUEUE)
        self._images = self.create_publisher(Image, "image", FRAME_QUEUE)
        self._readers: dict[str, ports.Reader] = {}
        self._pressed: dict[str, tuple[str, float]] = {}
        """For each pressed patch, the purpose of its port and its latest stamp."""
        self._feeling = threading.Lock()
        self._virtual: dict[str, tuple[int, Contact]] = {}
        self._virtual_touches = 0

        events = SkinEvents([patch for patch, source in config.skin.items() if source == "events"], config.masked)
        self._read_skin("skin_events", lambda stamp, bottle: events.read(stamp, payloads.items_of(bottle)))
        for patch, source in config.skin.items():
            if source != "events":
                skin = (RawSkin if source == "raw" else CompensatedSkin)(
                    patch, config.settings.threshold, config.dead_taxels(patch)
                )
                self._read_skin(f"{patch}_skin", functools.partial(_read_vector, skin))
        for part in config.settings.joints:
            self._read(f"{part}_joints", functools.partial(self._on_joints, part, JointState()))
        self._read("camera", self._on_image, kind="ImageRgb")
        self._read("text", self._on_text, steady=False)

        self._virtual_port = ports.Writer(config.own_port("virtual_contacts"))
        self._board.ports += [*self._readers.values(), self._virtual_port]
        if "speech" in config.ports:
            self._speech = ports.Writer(config.own_port("speech"), config.ports["speech"])
            self._board.ports.append(self._speech)
            self.listen(String, "answer", self._on_answer, optional=True)
        self.listen(msg.Contact, "virtual_contact", self._on_virtual_contact, depth=100, optional=True)
        self._cycle = self.every(CYCLE, self._serve_virtual_contacts)
        self._cycle.cancel()
        self.every(LOST / 2, self._end_lost_touches)
        self._board.start()

    def finish(self) -> None:
        self._board.stop()

    def concern(self) -> str:
        return " ".join(self._board.troubles)

    def facts(self) -> dict[str, object]:
        readers = self._readers.values()
        return {
            "bad messages": self.bad_messages + sum(reader.bad for reader in readers),
            "dropped under overload": sum(reader.dropped for reader in readers),
            **{reader.peer: reader.received for reader in readers},
        }

    def _read(self, purpose: str, handle: Callable[[Any, float | None], None], **options: Any) -> None:
        if purpose in self._config.ports:
            self._readers[purpose] = ports.Reader(
                self._config.own_port(purpose), self._config.ports[purpose], handle, **options
            )

    def _read_skin(self, purpose: str, read: Callable[[float, Any], Iterable[Contact]]) -> None:
        def handle(bottle: Any, stamp: float | None) -> None:
            for contact in read(stamp or self.now(), bottle):
                self._feel(purpose, contact)

        self._read(purpose, handle)

    def _feel(self, purpose: str, contact: Contact) -> None:
        with self._feeling:
            if contact.pressed:
                self._pressed[contact.patch] = purpose, contact.stamp
            else:
                self._pressed.pop(contact.patch, None)
            self._contacts.publish(conversions.contact_to_ros(contact))

    def _end_lost_touches(self) -> None:
        for patch, (purpose, stamp) in self._pressed.copy().items():
            if self._readers[purpose].silent_for > LOST:
                self._feel(purpose, Contact(stamp, patch))

    def _on_joints(self, part: str, state: JointState, bottle: Any, stamp: float | None) -> None:
        """`state` is used again and again, since building one takes as long as all the rest."""
        joints = joints_in_radians(part, payloads.numbers_of(bottle).tolist())
        if state.name != list(joints):
            state.name = list(joints)
        state.header, state.position = stamp_to_ros(stamp or self.now()), array.array("d", joints.values())
        self._joints.publish(state)

    def _on_image(self, image: Any, stamp: float | None) -> None:
        check_size(image.width(), image.height())
        if self._images.get_subscription_count():
            shape = {"width": image.width(), "height": image.height(), "step": image.getRowSize()}
            header, pixels = stamp_to_ros(stamp or self.now()), payloads.bytes_of(image)
            self._images.publish(Image(header=header, encoding="rgb8", data=pixels, **shape))

    def _on_text(self, bottle: Any, stamp: float | None) -> None:
        """A zero stamp stands for "now", on whichever clock the contacts have."""
        if hypotheses := recognised_text(payloads.items_of(bottle)):
            self._utterances.publish(conversions.utterance_to_ros(stamp or 0, hypotheses))

    def _on_answer(self, message: String) -> None:
        if not self._speech.write(payloads.with_sentence(speakable(message.data)), self.now()):
            raise SpeechError(f"{self._speech.peer} is not connected.")

    def _on_virtual_contact(self, message: msg.Contact) -> None:
        contact = conversions.contact_from_ros(message)
        if contact.pressed:
            events_text([(0, contact)], self._config.layout)
            self._virtual_touches += contact.patch not in self._virtual
            self._virtual[contact.patch] = self._virtual.get(contact.patch, (self._virtual_touches,))[0], contact
        else:
            self._virtual.pop(contact.patch, None)
        self._cycle.reset()
        self._serve_virtual_contacts()

    def _serve_virtual_contacts(self) -> None:
        text = events_text(self._virtual.values(), self._config.layout)
        self._virtual_port.write(lambda bottle: bottle.fromString(text), self.now(), waiting=False)


def _read_vector(skin: CompensatedSkin, stamp: float, bottle: Any) -> list[Contact]:
    return skin.read(stamp, payloads.numbers_of(bottle))


main = YarpBridgeNode.main
