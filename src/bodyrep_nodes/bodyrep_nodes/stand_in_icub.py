"""Serves an iCub's ports, as the bridge's file names them, from made-up touches or a yarpdatadumper log.

For scoring it publishes `sim/true_contact`, `sim/true_name` and, of what its speech port is sent, `sim/spoken`.
"""

import itertools
import math
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from bodyrep_msgs import msg
from std_msgs.msg import String

from bodyrep.errors import BodyrepError
from bodyrep.icub.config import IcubConfig
from bodyrep.simulation import icub_script, icub_signals
from bodyrep.simulation.icub_script import PERIOD, Cycle
from bodyrep_nodes.icub import payloads, ports
from bodyrep_nodes.icub.plan import config_file
from bodyrep_nodes.settings import StandInSettings
from bodyrep_nodes.support import conversions
from bodyrep_nodes.support.node import BodyrepNode
from bodyrep_nodes.support.stamps import stamp_to_ros

CAMERA_RATE = 30  # [Hz]
LONGEST_GAP = 1.0  # [s] of a log
SCORE = 0.9


class StandInNode(BodyrepNode[StandInSettings]):
    def __init__(self) -> None:
        super().__init__("stand_in_icub", StandInSettings)
        self._config = IcubConfig.read(config_file(self.settings.config))
        self._board, self._rng = ports.Switchboard(), np.random.default_rng(self.settings.seed)
        self._true_contacts = self.create_publisher(msg.Contact, "sim/true_contact", 1000)
        self._true_names = self.create_publisher(msg.TouchName, "sim/true_name", 1000)
        self._spoken = self.create_publisher(String, "sim/spoken", 10)
        kinds = {"skin_events": "Bottle", "text": "Bottle", "camera": "ImageRgb"}
        self._writers = {
            purpose: ports.Writer(port, kind=kinds.get(purpose, "Vector"))
            for purpose, port in self._config.ports.items()
            if purpose != "speech"
        }
        self._board.ports += self._writers.values()
        if "speech" in self._config.ports:
            self._board.ports.append(ports.Reader(self._config.ports["speech"], "", self._on_speech, steady=False))
        self._state, self._sent, self._cycles, self._frames = "waiting for the bridge", 0, 0, 0
        self._stopping = threading.Event()
        self._threads = [threading.Thread(target=job, daemon=True) for job in (self._play, self._film)]
        self._until = math.inf
        self._failure: BodyrepError | None = None
        self.every(0.2, self._oversee)
        self._board.start()
        for thread in self._threads:
            thread.start()

    def finish(self) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join(ports.TIMEOUT)
        self._board.stop()

    def concern(self) -> str:
        return " ".join(self._board.troubles)

    def facts(self) -> dict[str, object]:
        return {
            "state": "stopped" if self._stopping.is_set() else self._state,
            "contacts": self._sent,
            "cycles": self._cycles,
            "frames": self._frames,
        }

    def _oversee(self) -> None:
        if time.time() > self._until:
            self._stopping.set()
        if self._failure:
            raise self._failure

    def _on_speech(self, bottle: Any, _: object) -> None:
        self._spoken.publish(String(data=bottle.get(0).asString()))

    def _all_connected(self) -> bool:
        truths = (self._true_contacts, self._true_names, self._spoken) * self.settings.scored
        while not (
            all(port.connected for port in self._board.ports) and all(each.get_subscription_count() for each in truths)
        ):
            if self._stopping.wait(0.1):
                return False
        return not self._stopping.wait(ports.CHECK_PERIOD)

    def _play(self) -> None:
        if not self._all_connected():
            return
        # The bridge connects anew to a port that has been silent, and would lose what is sent at that moment.
        for _ in range(round(2 * ports.CHECK_PERIOD / PERIOD) * ("skin_events" in self._writers)):
            self._writers["skin_events"].write(lambda bottle: bottle.clear(), time.time())
            self._stopping.wait(PERIOD)
        self._state, settings, now = "playing", self.settings, time.time()
        self._until = now + (settings.lasting or math.inf)
        at_rest = icub_signals.REST_CYCLES * ("raw" in self._config.skin.values())
        if settings.log:
            script = icub_script.replayed(Path(settings.log).expanduser())
        else:
            resting = (Cycle(now + PERIOD * count) for count in range(at_rest))
            script = itertools.chain(resting, icub_script.made_up(settings, now + PERIOD * at_rest))
        try:
            stamp = self._send(script)
            self._state = "done"
            self._send(Cycle(stamp + PERIOD * count) for count in itertools.count(1))
        except BodyrepError as error:
            self._failure = error

    def _send(self, cycles: Iterator[Cycle]) -> float:
        due, stamp = time.monotonic(), math.inf
        for cycle in cycles:
            due, stamp = due + min(max(cycle.stamp - stamp, 0), LONGEST_GAP) / self.settings.speed, cycle.stamp
            if self._stopping.wait(due - time.monotonic()):
                break
            self._serve(cycle)
        return stamp

    def _serve(self, cycle: Cycle) -> None:
        writers, stamp = self._writers, time.time() if self.settings.live_stamps else cycle.stamp
        for patch, name in cycle.truths:
            self._true_names.publish(msg.TouchName(header=stamp_to_ros(stamp), patch=patch, name=name))
        for contact in cycle.contacts:
            self._true_contacts.publish(conversions.contact_to_ros(contact))
        if "skin_events" in writers:
            writers["skin_events"].write(lambda bottle: bottle.fromString(cycle.events), stamp)
        for purpose, values in icub_signals.vectors(self._config, cycle.contacts, self._cycles, self._rng):
            if purpose in writers:
                writers[purpose].write(
                    payloads.with_numbers(values), time.time() if self.settings.live_stamps else stamp
                )
        for sentence in cycle.sentences if "text" in writers else ():
            writers["text"].write(payloads.with_sentence(sentence, SCORE), stamp)
        self._sent, self._cycles = self._sent + len(cycle.contacts), self._cycles + 1

    def _film(self) -> None:
        if "camera" in self._writers and self._all_connected():
            start = time.monotonic()
            while not self._stopping.wait(start + self._frames / CAMERA_RATE - time.monotonic()):
                picture = icub_signals.picture(self._frames, self.settings.camera_width)
                self._writers["camera"].write(payloads.with_pixels(picture), time.time())
                self._frames += 1


main = StandInNode.main
