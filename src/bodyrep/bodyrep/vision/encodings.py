"""The payloads of ROS image messages as RGB arrays, without ROS."""

import io
from typing import Any, NamedTuple

import cv2
import numpy as np
from PIL import Image

from bodyrep.errors import ImageError
from bodyrep.vision.frames import check_size, halvings


class _Layout(NamedTuple):
    channels: int
    bytes_per_value: int
    to_rgb: int | None
    rows_per_line: float = 1  # Semi-planar YUV keeps its colour in extra rows.


def _layouts() -> dict[str, _Layout]:
    either_depth = {
        "rgb": (3, None),
        "bgr": (3, cv2.COLOR_BGR2RGB),
        "rgba": (4, cv2.COLOR_RGBA2RGB),
        "bgra": (4, cv2.COLOR_BGRA2RGB),
        "mono": (1, cv2.COLOR_GRAY2RGB),
        # ROS names a mosaic by its first row; OpenCV by its second row, from the second column.
        "bayer_rggb": (1, cv2.COLOR_BayerBG2RGB),
        "bayer_bggr": (1, cv2.COLOR_BayerRG2RGB),
        "bayer_gbrg": (1, cv2.COLOR_BayerGR2RGB),
        "bayer_grbg": (1, cv2.COLOR_BayerGB2RGB),
    }
    table = {
        f"{name}{8 * size}": _Layout(channels, size, code)
        for name, (channels, code) in either_depth.items()
        for size in (1, 2)
    }
    table["yuv422"] = table["uyvy"] = _Layout(2, 1, cv2.COLOR_YUV2RGB_UYVY)
    table["yuv422_yuy2"] = table["yuyv"] = _Layout(2, 1, cv2.COLOR_YUV2RGB_YUY2)
    table["nv12"] = _Layout(1, 1, cv2.COLOR_YUV2RGB_NV12, 1.5)
    table["nv21"] = _Layout(1, 1, cv2.COLOR_YUV2RGB_NV21, 1.5)
    # These say nothing of colour; they come from OpenCV programs, so take OpenCV's order.
    return table | {"8UC1": table["mono8"], "8UC3": table["bgr8"], "8UC4": table["bgra8"]}


LAYOUTS = _layouts()
HALVED = (cv2.IMREAD_COLOR, cv2.IMREAD_REDUCED_COLOR_2, cv2.IMREAD_REDUCED_COLOR_4, cv2.IMREAD_REDUCED_COLOR_8)
JPEG_END = b"\xff\xd9"


def decode_message(image: Any) -> np.ndarray:
    """An `Image` or a `CompressedImage`, from rclpy or from a bag, as RGB."""
    if hasattr(image, "format"):
        return decode_compressed(image.data, image.format)
    return decode_raw(image.data, image.width, image.height, image.step, image.encoding, bool(image.is_bigendian))


def decode_coarsely(image: Any) -> tuple[np.ndarray, tuple[int, int]]:
    """The same, and its full size. A large colour JPEG comes already halved, in a fraction of the time."""
    if hasattr(image, "format"):
        return _unpacked(image.data, image.format, coarse=True)
    return decode_message(image), (image.width, image.height)


def decode_raw(data: Any, width: int, height: int, step: int, encoding: str, big_endian: bool = False) -> np.ndarray:
    """Return a `sensor_msgs/Image`'s buffer as uint8 (height, width, 3) RGB. It may share `data`'s memory."""
    if encoding not in LAYOUTS:
        depth = " It looks like depth; use the colour topic." if encoding in ("16UC1", "32FC1") else ""
        raise ImageError(f"Cannot read the encoding {encoding!r}.{depth} Known: {', '.join(LAYOUTS)}.")
    check_size(width, height)
    channels, size, _, rows_per_line = layout = LAYOUTS[encoding]
    if (channels == 2 or rows_per_line > 1) and (width % 2 or height * rows_per_line % 1):
        raise ImageError(f"{encoding} shares colour between pixels, so its size cannot be {width}x{height}.")
    rows, row_bytes = int(height * rows_per_line), width * channels * size
    buffer = np.frombuffer(data, np.uint8)
    if step < row_bytes:
        raise ImageError(f"A row of {width} {encoding} pixels needs {row_bytes} bytes, but step is {step}.")
    if buffer.size != rows * step:
        raise ImageError(f"{rows} rows of {step} bytes make {rows * step}, but the image has {buffer.size}.")
    values = buffer.reshape(rows, step)[:, :row_bytes]
    if size == 2:
        values = np.ascontiguousarray(values).view(">u2" if big_endian else "<u2").astype(np.uint16)
    return _to_rgb(values.reshape(rows, width, channels), layout.to_rgb)


def decode_compressed(data: Any, description: str = "") -> np.ndarray:
    """Return a `sensor_msgs/CompressedImage`'s JPEG or PNG as RGB. `description` is its `format` field."""
    return _unpacked(data, description, coarse=False)[0]


def _unpacked(data: Any, description: str, coarse: bool) -> tuple[np.ndarray, tuple[int, int]]:
    if "compressedDepth" in description:
        raise ImageError(f"{description!r} is depth; use the colour topic.")
    try:  # The header alone, so that a huge picture is refused before it is unpacked.
        with Image.open(stream := io.BytesIO(data), formats=("JPEG", "PNG")) as picture:
            check_size(*(size := picture.size))
            grey, jpeg, start = picture.mode in ("L", "I", "I;16"), picture.format != "PNG", stream.tell()
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise ImageError(f"The {description!r} image is not a whole JPEG or PNG: {error}") from error
    colour = HALVED[min(halvings(*size), len(HALVED) - 1) if coarse and jpeg else 0]
    mode = (cv2.IMREAD_ANYDEPTH if grey else colour) | cv2.IMREAD_IGNORE_ORIENTATION
    # OpenCV 4 fills a JPEG that is cut off with grey.
    whole = not jpeg or bytes(data).rfind(JPEG_END) >= start
    if (values := cv2.imdecode(np.frombuffer(data, np.uint8), mode) if whole else None) is None:
        raise ImageError(f"The {description!r} image is not a whole JPEG or PNG.")
    if grey:
        original = description.partition(";")[0]
        mosaic = original.startswith("bayer") and original in LAYOUTS
        return _to_rgb(values, LAYOUTS[original if mosaic else "mono8"].to_rgb), size
    # image_transport names the order that it gave to OpenCV's encoder, which takes any for BGR.
    return _to_rgb(values, None if "compressed rgb" in description else cv2.COLOR_BGR2RGB), size


def _to_rgb(values: np.ndarray, conversion: int | None) -> np.ndarray:
    rgb = np.ascontiguousarray(values) if conversion is None else cv2.cvtColor(values, conversion)
    return rgb if rgb.dtype == np.uint8 else cv2.convertScaleAbs(rgb, alpha=255 / 65535)
