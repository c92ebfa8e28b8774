"""Library types to ROS messages and back."""

import array
import dataclasses
import math
from collections.abc import Mapping
from importlib import import_module

import numpy as np
from bodyrep_msgs import msg
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from bodyrep.errors import BodyrepError, ImageError, JointError, SettingError, SkinError, SpeechError
from bodyrep.posture.joints import measured, named
from bodyrep.posture.posture_map import Codebook
from bodyrep.posture.track import Posture
from bodyrep.schema.bimodal import Attention
from bodyrep.schema.field import Field
from bodyrep.touch.contact import Contact
from bodyrep.touch.layout import MAX_TAXELS
from bodyrep.vision.attention import GRID
from bodyrep.vision.encodings import decode_message
from bodyrep.vision.frames import MAX_SIDE, check_size
from bodyrep.vision.percept import Percept
from bodyrep_nodes.support.stamps import duration_to_ros, stamp_from_ros, stamp_to_ros


def message_type(name: str) -> type:
    """Such as `std_msgs/msg/String`."""
    try:
        return getattr(import_module(f"{name.partition('/')[0]}.msg"), name.rpartition("/")[2])
    except (ImportError, AttributeError, TypeError, ValueError):
        raise SettingError(f"The message type {name!r} is not installed.") from None


def image_from_ros(message: Image | CompressedImage) -> np.ndarray:
    return decode_message(message)


def image_to_ros(header: Header, pixels: np.ndarray) -> Image:
    """`pixels` are uint8 RGB, or one float32 plane."""
    return Image(
        header=header,
        height=pixels.shape[0],
        width=pixels.shape[1],
        step=pixels[0].nbytes,
        encoding="rgb8" if pixels.ndim == 3 else "32FC1",
        data=array.array("B", pixels.tobytes()),  # rclpy checks any other type element by element.
    )


def _own_image_from_ros(message: Image, dtype: type, *channels: int) -> np.ndarray:
    try:
        return np.frombuffer(message.data, dtype).reshape(message.height, message.width, *channels)
    except ValueError as error:
        raise ImageError(f"An image in the percept does not have its stated size: {error}") from None


def percept_to_ros(header: Header, percept: Percept) -> msg.Percept:
    return msg.Percept(
        header=header,
        width=percept.size[0],
        height=percept.size[1],
        attended_cell=percept.attended_cell,
        salience=image_to_ros(header, percept.salience),
        reduced=image_to_ros(header, percept.reduced),
    )


def percept_from_ros(message: msg.Percept) -> Percept:
    return Percept(
        stamp_from_ros(message.header),
        (message.width, message.height),
        _own_image_from_ros(message.salience, np.float32),
        message.attended_cell,
        _own_image_from_ros(message.reduced, np.uint8, 3),
    )


def posture_to_ros(posture: Posture, codebook: Codebook | None) -> msg.Posture:
    return msg.Posture(
        header=stamp_to_ros(posture.stamp),
        names=list(posture.joints),
        positions=array.array("d", posture.joints.values()),
        winner=codebook.winner(posture.joints) if codebook else -1,
        codebook_version=codebook.version if codebook else 0,
    )


def posture_from_ros(message: msg.Posture) -> Posture:
    return Posture(stamp_from_ros(message.header), measured(named(message.names, message.positions)))


def codebook_to_ros(header: Header, codebook: Codebook) -> msg.Codebook:
    prototypes = array.array("d", codebook.prototypes.ravel())
    return msg.Codebook(header=header, version=codebook.version, names=codebook.names, prototypes=prototypes)


def codebook_from_ros(message: msg.Codebook) -> Codebook:
    if not message.names or len(message.prototypes) % len(message.names):
        raise JointError(f"{len(message.prototypes)} values are no prototypes of {len(message.names)} joints.")
    return Codebook(message.version, tuple(message.names), np.reshape(message.prototypes, (-1, len(message.names))))


def contact_to_ros(contact: Contact) -> msg.Contact:
    return msg.Contact(
        header=stamp_to_ros(contact.stamp), patch=contact.patch, taxels=contact.taxels, pressures=contact.pressures
    )


def contact_from_ros(message: msg.Contact) -> Contact:
    if not message.patch:
        raise BodyrepError("A contact must name its patch.")
    return Contact(stamp_from_ros(message.header), message.patch, tuple(message.taxels), tuple(message.pressures))


def hypotheses_from_ros(message: msg.Utterance) -> dict[str, float]:
    if len(message.confidences) != len(message.texts) and (message.confidences or len(message.texts) > 1):
        raise SpeechError(f"An utterance has {len(message.texts)} texts but {len(message.confidences)} confidences.")
    return dict(zip(message.texts, message.confidences or [1.0], strict=False))


def utterance_to_ros(stamp: float, hypotheses: Mapping[str, float]) -> msg.Utterance:
    return msg.Utterance(header=stamp_to_ros(stamp), texts=list(hypotheses), confidences=list(hypotheses.values()))


def skin_from_ros(message: msg.Skin) -> list[tuple[str, int, str]]:
    if not len(message.patches) == len(message.taxels) == len(message.names) <= MAX_TAXELS:
        raise SkinError(f"A skin has a patch and a name for each of at most {MAX_TAXELS} taxels.")
    return list(zip(message.patches, message.taxels, message.names, strict=True))


def field_to_ros(part: str, field: Field | None) -> msg.Field:
    if field is None:
        return msg.Field(part=part, known=False)
    return msg.Field(
        part=part,
        known=True,
        u=field.peak[0],
        v=field.peak[1],
        radius=field.radius,
        width=field.size[0],
        height=field.size[1],
        cells=array.array("f", () if field.cells is None else field.cells.ravel()),
    )


def field_from_ros(message: msg.Field) -> Field | None:
    if not message.known:
        return None
    check_size(message.width, message.height)
    cells = np.reshape(message.cells, (GRID, GRID)) if len(message.cells) == GRID**2 else None
    inside = -1 < message.u < message.width and -1 < message.v < message.height
    if not (inside and 0.1 < message.radius < math.hypot(message.width, message.height) * 2):
        raise BodyrepError(f"No field lies at ({message.u}, {message.v}) with the radius {message.radius}.")
    return Field((message.u, message.v), message.radius, (message.width, message.height), cells)


def tool_to_ros(header: Header, field: Field | None) -> msg.Tool:
    if field is None or field.grip is None:
        return msg.Tool(header=header, in_use=False)
    (grip_u, grip_v), (tip_u, tip_v) = field.grip, field.peak
    return msg.Tool(header=header, in_use=True, grip_u=grip_u, grip_v=grip_v, tip_u=tip_u, tip_v=tip_v)


def with_tool(field: Field | None, tool: msg.Tool | None) -> Field | None:
    """`tool` may be from a neighbouring frame, so only its direction and length count."""
    if field is None or tool is None or not tool.in_use:
        return field
    u, v = field.peak[0] + tool.grip_u - tool.tip_u, field.peak[1] + tool.grip_v - tool.tip_v
    return dataclasses.replace(field, grip=(u, v)) if math.isfinite(u + v) else field


def attention_to_ros(header: Header, attention: Attention | None) -> msg.Attention:
    if attention is None:
        return msg.Attention(header=header, known=False)
    (u, v), distance, response = dataclasses.astuple(attention)
    return msg.Attention(header=header, known=True, u=u, v=v, distance=distance, response=response)


def attention_from_ros(message: msg.Attention) -> Attention | None:
    if not message.known:
        return None
    if not (abs(message.u) < MAX_SIDE and abs(message.v) < MAX_SIDE and 0 <= message.response <= 1):
        raise BodyrepError(f"Nothing at ({message.u}, {message.v}) gives the response {message.response}.")
    return Attention((message.u, message.v), message.distance, message.response)


def trajectory_to_ros(
    names: tuple[str, ...], times: np.ndarray, positions: np.ndarray, velocities: np.ndarray | None = None
) -> JointTrajectory:
    """The stamp stays zero, which means "now"."""
    points = [
        JointTrajectoryPoint(
            positions=array.array("d", positions[index]),
            velocities=array.array("d", () if velocities is None else velocities[index]),
            time_from_start=duration_to_ros(time),
        )
        for index, time in enumerate(times.tolist())
    ]
    return JointTrajectory(joint_names=names, points=points)
