"""Runs the simulated table: moves the target after each hit, and says whether the rake is to be used.

With `light_point`, the target is a light that sweeps over the table in the dark.

Takes `contact` and `camera/camera_info`; publishes `sim/target/x` and `sim/target/y` and, latched, `sim/target`
and `sim/rake/wanted`.
"""

import itertools
import time

import numpy as np
from bodyrep_msgs.msg import Contact
from geometry_msgs.msg import Point
from sensor_msgs.msg import CameraInfo
from std_msgs.msg import Bool, Float64

from bodyrep.errors import BodyrepError
from bodyrep_nodes.settings import TableSettings
from bodyrep_nodes.simulation.assets import load_scene
from bodyrep_nodes.support.inputs import LATCHED
from bodyrep_nodes.support.node import BodyrepNode

JAMMED = 5.0  # [s] A tap is far shorter, even at the slowest pace.
REPEAT = 0.25  # [s] Gazebo drops commands that are sent before it has connected.


class TableSceneNode(BodyrepNode[TableSettings]):
    changeable = ("tool",)

    def __init__(self) -> None:
        super().__init__("table_scene", TableSettings)
        self._scene = load_scene()
        self._rng = np.random.default_rng(self.settings.seed)
        self._hit: float | None = None
        self._rendered = False
        self._sliders = [self.create_publisher(Float64, f"sim/target/{axis}", 1) for axis in "xy"]
        self._targets = self.create_publisher(Point, "sim/target", LATCHED)
        self._wishes = self.create_publisher(Bool, "sim/rake/wanted", LATCHED)
        self.reconfigure(self.settings)
        self.listen(Contact, "contact", self._on_contact)
        self.listen(CameraInfo, "camera/camera_info", self._on_frame, wanted=lambda: not self._rendered)
        self.every(REPEAT, self._hold_target)
        if self.settings.light_point:
            self._sweep = itertools.cycle(self._scene.light_path().tolist())
            self.listen(CameraInfo, "camera/camera_info", self._move_light)
        self.every(1.0, self._check_rendering)
        self.every(1.0, self._free_a_jam)

    def reconfigure(self, settings: TableSettings) -> None:
        super().reconfigure(settings)
        self._wishes.publish(Bool(data=settings.tool))
        self._move_target()

    def _on_contact(self, message: Contact) -> None:
        if message.patch != "hand":
            return
        # Jump on release: a target that left at the onset would end the touch within one physics step.
        if self._hit and not message.taxels:
            self._move_target()
        self._hit = time.monotonic() if message.taxels else None

    def _free_a_jam(self) -> None:
        if self._hit and time.monotonic() - self._hit > JAMMED:
            self._move_target()

    def _move_target(self) -> None:
        self._target = self._scene.effector(self.settings.tool).random_target(self._rng).tolist()
        self._hold_target()
        self._targets.publish(Point(x=self._target[0], y=self._target[1], z=self._target[2]))

    def _hold_target(self) -> None:
        for slider, position in zip(self._sliders, self._target, strict=False):
            slider.publish(Float64(data=position))

    def _move_light(self, _: CameraInfo) -> None:
        self._target = next(self._sweep)
        self._hold_target()

    def _on_frame(self, _: CameraInfo) -> None:
        self._rendered = True

    def _check_rendering(self) -> None:
        patience = self.settings.render_patience
        if not self._rendered and time.monotonic() - self.started > patience:
            raise BodyrepError(
                f"Gazebo rendered no camera frame in {patience:g} s. It needs OpenGL 3.3 through EGL or a display; "
                "without a GPU, Mesa's llvmpipe gives that. On a very slow machine, raise render_patience."
            )


main = TableSceneNode.main
