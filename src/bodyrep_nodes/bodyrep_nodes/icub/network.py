"""A YARP network of our own, for the stand-in iCub. It must never meet a real one."""

import ctypes
import fcntl
import os
import socket
import struct
from pathlib import Path

from bodyrep.errors import BodyrepError
from bodyrep_nodes.icub.ports import free_socket
from bodyrep_nodes.support.node_plan import tied_to_parent, yarp_program

NEW_NETWORK, NEW_USER = 0x40000000, 0x10000000
SET_FLAGS, UP = 0x8914, 0x1


def leave_the_network() -> bool:
    """Give this thread, and what it starts, nothing but a loopback of their own. False if the system refuses.

    YARP listens on every interface, whatever address it is given.
    """
    libc, user, group = ctypes.CDLL(None), os.getuid(), os.getgid()
    try:
        if libc.unshare(NEW_NETWORK):
            if libc.unshare(NEW_NETWORK | NEW_USER):
                return False
            for name, text in {
                "uid_map": f"{user} {user} 1",
                "setgroups": "deny",
                "gid_map": f"{group} {group} 1",
            }.items():
                Path("/proc/self", name).write_text(text)
        with socket.socket() as handle:
            fcntl.ioctl(handle, SET_FLAGS, struct.pack("16sH22x", b"lo", UP))
    except OSError as error:
        raise BodyrepError(f"Cannot set up a private network: {error.strerror}. Add --no-private-network.") from None
    return True


class NameServer:
    """`environment` points YARP's programs at it, and at no other."""

    def __init__(self, folder: Path) -> None:
        number = str(free_socket())
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "_bodyrep.conf").write_text(f"127.0.0.1 {number} yarp\n")
        self.environment = {"YARP_CONFIG_HOME": str(folder), "YARP_NAMESPACE": "/bodyrep"}
        self.command = [*tied_to_parent("KILL"), yarp_program("yarpserver"), "--ip", "127.0.0.1", "--socket", number]
        self.command.append("--silent")
