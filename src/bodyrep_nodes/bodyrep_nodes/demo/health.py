"""A node that keeps what the others say of themselves."""

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.node import Node


class HealthWatcher(Node):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.health: dict[str, str] = {}
        self.facts: dict[str, dict[str, str]] = {}
        self.create_subscription(DiagnosticArray, "/diagnostics", self._on_health, 50)

    @property
    def troubles(self) -> str:
        return "".join(f"\n  {name}: {text}" for name, text in self.health.items() if text != "OK")

    def _on_health(self, message: DiagnosticArray) -> None:
        for status in message.status:
            name = status.name.lstrip("/")
            self.health[name], self.facts[name] = status.message, {pair.key: pair.value for pair in status.values}
