"""Takes `switch`, `wrench` or `joint_states`, and `key` and `taxel`; publishes each onset and release on `contact`.

`feeling` says whether its source is alive. The service `~/zero` takes the present load for none.
"""

from collections.abc import Iterable

from bodyrep_msgs import msg
from geometry_msgs.msg import WrenchStamped
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, Empty, String
from std_srvs.srv import Trigger

from bodyrep.settings import TouchSettings
from bodyrep.touch.contact import Contact
from bodyrep.touch.sense import NEEDS_JOINTS, TouchSense
from bodyrep.touch.switch import Switch
from bodyrep.touch.taxel_switches import TaxelSwitches
from bodyrep_nodes.settings import TouchNodeSettings
from bodyrep_nodes.support.conversions import contact_to_ros
from bodyrep_nodes.support.inputs import POSTURE_QUEUE
from bodyrep_nodes.support.node import BodyrepNode

KEY_HELD = 0.6  # [s] A held key repeats within this time.
FEELING_PERIOD = 0.2  # [s]


class TouchNode(BodyrepNode[TouchNodeSettings]):
    def __init__(self) -> None:
        super().__init__("touch", TouchNodeSettings)
        source, stream = self.settings.source, {"depth": POSTURE_QUEUE, "steady": True, "fast": True}
        self._sense = TouchSense(self.settings, self.settings.joints)
        self._key = Switch(TouchSettings(self.settings.patch, release_after=KEY_HELD))
        self._skin: TaxelSwitches | None = None
        self._touches = 0
        self._contacts = self.create_publisher(msg.Contact, "contact", 100)
        self._feeling = self.create_publisher(Bool, "feeling", 1)
        self._sources = []
        if source == "switch":
            self._sources.append(self.listen(Bool, "switch", self._on_switch, depth=100))
        if source == "wrench":
            self._sources.append(self.listen(WrenchStamped, "wrench", self._on_wrench, **stream))
        if source in NEEDS_JOINTS:
            self._sources.append(self.listen(JointState, "joint_states", self._on_joints, **stream))
        self.listen(Empty, "key", lambda _: self._tell([self._key.read(self.arrival(), True)]), optional=True)
        self.listen(String, "taxel", self._on_taxel, depth=100, optional=True)
        self.serve(Trigger, "~/zero", self._zero)
        if self.settings.release_after:
            self.create_timer(self.settings.release_after / 3, lambda: self._tell(self._sense.on_silence(self.now())))
        self.every(FEELING_PERIOD, self._keep_time)
        self.create_timer(1.0, self._end_lost_touch)

    def concern(self) -> str:
        return self._sense.concern

    def facts(self) -> dict[str, object]:
        return {"source": self.settings.source, "touches": self._touches, "pressed": self._sense.pressed}

    def _on_switch(self, message: Bool) -> None:
        self._tell(self._sense.on_switch(self.now(), message.data))

    def _on_wrench(self, message: WrenchStamped) -> None:
        stamp, force = self.restamp(message.header, self.settings.stamps), message.wrench.force
        self._tell(self._sense.on_force(stamp, (force.x, force.y, force.z)))

    def _on_joints(self, message: JointState) -> None:
        stamp = self.restamp(message.header, self.settings.stamps)
        self._tell(self._sense.on_joints(stamp, message.name, message.position, message.effort))

    def _zero(self, *_: object) -> str:
        self._tell(self._sense.load.zero())
        return "The present load now counts as no touch."

    def _on_taxel(self, message: String) -> None:
        if self._skin is None:
            self._skin = TaxelSwitches(self.settings)
            self.create_timer(self._skin.settings.release_after / 3, self._release_taxels)
        if contact := self._skin.read(self.now(), message.data):
            self._contacts.publish(contact_to_ros(contact))

    def _release_taxels(self) -> None:
        for contact in self._skin.wait(self.now()) if self._skin else ():
            self._contacts.publish(contact_to_ros(contact))

    def _tell(self, contacts: Iterable[Contact | None]) -> None:
        for contact in filter(None, contacts):
            self._contacts.publish(contact_to_ros(contact))
            self._touches += contact.pressed

    def _keep_time(self) -> None:
        self._tell([self._key.wait(self.now())])
        if self._feeling.get_subscription_count():
            alive = all(source.alive(self.settings.stale_after) for source in self._sources)
            self._feeling.publish(Bool(data=alive and not self._sense.concern))

    def _end_lost_touch(self) -> None:
        """If this node was restarted during a touch, the others still wait for its release."""
        if not self._touches:
            self._tell([Contact(self.now(), self.settings.patch)])


main = TouchNode.main
