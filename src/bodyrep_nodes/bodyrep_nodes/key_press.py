"""Publishes `key` for each key that is pressed in its terminal, which the `touch` node takes for a touch."""

import os
import select
import sys
import termios
import tty

from std_msgs.msg import Empty

from bodyrep.declarations import Settings
from bodyrep.errors import BodyrepError
from bodyrep_nodes.support.node import BodyrepNode

POLLING = 0.02  # [s]


class KeyPressNode(BodyrepNode[Settings]):
    def __init__(self) -> None:
        super().__init__("key_press", Settings)
        if not sys.stdin.isatty():
            raise BodyrepError("key_press needs a terminal of its own: ros2 run bodyrep_nodes key_press")
        self._keys = self.create_publisher(Empty, "key", 10)
        self._terminal = termios.tcgetattr(sys.stdin)
        tty.setcbreak(sys.stdin)
        self.every(POLLING, self._poll)
        print("Press any key when the hand touches something. Ctrl-C ends this.", flush=True)

    def finish(self) -> None:
        if sys.stdin.isatty():
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, self._terminal)

    def concern(self) -> str:
        return "" if self._keys.get_subscription_count() else f"No touch node listens to {self._keys.topic_name}."

    def _poll(self) -> None:
        if select.select([sys.stdin], [], [], 0)[0] and os.read(sys.stdin.fileno(), 1024):
            self._keys.publish(Empty())
            print("." if self._keys.get_subscription_count() else self.concern() + "\n", end="", flush=True)


main = KeyPressNode.main
