"""Seconds to ROS stamps and back."""

from builtin_interfaces.msg import Duration, Time
from std_msgs.msg import Header


def stamp_from_ros(header: Header) -> float:
    return header.stamp.sec + header.stamp.nanosec * 1e-9


def _seconds_and_nanoseconds(seconds: float) -> dict[str, int]:
    return dict(zip(("sec", "nanosec"), divmod(round(seconds * 1e9), 10**9), strict=True))


def stamp_to_ros(stamp: float) -> Header:
    return Header(stamp=Time(**_seconds_and_nanoseconds(stamp)))


def duration_to_ros(seconds: float) -> Duration:
    return Duration(**_seconds_and_nanoseconds(seconds))
