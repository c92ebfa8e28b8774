"""Writes bags, and spoils a robot's messages as real drivers do."""

import functools

import cv2
import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

EPOCH = 1_700_000_000.0
PADDING = 24  # bytes


def padded_yuyv(rgb):
    """BT.601, as V4L2 gives it. Returns the rows."""
    luma = 16 + rgb @ np.float32([0.257, 0.504, 0.098])
    pairs = cv2.resize(rgb, None, fx=0.5, fy=1, interpolation=cv2.INTER_AREA)
    chroma = 128 + pairs @ np.float32([[-0.148, 0.439], [-0.291, -0.368], [0.439, -0.071]])
    rows = np.stack([luma, chroma.reshape(luma.shape)], axis=2).reshape(len(rgb), -1)
    return np.pad(rows.round().astype(np.uint8), ((0, 0), (0, PADDING)), constant_values=255)


def shuffled_parts(joints, rng):
    """Two messages, each with some of the joints, in any order."""
    names = rng.permutation(list(joints)).tolist()
    cut = rng.integers(1, len(names))
    return [{name: joints[name] for name in part} for part in (names[:cut], names[cut:])]


@functools.cache
def _types(ros1):
    return get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_JAZZY)


class Recorder:
    """`time` is when a message arrives, in seconds from the start, and its stamp unless another is given."""

    def __init__(self, path, storage="mcap"):
        self._ros1, self._connections = storage == "bag", {}
        self._types = _types(self._ros1)
        if self._ros1:
            self._writer = rosbag1.Writer(path)
        else:
            plugin = rosbag2.StoragePlugin.MCAP if storage == "mcap" else rosbag2.StoragePlugin.SQLITE3
            self._writer = rosbag2.Writer(path, version=9, storage_plugin=plugin)

    def __enter__(self):
        self._writer.open()
        return self

    def __exit__(self, *_):
        self._writer.close()

    def _make(self, kind, **fields):
        return self._types.types[kind.replace("/", "/msg/")](**fields)

    def write(self, topic, kind, time, stamp=None, stamped=True, **fields):
        if stamped:
            seconds, nanoseconds = divmod(round(1e9 * (EPOCH + time if stamp is None else stamp)), 10**9)
            moment = self._make("builtin_interfaces/Time", sec=seconds, nanosec=nanoseconds)
            fields["header"] = self._make(
                "std_msgs/Header", stamp=moment, frame_id="", **{"seq": 0} if self._ros1 else {}
            )
        message = self._make(kind, **fields)
        if topic not in self._connections:
            self._connections[topic] = self._writer.add_connection(topic, message.__msgtype__, typestore=self._types)
        pack = self._types.serialize_ros1 if self._ros1 else self._types.serialize_cdr
        self._writer.write(self._connections[topic], round(1e9 * (EPOCH + time)), pack(message, message.__msgtype__))

    def image(self, time, rgb, topic="/camera/image_raw", encoding="rgb8", stamp=None):
        if encoding == "jpeg":
            data = cv2.imencode(".jpg", rgb[..., ::-1])[1].ravel()
            self.write(topic, "sensor_msgs/CompressedImage", time, stamp, format="jpeg", data=data)
            return
        rows = padded_yuyv(rgb) if encoding == "yuv422_yuy2" else rgb.reshape(len(rgb), -1)
        shape = {"height": rgb.shape[0], "width": rgb.shape[1], "step": rows.shape[1]}
        self.write(
            topic, "sensor_msgs/Image", time, stamp, encoding=encoding, is_bigendian=0, data=rows.ravel(), **shape
        )

    def joints(self, time, joints, topic="/joint_states", effort=(), stamp=None):
        arrays = {"position": list(joints.values()), "velocity": (), "effort": effort}
        arrays = {name: np.array(values, float) for name, values in arrays.items()}
        self.write(topic, "sensor_msgs/JointState", time, stamp, name=list(joints), **arrays)

    def switch(self, time, pressed, topic="/button"):
        self.write(topic, "std_msgs/Bool", time, stamped=False, data=bool(pressed))

    def wrench(self, time, force, topic="/wrench"):
        force, torque = (self._make("geometry_msgs/Vector3", x=x, y=y, z=z) for x, y, z in (force, (0.0,) * 3))
        wrench = self._make("geometry_msgs/Wrench", force=force, torque=torque)
        self.write(topic, "geometry_msgs/WrenchStamped", time, wrench=wrench)


def record(path, frames, storage="mcap", encoding="rgb8"):
    """A clean bag of `BodyModel.observe`'s arguments."""
    with Recorder(path, storage) as bag:
        for time, rgb, joints, touched in frames:
            bag.joints(time, joints)
            bag.switch(time, touched)
            bag.image(time, rgb, encoding=encoding)
    return path


def wrench_readings(times, angles, touching, rng):
    """Time, posture and force at 100 Hz: a 20 N load that turns with the arm, drift, and touches of 10 N."""
    for time in np.arange(times[0], times[-1], 0.01):
        posture = [np.interp(time, times, joint) for joint in angles.T]
        turn = sum(posture[1:])
        force = 20 * np.array([np.sin(turn), 0, np.cos(turn)]) + 0.2 * time + rng.normal(0, 0.15, 3)
        force[2] += 10 * touching[np.searchsorted(times, time - (times[1] - times[0]) / 2 + 1e-6)]
        yield time, posture, force


def record_badly(path, frames, delay=0.4, seed=0):
    """The same, with a late padded YUYV camera, joints in shuffled parts, and a drifting wrench as the only touch."""
    rng, entries = np.random.default_rng(seed), []
    times = np.array([frame[0] for frame in frames])
    angles = np.array([list(frame[2].values()) for frame in frames])
    with Recorder(path) as bag:
        for time, posture, force in wrench_readings(times, angles, [bool(frame[3]) for frame in frames], rng):
            entries.append((time, functools.partial(bag.wrench, time, force.tolist())))
            for part in shuffled_parts(dict(zip(frames[0][2], posture, strict=True)), rng):
                entries.append((time, functools.partial(bag.joints, time, part)))
        for time, rgb, _, _ in frames:
            entries.append((time + delay, functools.partial(bag.image, time + delay, rgb, encoding="yuv422_yuy2")))
        for _, write in sorted(entries, key=lambda entry: entry[0]):
            write()
    return path


def record_franka(path, episode, size=(640, 480), rate=30, **options):
    """An episode's 5 Hz video, blended up to `rate`. The gripper's closure is one of the joints."""
    with Recorder(path, options.get("storage", "mcap")) as bag:
        for time in np.arange(0, (len(episode.frames) - 1) / 5, 1 / rate):
            index, share = int(5 * time + 1e-6), (5 * time + 1e-6) % 1
            before, after = episode.joints[index : index + 2]
            joints = {name: before[name] + share * (after[name] - before[name]) for name in before}
            bag.joints(time, joints | {"gripper": float(episode.touching[round(5 * time)])})
            rgb = cv2.addWeighted(episode.frames[index], 1 - share, episode.frames[index + 1], share, 0)
            bag.image(time, cv2.resize(rgb, size), encoding=options.get("encoding", "rgb8"))
    return path
