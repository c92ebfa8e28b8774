"""Joins messages that derive from one frame, and so carry one stamp."""

from collections import deque
from collections.abc import Callable
from typing import Any

from std_msgs.msg import Header

from bodyrep_nodes.support.inputs import FRAME_QUEUE
from bodyrep_nodes.support.stamps import stamp_from_ros

SAME = 0.004  # [s] Nodes that time a frame by its arrival each see a slightly different time.


class StampJoin:
    def __init__(self, count: int, handle: Callable[..., None], depth: int = FRAME_QUEUE) -> None:
        self._count, self._handle = count, handle
        self._waiting: deque[tuple[float, dict[int, Any]]] = deque(maxlen=depth)

    def add(self, index: int, header: Header, item: Any) -> None:
        stamp = stamp_from_ros(header)
        if (entry := next((each for each in reversed(self._waiting) if abs(each[0] - stamp) < SAME), None)) is None:
            self._waiting.append(entry := (stamp, {}))
        group: dict[int, Any] = entry[1]
        group[index] = item
        if len(group) == self._count:
            while self._waiting.popleft() is not entry:  # Each stream is in order, so the older ones stay incomplete.
                pass
            self._handle(*(group[index] for index in range(self._count)))
