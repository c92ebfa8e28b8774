"""A camera input, raw or compressed."""

from collections.abc import Callable

import numpy as np
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from bodyrep_nodes.support.conversions import image_from_ros
from bodyrep_nodes.support.inputs import FRAME_QUEUE
from bodyrep_nodes.support.node import BodyrepNode


def listen_to_camera(
    node: BodyrepNode, handle: Callable[[Header, np.ndarray], None], wanted: Callable[[], bool] = lambda: True
) -> None:
    """Take `image`, or `image/compressed` while only that is published. `image` may name a compressed topic too."""
    raw = node.resolve_topic_name("image")
    packed = raw if raw.endswith("/compressed") else f"{raw}/compressed"

    def use_packed() -> bool:
        return raw == packed or (not node.count_publishers(raw) and bool(node.count_publishers(packed)))

    def receive(message: Image | CompressedImage) -> None:
        handle(message.header, image_from_ros(message))

    options = {"depth": FRAME_QUEUE, "steady": True}
    node.listen(Image, raw, receive, wanted=lambda: wanted() and not use_packed(), **options)
    node.listen(CompressedImage, packed, receive, wanted=lambda: wanted() and use_packed(), **options)
