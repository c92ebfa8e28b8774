"""Only draws: `~/field`, `~/salience`, `~/posture_map`, `~/attention`, `~/place` and `~/skin`, each while watched.

`~/skin_markers` is the skin again, for RViz's 3-D view.
"""

from collections import deque
from collections.abc import Callable

import cv2
import numpy as np
from bodyrep_msgs import msg
from rclpy.publisher import Publisher
from sensor_msgs.msg import Image
from std_msgs.msg import Header
from visualization_msgs.msg import MarkerArray

from bodyrep.posture.posture_map import Codebook
from bodyrep.report import drawing
from bodyrep.report.skin_drawing import NamedSkin, place_picture, skin_picture
from bodyrep.schema.bimodal import Attention
from bodyrep_nodes.settings import InspectorSettings
from bodyrep_nodes.support import conversions
from bodyrep_nodes.support.camera import Camera, Frame
from bodyrep_nodes.support.inputs import LATCHED
from bodyrep_nodes.support.node import BodyrepNode
from bodyrep_nodes.support.skin_markers import SkinMarkers
from bodyrep_nodes.support.stamp_join import StampJoin
from bodyrep_nodes.support.stamps import stamp_to_ros

SALIENCE_ZOOM = 2
SKIN_WIDTH = 480
WAITING_FRAMES = 40  # An estimate can trail its frame by a second.
ATTENDED = 1000  # frames


class InspectorNode(BodyrepNode[InspectorSettings]):
    changeable = ("part",)

    def __init__(self) -> None:
        super().__init__("inspector", InspectorSettings)
        self._field, self._salience, self._map, self._responses = (
            self.create_publisher(Image, f"~/{name}", 2) for name in ("field", "salience", "posture_map", "attention")
        )
        self._place, self._skin = (self.create_publisher(Image, f"~/{name}", 2) for name in ("place", "skin"))
        self._markers = self.create_publisher(MarkerArray, "~/skin_markers", LATCHED)
        self._marker_maker, self._skin_header = SkinMarkers(self.settings), Header()
        self._marked, self._asked = True, False
        self._join, self._place_join = (
            StampJoin(2, draw, WAITING_FRAMES) for draw in (self._draw_field, self._draw_place)
        )
        self._named_skin: NamedSkin = []
        self._lit: set[tuple[str, int]] = set()
        self._skin_picture: np.ndarray | None = None
        self._codebook: Codebook | None = None
        self._drawn: tuple[int, int] | None = None
        self._tool: msg.Tool | None = None
        self._attended: deque[Attention | None] = deque(maxlen=ATTENDED)

        def watched(*pictures: Publisher) -> Callable[[], bool]:
            return lambda: any(picture.get_subscription_count() for picture in pictures)

        Camera(self, self.settings, self._on_frame, watched(self._field, self._responses, self._place))
        self.listen(msg.Estimate, "estimate", self._on_estimate, wanted=watched(self._field))
        self.listen(msg.Tool, "tool", self._on_tool, wanted=watched(self._field))
        self.listen(msg.Attention, "attention", self._on_attention, wanted=watched(self._responses))
        self.listen(msg.Percept, "percept", self._on_percept, depth=1, wanted=watched(self._salience))
        self.listen(msg.Codebook, "codebook", self._on_codebook, wanted=watched(self._map), latched=True)
        self.listen(msg.Posture, "posture", self._on_posture, wanted=watched(self._map))
        skin_watched = watched(self._place, self._skin, self._markers)
        self.listen(msg.Place, "place", self._on_place, wanted=skin_watched, optional=True)
        self.listen(msg.Skin, "skin", self._on_skin, wanted=skin_watched, latched=True, optional=True)
        self.every(1.0, self._draw_skin)

    def _on_frame(self, frame: Frame) -> None:
        if self._field.get_subscription_count():
            self._join.add(0, frame.header, frame)
        if self._asked and self._place.get_subscription_count():
            self._place_join.add(0, frame.header, frame)
        if self._responses.get_subscription_count():
            picture = drawing.with_responses(conversions.image_from_ros(frame), filter(None, self._attended))
            self._responses.publish(conversions.image_to_ros(frame.header, picture))

    def _on_tool(self, message: msg.Tool) -> None:
        self._tool = message

    def _on_attention(self, message: msg.Attention) -> None:
        self._attended.append(conversions.attention_from_ros(message))

    def _on_estimate(self, message: msg.Estimate) -> None:
        if message.field.part == self.settings.part:
            self._join.add(1, message.header, message)

    def _draw_field(self, frame: Frame, estimate: msg.Estimate) -> None:
        header, rgb = frame.header, conversions.image_from_ros(frame)
        field = conversions.with_tool(conversions.field_from_ros(estimate.field), self._tool)
        picture = drawing.field_over(cv2.resize(rgb, field.size) if field else rgb, field)
        picture = drawing.captioned(picture, f"touches of {estimate.field.part}: {estimate.touches}")
        self._field.publish(conversions.image_to_ros(header, picture))

    def _on_skin(self, message: msg.Skin) -> None:
        self._named_skin, self._skin_picture = conversions.skin_from_ros(message), None
        self._skin_header, self._marked = message.header, False

    def _on_place(self, message: msg.Place) -> None:
        if (lit := {(each.patch, taxel) for each in message.skin for taxel in each.taxels}) != self._lit:
            self._lit, self._skin_picture, self._marked = lit, None, False
        self._asked = True
        self._place_join.add(1, message.header, message)

    def _skin_at(self, width: int) -> np.ndarray:
        if self._skin_picture is None or self._skin_picture.shape[1] != width:
            self._skin_picture = skin_picture(self._named_skin, self._lit, width)
        return self._skin_picture

    def _draw_place(self, frame: Frame, place: msg.Place) -> None:
        fields = list(filter(None, map(conversions.field_from_ros, place.fields)))
        picture = place_picture(conversions.image_from_ros(frame), place.name, place.known, fields)
        self._place.publish(
            conversions.image_to_ros(place.header, np.vstack([picture, self._skin_at(picture.shape[1])]))
        )

    def _draw_skin(self) -> None:
        if not self._marked and self._markers.get_subscription_count():
            self._markers.publish(self._marker_maker.draw(self._skin_header, self._named_skin, self._lit))
            self._marked = True
        if self._skin.get_subscription_count():
            self._skin.publish(conversions.image_to_ros(stamp_to_ros(self.now()), self._skin_at(SKIN_WIDTH)))

    def _on_percept(self, message: msg.Percept) -> None:
        percept = conversions.percept_from_ros(message)
        height, width = (SALIENCE_ZOOM * side for side in percept.reduced.shape[:2])
        picture = drawing.with_cell(drawing.heat(percept.salience, (width, height)), percept.attended_cell)
        self._salience.publish(conversions.image_to_ros(message.header, picture))

    def _on_codebook(self, message: msg.Codebook) -> None:
        self._codebook = conversions.codebook_from_ros(message)

    def _on_posture(self, message: msg.Posture) -> None:
        state = message.winner, message.header.stamp.sec  # Redraw for a new winner, and once a second.
        if self._codebook and self._codebook.version == message.codebook_version and state != self._drawn:
            self._drawn = state
            picture = drawing.posture_map_picture(self._codebook, message.winner)
            self._map.publish(conversions.image_to_ros(message.header, picture))


main = InspectorNode.main
