"""Takes `image` (or `image/compressed`); publishes `percept`."""

import numpy as np
from bodyrep_msgs.msg import Percept
from std_msgs.msg import Header

from bodyrep.settings import VisionSettings
from bodyrep.vision.percept import Perceiver
from bodyrep_nodes.support.camera import listen_to_camera
from bodyrep_nodes.support.conversions import percept_to_ros, stamp_from_ros
from bodyrep_nodes.support.inputs import FRAME_QUEUE
from bodyrep_nodes.support.node import BodyrepNode


class SaliencyNode(BodyrepNode[VisionSettings]):
    changeable = ("channels",)

    def __init__(self) -> None:
        super().__init__("saliency", VisionSettings)
        self._perceiver = Perceiver(self.settings)
        self._frames = 0
        self._percepts = self.create_publisher(Percept, "percept", FRAME_QUEUE)
        listen_to_camera(self, self._on_frame)

    def reconfigure(self, settings: VisionSettings) -> None:
        self._perceiver = Perceiver(settings)
        super().reconfigure(settings)

    def facts(self) -> dict[str, object]:
        return {"frames": self._frames}

    def _on_frame(self, header: Header, rgb: np.ndarray) -> None:
        self._percepts.publish(percept_to_ros(header, self._perceiver.perceive(stamp_from_ros(header), rgb)))
        self._frames += 1


main = SaliencyNode.main
