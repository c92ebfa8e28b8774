"""YARP ports that open, connect and register again by themselves, whichever of their peers restarts."""

import socket
import threading
import time
from collections.abc import Callable
from typing import Any

from bodyrep.errors import BodyrepError
from bodyrep_nodes.icub.payloads import items_of, yarp

CHECK_PERIOD = 0.5  # [s]
SILENCE = 3.0  # [s]
TIMEOUT = 2.0  # [s]
COMPLAINT_LASTS = 10.0  # [s]
MAX_BACKLOG = {"Bottle": 1000, "ImageRgb": 30}  # messages; older ones are then dropped


class Port:
    """`peer` is the port to stay connected with. Whoever reads a port without one must connect to it."""

    def __init__(self, name: str, peer: str = "", kind: str = "Bottle") -> None:
        self.name, self.peer, self.kind = name, peer, kind
        self.is_open = False
        self._port = getattr(yarp, f"BufferedPort{kind}")()
        self._trouble = ""

    @property
    def connected(self) -> bool:
        return self.is_open and bool(self._port.getInputCount() + self._port.getOutputCount())

    @property
    def trouble(self) -> str:
        return self._trouble

    def tend(self, forgotten: bool) -> None:
        """Call this often, while the name server answers. `forgotten` if it has restarted, and lost all names."""
        if not (self.is_open or self._open()):
            return
        if forgotten:
            yarp.Network.registerContact(self._port.where())
        self._trouble = ""
        if self.peer and not (self.connected and self._alive()):
            style = _style()
            if not (yarp.Network.exists(self.peer, style) and yarp.Network.connect(*self._ends, style)):
                self._trouble = f"{self.peer} is missing."

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self._port.interrupt()
            self._port.close()

    @property
    def _ends(self) -> tuple[str, str]:
        return self.name, self.peer

    def _alive(self) -> bool:
        """Whether a connection that seems to be there still works."""
        return True

    def _open(self) -> bool:
        if yarp.Network.exists(self.name, _style()):
            self._trouble = f"Another program has {self.name}."
            return False
        yarp.Network.unregisterName(self.name)
        # A restarted server hands out sockets that are still in use.
        self.is_open = self._port.open(self.name) or self._port.open(yarp.Contact(self.name, "tcp", "", free_socket()))
        self._trouble = "" if self.is_open else f"{self.name} cannot be opened."
        return self.is_open


class Reader(Port):
    """Hands each message, with its envelope's time or None, to `handle` in a thread of its own."""

    def __init__(
        self,
        name: str,
        peer: str,
        handle: Callable[[Any, float | None], None],
        kind: str = "Bottle",
        steady: bool = True,
    ) -> None:
        super().__init__(name, peer, kind)
        self.received = self.bad = self.dropped = 0
        self._handle, self._steady = handle, steady
        self._heard = time.monotonic()
        self._complaint, self._complained = "", -COMPLAINT_LASTS
        self._port.setStrict()
        self._thread = threading.Thread(target=self._read, daemon=True)

    @property
    def trouble(self) -> str:
        now = time.monotonic()
        if now - self._complained < COMPLAINT_LASTS:
            return self._complaint
        silent = self._steady and self.connected and self.silent_for > SILENCE
        return self._trouble or f"{self.peer} is connected, but silent." * silent

    @property
    def silent_for(self) -> float:
        return time.monotonic() - self._heard

    def tend(self, forgotten: bool) -> None:
        was_connected = self.connected
        super().tend(forgotten)
        if self.connected and not was_connected:
            self._heard = time.monotonic()
        if self.is_open and self._thread.ident is None:
            self._thread.start()

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self._port.interrupt()
            if self._thread.ident:
                self._thread.join(TIMEOUT)
            self._port.close()

    @property
    def _ends(self) -> tuple[str, str]:
        return self.peer, self.name

    def _alive(self) -> bool:
        """A peer that lost its power has not closed the connection."""
        return not self._steady or self.silent_for < SILENCE

    def _read(self) -> None:
        while (message := self._port.read(True)) is not None and self.is_open:
            self._heard, envelope = time.monotonic(), yarp.Stamp()
            if self._port.getPendingReads() > MAX_BACKLOG[self.kind]:
                self.dropped += 1
                continue
            stamped = self._port.getEnvelope(envelope) and envelope.isValid() and 0 < envelope.getTime() < 2**31
            try:
                self._handle(message, envelope.getTime() if stamped else None)
                self.received += 1
            except BodyrepError as error:
                self.bad += 1
                self._complaint, self._complained = f"Dropped a message from {self.peer}: {error}", self._heard


class Writer(Port):
    def __init__(self, name: str, peer: str = "", kind: str = "Bottle") -> None:
        super().__init__(name, peer, kind)
        self._count = 0

    def write(self, fill: Callable[[Any], object], stamp: float, waiting: bool = True) -> bool:
        """`fill` is given the message to fill in. Without `waiting`, a busy reader misses it."""
        if not self.connected:
            return False
        if waiting:  # The envelope belongs to the port, so the message before must have gone.
            self._port.waitForWrite()
        fill(self._port.prepare())
        self._count += 1
        self._port.setEnvelope(yarp.Stamp(self._count, stamp))
        self._port.write(waiting)
        return True

    def _alive(self) -> bool:
        """A writer would learn of its reader's death only by losing a message, so ask the reader for its inputs."""
        style, inputs = _style(), yarp.Bottle()
        style.admin = True
        yarp.Network.write(yarp.Network.queryName(self.peer), yarp.Bottle("[list] [in]"), inputs, style)
        if not (alive := self.name in items_of(inputs)) and yarp.Network.queryName(self.peer).isValid():
            yarp.Network.disconnect(self.name, self.peer, True)
        return alive


class Switchboard:
    """Tends ports in a thread of its own, since a name server that hangs blocks whoever asks it."""

    def __init__(self) -> None:
        if yarp is None:
            raise BodyrepError("This Python has no YARP. Step 2 of docs/icub.md says where to get it.")
        yarp.Network.init()
        self.ports: list[Port] = []
        self._server_trouble = ""
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._tend, daemon=True)

    @property
    def troubles(self) -> list[str]:
        troubles = [port.trouble for port in self.ports if port.trouble]
        if self._server_trouble:
            waiting = ", ".join(port.peer for port in self.ports if port.peer and not port.connected)
            troubles.insert(0, self._server_trouble + f" Not connected: {waiting}." * bool(waiting))
        return troubles

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join(TIMEOUT)
        for port in self.ports:
            port.close()

    def _tend(self) -> None:
        while not self._stopping.is_set():
            server = yarp.Network.getNameServerContact()
            if not server.isValid():  # checkNetwork says yes then.
                self._server_trouble = (
                    "No YARP name server is set. Run `yarp detect --write`, or `yarp conf HOST PORT`."
                )
            elif not yarp.Network.checkNetwork(TIMEOUT):
                self._server_trouble = f"The YARP name server at {server.getHost()}:{server.getPort()} does not answer."
            else:
                self._server_trouble = ""
                opened = [port.name for port in self.ports if port.is_open]
                forgotten = bool(opened) and not yarp.Network.queryName(opened[0]).isValid()
                for port in self.ports:
                    port.tend(forgotten)
            self._stopping.wait(CHECK_PERIOD)


def _style() -> Any:
    style = yarp.ContactStyle()
    style.quiet, style.timeout, style.carrier = True, TIMEOUT, "tcp"
    return style


def free_socket() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
