"""Takes `image` (or `image/compressed`); publishes `percept`."""

from bodyrep_msgs.msg import Percept

from bodyrep.vision.percept import Perceiver
from bodyrep_nodes.settings import SaliencySettings
from bodyrep_nodes.support.camera import Camera, Frame
from bodyrep_nodes.support.conversions import percept_to_ros
from bodyrep_nodes.support.inputs import FRAME_QUEUE
from bodyrep_nodes.support.node import BodyrepNode
from bodyrep_nodes.support.stamps import stamp_from_ros


class SaliencyNode(BodyrepNode[SaliencySettings]):
    changeable = ("channels",)

    def __init__(self) -> None:
        super().__init__("saliency", SaliencySettings)
        self._perceiver = Perceiver(self.settings)
        self._frames = 0
        self._percepts = self.create_publisher(Percept, "percept", FRAME_QUEUE)
        self._camera = Camera(self, self.settings, self._on_frame)

    def reconfigure(self, settings: SaliencySettings) -> None:
        self._perceiver = Perceiver(settings)
        super().reconfigure(settings)

    def facts(self) -> dict[str, object]:
        return {"frames": self._frames, "frames dropped": self._camera.dropped}

    def _on_frame(self, frame: Frame) -> None:
        percept = self._perceiver.perceive_message(stamp_from_ros(frame.header), frame)
        self._percepts.publish(percept_to_ros(frame.header, percept))
        self._frames += 1


main = SaliencyNode.main
