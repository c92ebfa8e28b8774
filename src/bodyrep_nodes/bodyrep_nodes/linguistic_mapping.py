"""Takes `contact`, `utterance`, typed `words` and `estimate`; publishes `touch_name`, `answer`, `place` and `skin`.

It keeps the file of names. Services: `~/where`, `~/save`, `~/load` and `~/reset`.
"""

from bodyrep_msgs import msg
from bodyrep_msgs.srv import Where
from std_msgs.msg import Header, String

from bodyrep.errors import SpeechError
from bodyrep.naming.namer import Namer, Place
from bodyrep.naming.pupil import Pupil
from bodyrep.schema.pairing import MAX_PARTS
from bodyrep_nodes.settings import LinguisticSettings
from bodyrep_nodes.support import conversions
from bodyrep_nodes.support.inputs import FRAME_QUEUE, LATCHED
from bodyrep_nodes.support.keeper import Keeper
from bodyrep_nodes.support.node import BodyrepNode
from bodyrep_nodes.support.stamps import stamp_from_ros, stamp_to_ros

SETTLE_PERIOD, SKIN_PERIOD = 0.2, 1.0  # [s]
STALE = 2.0  # [s] An older estimate no longer says where the part is.
OTHER_CLOCK = 600.0  # [s] Words that are stamped so far from the touches count from their arrival.


class LinguisticNode(BodyrepNode[LinguisticSettings]):
    def __init__(self) -> None:
        super().__init__("linguistic_mapping", LinguisticSettings)
        self._keeper = Keeper(
            self,
            "names.npz",
            new=lambda: Namer(self.settings),
            load=lambda path: Namer.load(path, self.settings),
            touches=lambda namer: len(namer.worded),
            replaced=self._start_with,
        )
        self._start_with(self._keeper.model)
        self._ahead = 0.0
        """Of the contacts' clock, over this node's."""
        self._asked = ""
        self._placed: Header | None = None
        self._estimates: dict[str, tuple[float, msg.Estimate]] = {}
        self._contacts = 0

        self._names = self.create_publisher(msg.TouchName, "touch_name", 100)
        self._answers = self.create_publisher(String, "answer", 10)
        self._places = self.create_publisher(msg.Place, "place", FRAME_QUEUE)
        self._skin = self.create_publisher(msg.Skin, "skin", LATCHED)
        self.listen(msg.Contact, "contact", self._on_contact, depth=1000)
        self.listen(msg.Utterance, "utterance", self._on_utterance, depth=100, optional=True)
        self.listen(String, "words", lambda typed: self._hear(self._time(), {typed.data: 1}), depth=100, optional=True)
        self.listen(msg.Estimate, "estimate", self._on_estimate, optional=True)
        self.serve(Where, "~/where", self._where)
        self.every(SETTLE_PERIOD, self.guarded(self._catch_up))
        self.every(SKIN_PERIOD, self.guarded(self._show_skin))

    def finish(self) -> None:
        self._settle(hurry=True)
        self._keeper.finish()

    def concern(self) -> str:
        if self._pupil.namer.worded:
            return ""
        if self._pupil.lessons.unpaired:
            return f"Words were heard, but none within {self.settings.window:g} s of a touch."
        return "No part has been named yet. Touch the skin, and say or type its name."

    def facts(self) -> dict[str, object]:
        namer = self._pupil.namer
        return {
            "contacts": self._contacts,
            "touches with words": len(namer.worded),
            "touches without words": len(namer.wordless),
            "words without a touch": self._pupil.lessons.unpaired,
            "model": self._keeper.path,
        }

    def _start_with(self, namer: Namer) -> None:
        self._pupil = Pupil(namer, self.settings.window)
        self._kept, self._shown = 0, -1
        self._place: tuple[int, Place] | None = None

    def _time(self) -> float:
        """On the contacts' clock, which may be a simulator's or another machine's."""
        return self.now() + self._ahead

    def _catch_up(self) -> None:
        self._settle()
        self._pupil.namer.prepare()

    def _settle(self, hurry: bool = False) -> None:
        self._pupil.settle(self._time(), hurry)
        self._keeper.unsaved |= self._pupil.learned != self._kept
        self._kept = self._pupil.learned

    def _on_contact(self, message: msg.Contact) -> None:
        contact = conversions.contact_from_ros(message)
        named = self._pupil.feel(contact)
        self._ahead, self._contacts = contact.stamp - self.now(), self._contacts + 1
        if named:
            self._names.publish(
                msg.TouchName(header=message.header, patch=contact.patch, name=named[0], confidence=named[1])
            )

    def _on_utterance(self, message: msg.Utterance) -> None:
        stamp = stamp_from_ros(message.header)
        if not stamp or abs(stamp - self._time()) > OTHER_CLOCK:
            stamp = self._time()
        self._hear(stamp, conversions.hypotheses_from_ros(message))

    def _hear(self, stamp: float, hypotheses: dict[str, float]) -> None:
        if answer := self._pupil.hear(stamp, hypotheses):
            self.get_logger().info(answer.sentence)
            self._answers.publish(String(data=answer.sentence))
            if answer.place:
                self._asked, self._place = answer.place.name, (self._pupil.learned, answer.place)
                self._places.publish(self._in_image(answer.place))
                self._show_skin(wanted=True)

    def _where(self, request: Where.Request, response: Where.Response) -> str:
        if not request.name.strip():
            raise SpeechError("Give the name to look for, such as 'forearm'.")
        answer = self._pupil.where(request.name, self._time())
        assert answer.place
        response.place = self._in_image(answer.place)
        return answer.sentence

    def _on_estimate(self, message: msg.Estimate) -> None:
        """The part that was last asked for is followed from frame to frame."""
        if len(self._estimates) < MAX_PARTS or message.field.part in self._estimates:
            self._estimates[message.field.part] = self.now(), message
        if not (self._asked and self._places.get_subscription_count()) or message.header == self._placed:
            return
        if self._place is None or self._place[0] != self._pupil.learned:
            self._place = self._pupil.learned, self._pupil.namer.place(self._asked)
        if all(estimate.header == message.header for estimate in self._fresh(self._place[1])):
            self._placed, place = message.header, self._in_image(self._place[1])
            place.header = message.header
            self._places.publish(place)

    def _fresh(self, place: Place) -> list[msg.Estimate]:
        heard = (self._estimates[patch] for patch in place.patches if patch in self._estimates)
        return [estimate for arrival, estimate in heard if abs(self.now() - arrival) < STALE]

    def _in_image(self, place: Place) -> msg.Place:
        estimates = self._fresh(place)
        header = estimates[0].header if estimates else stamp_to_ros(self._time())
        skin = [
            msg.Contact(header=header, patch=patch, taxels=list(taxels), pressures=list(taxels.values()))
            for patch, taxels in place.skin.items()
        ]
        fields = [estimate.field for estimate in estimates if estimate.field.known]
        return msg.Place(
            header=header, name=place.name, known=bool(skin), confidence=place.confidence, skin=skin, fields=fields
        )

    def _show_skin(self, wanted: bool = False) -> None:
        if self._shown != self._pupil.learned and (wanted or self._skin.get_subscription_count()):
            self._shown, skin = self._pupil.learned, self._pupil.namer.named_skin()
            patches, taxels, names = zip(*skin, strict=True) if skin else ((), (), ())
            header = stamp_to_ros(self._time())
            self._skin.publish(msg.Skin(header=header, patches=patches, taxels=taxels, names=names))


main = LinguisticNode.main
