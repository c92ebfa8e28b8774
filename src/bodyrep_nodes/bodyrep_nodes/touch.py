"""Takes `switch`, a Bool, and `taxel`, a String; publishes each onset and release on `contact`."""

from bodyrep_msgs import msg
from std_msgs.msg import Bool, String

from bodyrep.settings import TouchSettings
from bodyrep.touch.contact import Contact
from bodyrep.touch.switch import Switch
from bodyrep.touch.taxel_switches import TaxelSwitches
from bodyrep_nodes.support.conversions import contact_to_ros
from bodyrep_nodes.support.node import BodyrepNode


class TouchNode(BodyrepNode[TouchSettings]):
    def __init__(self) -> None:
        super().__init__("touch", TouchSettings)
        self._switch = Switch(self.settings)
        self._skin: TaxelSwitches | None = None
        self._touches = 0
        self._contacts = self.create_publisher(msg.Contact, "contact", 100)
        self.listen(Bool, "switch", lambda message: self._tell(self._switch.read(self.now(), message.data)), depth=100)
        self.listen(String, "taxel", self._on_taxel, depth=100, optional=True)
        if self.settings.release_after:
            self.create_timer(self.settings.release_after / 3, lambda: self._tell(self._switch.wait(self.now())))
        self.create_timer(1.0, self._end_lost_touch)

    def facts(self) -> dict[str, object]:
        return {"touches": self._touches, "pressed": self._switch.pressed}

    def _on_taxel(self, message: String) -> None:
        if self._skin is None:
            self._skin = TaxelSwitches(self.settings)
            self.create_timer(self._skin.settings.release_after / 3, self._release_taxels)
        if contact := self._skin.read(self.now(), message.data):
            self._contacts.publish(contact_to_ros(contact))

    def _release_taxels(self) -> None:
        for contact in self._skin.wait(self.now()) if self._skin else ():
            self._contacts.publish(contact_to_ros(contact))

    def _tell(self, contact: Contact | None) -> None:
        if contact:
            self._contacts.publish(contact_to_ros(contact))
            self._touches += contact.pressed

    def _end_lost_touch(self) -> None:
        """If this node was restarted during a touch, the others still wait for its release."""
        if not self._touches:
            self._tell(Contact(self.now(), self.settings.patch))


main = TouchNode.main
