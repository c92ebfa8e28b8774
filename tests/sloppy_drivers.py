"""Passes Gazebo's arm off as hardware, under /lab, with the faults of real drivers."""

import array
import time
from collections import deque

import numpy as np
from geometry_msgs.msg import Vector3, Wrench, WrenchStamped
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image, JointState

from bodyrep_nodes.support.conversions import image_from_ros
from bodyrep_nodes.support.stamp_join import StampJoin
from bodyrep_nodes.support.stamps import stamp_from_ros, stamp_to_ros
from recorder import padded_yuyv, shuffled_parts

CONFIG = """
camera: /lab/usb_cam/image_raw
joint_states: /lab/joint_states
joints: [shoulder_pan, shoulder_lift, elbow, forearm_roll, wrist_pitch]
touch: {source: wrench, topic: /lab/ft_sensor/wrench, min_force: 0.4}  # This small arm taps with about 1 N.
"""
DELAY = 0.35  # [s]
PAYLOAD, DRIFT, NOISE = 5.0, 0.2, 0.05  # [N], [N/s], [N]


class SloppyDrivers:
    def __init__(self, node, chain, by_arrival=False):
        """Unless `by_arrival`, the wall clock keeps step with Gazebo's, whose pace is not even on a busy machine."""
        self._chain, self._rng, self._late = chain, np.random.default_rng(0), deque()
        start = time.time()
        self._clock = lambda now: time.time() if by_arrival else start + now
        self._join = StampJoin(2, self._weigh)
        hasty = QoSProfile(depth=50, reliability=ReliabilityPolicy.BEST_EFFORT)
        self._images = node.create_publisher(Image, "/lab/usb_cam/image_raw", 50)
        self._joints = node.create_publisher(JointState, "/lab/joint_states", 500)
        self._wrenches = node.create_publisher(WrenchStamped, "/lab/ft_sensor/wrench", hasty)
        node.create_subscription(Image, "camera/image_raw", self._on_image, 50)
        node.create_subscription(JointState, "joint_states", self._on_joints, 500)
        node.create_subscription(WrenchStamped, "sim/wrench", self._on_wrench, 500)

    def _on_image(self, image):
        rows = padded_yuyv(image_from_ros(image))
        shape = {"width": image.width, "height": image.height, "step": rows.shape[1]}
        frame = Image(encoding="yuv422_yuy2", data=array.array("B", rows.tobytes()), **shape)
        self._late.append((stamp_from_ros(image.header) + DELAY, frame))

    def _on_joints(self, state):
        now, joints = stamp_from_ros(state.header), dict(zip(state.name, state.position, strict=True))
        header = stamp_to_ros(self._clock(now))
        upward = self._chain.frames([joints[name] for name in self._chain.names])[-1, 2, :3]
        self._join.add(1, state.header, -PAYLOAD * upward)
        for part in shuffled_parts(joints | {"gripper": 0.0}, self._rng):
            self._joints.publish(JointState(header=header, name=list(part), position=list(part.values())))
        while self._late and self._late[0][0] <= now + 1e-6:
            due, frame = self._late.popleft()
            frame.header = stamp_to_ros(self._clock(due))
            self._images.publish(frame)

    def _on_wrench(self, message):
        self._join.add(0, message.header, message)

    def _weigh(self, message, weight):
        now, force = stamp_from_ros(message.header), message.wrench.force
        x, y, z = (force.x, force.y, force.z) + weight + DRIFT * now + self._rng.normal(0, NOISE, 3)
        wrench = Wrench(force=Vector3(x=x, y=y, z=z))
        self._wrenches.publish(WrenchStamped(header=stamp_to_ros(self._clock(now)), wrench=wrench))
