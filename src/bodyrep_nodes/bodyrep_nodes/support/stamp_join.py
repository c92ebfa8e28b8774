"""Joins messages that derive from one frame, and so carry one stamp."""

from collections.abc import Callable
from typing import Any

from std_msgs.msg import Header

from bodyrep_nodes.support.conversions import stamp_from_ros
from bodyrep_nodes.support.inputs import FRAME_QUEUE

TICKS_PER_SECOND = 1000  # A stamp that has passed through a float is no longer exact to the nanosecond.


class StampJoin:
    def __init__(self, count: int, handle: Callable[..., None]) -> None:
        self._count, self._handle = count, handle
        self._waiting: dict[int, dict[int, Any]] = {}

    def add(self, index: int, header: Header, item: Any) -> None:
        tick = round(stamp_from_ros(header) * TICKS_PER_SECOND)
        group = self._waiting.setdefault(tick, {})
        group[index] = item
        if len(group) == self._count:
            del self._waiting[tick]
            self._handle(*(group[index] for index in range(self._count)))
        elif len(self._waiting) > FRAME_QUEUE:
            del self._waiting[next(iter(self._waiting))]
