"""What a URDF says of its joints."""

import math
import xml.etree.ElementTree as ET
from dataclasses import dataclass, replace

from bodyrep.errors import JointError

MAX_LENGTH = 8 * 2**20


@dataclass(frozen=True)
class Limits:
    lower: float
    upper: float
    speed: float
    kind: str
    leader: str = ""
    """The joint that this one mimics."""


def attribute(joint: ET.Element, tag: str, name: str, default: str = "") -> str:
    element = joint.find(tag)
    return default if element is None else element.get(name, default)


def read_limits(urdf: str) -> dict[str, Limits]:
    """Of the joints that turn or slide. A joint's limits also keep each joint that mimics it within its own."""
    if len(urdf) > MAX_LENGTH:
        raise JointError(f"The URDF has {len(urdf)} characters; the limit is {MAX_LENGTH}.")
    try:
        # Only the robot's own children: <transmission> and <ros2_control> name joints too, without limits.
        joints = {joint.get("name", ""): joint for joint in ET.fromstring(urdf.strip()).findall("joint")}
    except (ET.ParseError, ValueError, LookupError) as error:
        raise JointError(f"The URDF is no valid XML: {error}.") from None
    moving = ("revolute", "continuous", "prismatic")
    own = {name: _own_limits(joint) for name, joint in joints.items() if joint.get("type") in moving}
    limits = dict(own)
    for name, bounds in own.items():
        chain = [name]
        while (leader := own[chain[-1]].leader) in own:
            if leader in chain:
                raise JointError(f"In the URDF, {leader} mimics itself.")
            follower = joints[chain[-1]]
            if not (factor := _number(follower, "mimic", "multiplier", 1)):
                break
            offset = _number(follower, "mimic", "offset", 0)
            lower, upper = sorted((end - offset) / factor for end in (bounds.lower, bounds.upper))
            bounds, led = replace(bounds, lower=lower, upper=upper, speed=bounds.speed / abs(factor)), limits[leader]
            limits[leader] = replace(
                led, lower=max(led.lower, lower), upper=min(led.upper, upper), speed=min(led.speed, bounds.speed)
            )
            chain.append(leader)
    return limits


def _own_limits(joint: ET.Element) -> Limits:
    kind, lower, upper = joint.attrib["type"], -math.inf, math.inf
    if kind != "continuous":  # The format's default for both is 0, so a joint without limits cannot move.
        lower = max(_number(joint, "limit", "lower", 0), _number(joint, "safety_controller", "soft_lower_limit", lower))
        upper = min(_number(joint, "limit", "upper", 0), _number(joint, "safety_controller", "soft_upper_limit", upper))
    speed = abs(_number(joint, "limit", "velocity", 0)) or math.inf  # CAD exporters write 0 for "not stated".
    return Limits(lower, upper, speed, kind, attribute(joint, "mimic", "joint"))


def _number(joint: ET.Element, tag: str, name: str, default: float) -> float:
    text = attribute(joint, tag, name, str(default))
    try:
        if not math.isnan(number := float(text)) and (tag != "mimic" or math.isfinite(number)):
            return number
    except ValueError:
        pass
    raise JointError(f"In the URDF, the {name} of {joint.get('name')} is {text[:40]!r}, which is no number.")
