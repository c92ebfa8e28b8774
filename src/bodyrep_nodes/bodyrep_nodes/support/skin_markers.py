"""The named skin as markers for RViz."""

import math
from collections.abc import Collection

import numpy as np
from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from bodyrep.arm.config import SkinPlaces
from bodyrep.report.skin_drawing import NamedSkin, taxel_colours
from bodyrep.report.skin_places import PITCH, place_taxels
from bodyrep.touch.layout_files import read_layout

LABEL_HEIGHT = 0.02  # [m]


class SkinMarkers:
    def __init__(self, settings: SkinPlaces) -> None:
        self._layout, self._frame = read_layout(settings.layout), settings.frame
        self._frames = dict(pair.split("=") for pair in settings.frames)

    def draw(self, stamp: Header, skin: NamedSkin, lit: Collection[tuple[str, int]]) -> MarkerArray:
        markers = [Marker(header=Header(stamp=stamp.stamp, frame_id=self._frame), action=Marker.DELETEALL)]
        colours, names = taxel_colours(skin, lit) / 255, np.array([name for _, _, name in skin])

        def add(frame: str, space: str, **details: object) -> Marker:
            # Locked to its frame, a marker moves with the robot and needs no transform at its own stamp.
            header = Header(stamp=stamp.stamp, frame_id=frame)
            markers.append(Marker(header=header, ns=space, id=len(markers), frame_locked=True, **details))
            return markers[-1]

        for patch in place_taxels(skin, self._layout, self._frames):
            frame, size = patch.frame or self._frame, patch.taxel_size
            add(
                frame,
                "taxels",
                type=Marker.SPHERE_LIST,
                scale=Vector3(x=size, y=size, z=size),
                color=ColorRGBA(a=1.0),
                points=[Point(x=x, y=y, z=z) for x, y, z in patch.points.tolist()],
                colors=[ColorRGBA(r=r, g=g, b=b, a=1.0) for r, g, b in colours[patch.members].tolist()],
            )
            for name in set(names[patch.members].tolist()) - {""}:
                middle = patch.points[names[patch.members] == name].mean(axis=0)
                x, y, z = (
                    middle + np.array([0, 0, 2 * size] if patch.frame else [math.sqrt(2) * PITCH, 0, 0])
                ).tolist()
                white, height = ColorRGBA(r=1.0, g=1.0, b=1.0, a=1.0), Vector3(x=LABEL_HEIGHT / 3, z=LABEL_HEIGHT)
                label = add(frame, "names", type=Marker.TEXT_VIEW_FACING, text=name, color=white, scale=height)
                label.pose.position = Point(x=x, y=y, z=z)
        return MarkerArray(markers=markers)
