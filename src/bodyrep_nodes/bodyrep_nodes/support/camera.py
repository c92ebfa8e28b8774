"""A camera input, raw or compressed."""

import ctypes
from collections.abc import Callable
from typing import TypeAlias

from sensor_msgs.msg import CompressedImage, Image

from bodyrep_nodes.settings import CameraInput
from bodyrep_nodes.support.inputs import FRAME_QUEUE
from bodyrep_nodes.support.node import BodyrepNode

Frame: TypeAlias = Image | CompressedImage
FASTEST = 60  # [Hz] The queue holds `max_lag` at this rate. A longer one would only hold frames that are dropped.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # glibc's
REUSED = 32 * 2**20  # bytes; the most that glibc takes, and enough for a 4K frame


def _reuse_large_buffers() -> None:
    """Or each copy of a frame gets fresh pages from the kernel, which at 1080p takes longer than all our work."""
    libc = ctypes.CDLL(None)
    libc.mallopt(M_MMAP_THRESHOLD, REUSED)
    libc.mallopt(M_TRIM_THRESHOLD, 4 * REUSED)


class Camera:
    """Takes `image`, or `image/compressed` while only that is published. `image` may name a compressed topic too."""

    def __init__(
        self,
        node: BodyrepNode,
        settings: CameraInput,
        handle: Callable[[Frame], None],
        wanted: Callable[[], bool] = lambda: True,
    ) -> None:
        _reuse_large_buffers()
        raw = node.resolve_topic_name("image")
        packed = raw if raw.endswith("/compressed") else f"{raw}/compressed"

        def use_packed() -> bool:
            return raw == packed or (not node.count_publishers(raw) and bool(node.count_publishers(packed)))

        def receive(message: Frame) -> None:
            node.restamp(message.header, settings.stamps)
            handle(message)

        depth = min(round(FASTEST * settings.max_lag) + 2, FRAME_QUEUE)
        options = {"depth": depth, "steady": True, "max_lag": settings.max_lag}
        self._inputs = (
            node.listen(Image, raw, receive, wanted=lambda: wanted() and not use_packed(), **options),
            node.listen(CompressedImage, packed, receive, wanted=lambda: wanted() and use_packed(), **options),
        )

    @property
    def dropped(self) -> int:
        return sum(source.dropped for source in self._inputs)
