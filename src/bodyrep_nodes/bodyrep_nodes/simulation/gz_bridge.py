"""Bridges Gazebo and ROS topics for the self-contained demo, which has no ros_gz. It reads ros_gz_bridge's YAML."""

import array
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import yaml
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Vector3, Wrench, WrenchStamped
from gz import transport
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Bool, Header, String
from trajectory_msgs.msg import JointTrajectory

from bodyrep.declarations import Settings, setting
from bodyrep.errors import SettingError
from bodyrep_nodes.support.conversions import message_type
from bodyrep_nodes.support.node import BodyrepNode

GZ_MODULES = {
    "Boolean": "boolean",
    "CameraInfo": "camera_info",
    "Clock": "clock",
    "Double": "double",
    "Empty": "empty",
    "Image": "image",
    "JointTrajectory": "joint_trajectory",
    "Model": "model",
    "StringMsg": "stringmsg",
    "Wrench": "wrench",
}
CALLBACKS_END = 0.2  # [s] Python aborts if it exits while a Gazebo callback is still running.


def _time(stamp: Any) -> Time:
    return Time(sec=stamp.sec, nanosec=stamp.nsec)


def _header(message: Any) -> Header:
    return Header(stamp=_time(message.header.stamp))


def _image(message: Any) -> Image:
    size = {"width": message.width, "height": message.height, "step": message.step}
    return Image(header=_header(message), encoding="rgb8", data=array.array("B", message.data), **size)


def _camera_info(message: Any) -> CameraInfo:
    matrices = {"k": list(message.intrinsics.k), "p": list(message.projection.p)}
    return CameraInfo(header=_header(message), width=message.width, height=message.height, **matrices)


def _joint_state(message: Any) -> JointState:
    return JointState(
        header=_header(message),
        name=[joint.name for joint in message.joint],
        position=array.array("d", [joint.axis1.position for joint in message.joint]),
    )


def _wrench(message: Any) -> WrenchStamped:
    force, torque = (Vector3(x=each.x, y=each.y, z=each.z) for each in (message.force, message.torque))
    return WrenchStamped(header=_header(message), wrench=Wrench(force=force, torque=torque))


def _trajectory(message: JointTrajectory) -> dict[str, Any]:
    points = [
        {"positions": point.positions, "time_from_start": {"sec": time.sec, "nsec": time.nanosec}}
        for point in message.points
        for time in [point.time_from_start]
    ]
    return {"joint_names": message.joint_names, "points": points}


TO_ROS: dict[str, Callable[[Any], Any]] = {
    "Boolean": lambda message: Bool(data=message.data),
    "CameraInfo": _camera_info,
    "Clock": lambda message: Clock(clock=_time(message.sim)),
    "Image": _image,
    "Model": _joint_state,
    "StringMsg": lambda message: String(data=message.data),
    "Wrench": _wrench,
}
TO_GZ_FIELDS: dict[str, Callable[[Any], dict[str, Any]]] = {
    "Double": lambda message: {"data": message.data},
    "Empty": lambda _: {},
    "JointTrajectory": _trajectory,
}


@dataclass(frozen=True)
class BridgeSettings(Settings):
    config_file: str = setting("", "The list of topics, in ros_gz_bridge's format.")


class GzBridgeNode(BodyrepNode[BridgeSettings]):
    def __init__(self) -> None:
        super().__init__("gz_bridge", BridgeSettings)
        self._gazebo = transport.Node()
        for entry in yaml.safe_load(Path(self.settings.config_file).read_text()):
            self._connect(entry)

    def finish(self) -> None:
        for topic in self._gazebo.subscribed_topics():
            self._gazebo.unsubscribe(topic)
        time.sleep(CALLBACKS_END)

    def _connect(self, entry: dict[str, Any]) -> None:
        ros_topic, gz_topic, direction = entry["ros_topic_name"], entry["gz_topic_name"], entry["direction"]
        name = entry["gz_type_name"].removeprefix("gz.msgs.")
        if name not in {"GZ_TO_ROS": TO_ROS, "ROS_TO_GZ": TO_GZ_FIELDS}.get(direction, ()):
            raise SettingError(f"This bridge cannot carry {entry['gz_type_name']} {direction}, on {gz_topic}.")
        gz_kind = getattr(import_module(f"gz.msgs.{GZ_MODULES[name]}_pb2"), name)
        ros_kind = message_type(entry["ros_type_name"])
        if direction == "GZ_TO_ROS":
            to_ros = self.create_publisher(ros_kind, ros_topic, entry.get("publisher_queue", 10))
            self._gazebo.subscribe(gz_kind, gz_topic, lambda message: to_ros.publish(TO_ROS[name](message)))
        else:
            to_gz = self._gazebo.advertise(gz_topic, gz_kind)
            self.listen(ros_kind, ros_topic, lambda message: to_gz.publish(gz_kind(**TO_GZ_FIELDS[name](message))))


main = GzBridgeNode.main
