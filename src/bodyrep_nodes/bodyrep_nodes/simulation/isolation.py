"""Keeps a simulation on loopback, in a DDS domain and a Gazebo partition of its own."""

import os
import socket
import uuid

from bodyrep.errors import SettingError
from bodyrep_nodes.support.assets import asset

DOMAINS = range(77, 102)  # Higher ones use ports that Linux hands out to anyone.


class Isolation:
    """Holds its domain for as long as it lives. `environment` is what the simulation's processes need."""

    def __init__(self, domain: int = 0) -> None:
        # The user's own domain is where a real robot would be.
        choices = [domain] if domain else [free for free in DOMAINS if str(free) != os.environ.get("ROS_DOMAIN_ID")]
        self._claim = socket.socket(socket.AF_UNIX)
        self.domain = next(filter(self._take, choices), 0)
        if not self.domain:
            raise SettingError(f"Other simulations hold the ROS domain {', '.join(map(str, choices))}.")
        self.environment = {
            "ROS_DOMAIN_ID": str(self.domain),
            "RMW_IMPLEMENTATION": "rmw_fastrtps_cpp",
            "FASTRTPS_DEFAULT_PROFILES_FILE": str(asset("config/fastdds_loopback.xml")),
            "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",  # Any other value adds transports to the profile's.
            "ROS_LOCALHOST_ONLY": "",
            "ROS_STATIC_PEERS": "",
            "ROS_DISCOVERY_SERVER": "",
            "GZ_IP": "127.0.0.1",
            "GZ_RELAY": "",
            "GZ_PARTITION": f"bodyrep-{uuid.uuid4().hex[:12]}",
        }

    def _take(self, domain: int) -> bool:
        try:
            self._claim.bind(f"\0bodyrep-domain-{domain}")  # The kernel frees the name however this process ends.
        except OSError:
            return False
        return True
