import array
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bodyrep.errors import ImageError
from bodyrep.settings import VisionSettings
from bodyrep.vision.encodings import LAYOUTS, decode_compressed, decode_raw
from bodyrep.vision.percept import Perceiver

WIDTH, HEIGHT = 64, 48
ROWS, COLUMNS = np.indices((HEIGHT, WIDTH))
RGB = np.dstack([200 - COLUMNS, 60 + 2 * ROWS, 30 + ROWS // 2 + COLUMNS // 2]).astype(np.uint8)
GREY = np.dstack([RGB[..., 0]] * 3)


def encode(encoding):
    """RGB's rows in `encoding`, written from sensor_msgs' definitions."""
    name = {"8UC1": "mono8", "8UC3": "bgr8", "8UC4": "bgra8", "yuv422": "uyvy", "yuv422_yuy2": "yuyv"}.get(
        encoding, encoding
    )
    y, u, v = np.moveaxis(
        RGB @ np.array([[0.257, -0.148, 0.439], [0.504, -0.291, -0.368], [0.098, 0.439, -0.071]]) + (16, 128, 128), 2, 0
    ).round()
    if name in ("uyvy", "yuyv"):
        chroma = np.where(COLUMNS % 2, v, u)
        return np.dstack([chroma, y] if name == "uyvy" else [y, chroma]).astype(np.uint8).reshape(HEIGHT, -1)
    if name in ("nv12", "nv21"):
        return np.vstack([y, np.where(COLUMNS % 2, *((v, u) if name == "nv12" else (u, v)))[::2]]).astype(np.uint8)
    letters = name.removeprefix("bayer_").rstrip("0123456789")
    planes = dict(zip("rgba", [*np.moveaxis(RGB, 2, 0), np.full_like(ROWS, 255)], strict=True))
    if name.startswith("bayer"):
        values = np.choose(2 * (ROWS % 2) + COLUMNS % 2, [planes[letter] for letter in letters])
    else:
        values = np.dstack([planes[letter] for letter in letters.replace("mono", "r")])
    values = values.reshape(HEIGHT, -1)
    return (values.astype("<u2") * 256 + 128).astype("<u2") if name.endswith("16") else values.astype(np.uint8)


def padded(rows, padding):
    rows = np.pad(rows.view(np.uint8), ((0, 0), (0, padding)), constant_values=255)
    return rows.tobytes(), WIDTH, HEIGHT, rows.shape[1]


@pytest.mark.parametrize("padding", [0, 5])
@pytest.mark.parametrize("encoding", LAYOUTS)
def test_every_encoding_gives_the_picture(encoding, padding):
    rgb = decode_raw(*padded(encode(encoding), padding), encoding)
    expected = GREY if encoding in ("mono8", "mono16", "8UC1") else RGB
    assert rgb.dtype == np.uint8
    assert np.abs(rgb.astype(int) - expected).max() <= (0 if encoding in ("rgb8", "bgr8", "mono8") else 4)


def test_big_endian_values():
    rows = encode("rgb16")
    swapped = decode_raw(*padded(rows.byteswap(), 3), "rgb16", big_endian=True)
    assert np.array_equal(swapped, decode_raw(*padded(rows, 0), "rgb16"))


@pytest.mark.parametrize(
    ("description", "given_to_opencv", "expected"),
    [
        ("jpeg", RGB[..., ::-1], RGB),
        ("rgb8; jpeg compressed bgr8", RGB[..., ::-1], RGB),
        ("rgb8; png compressed rgb8", RGB, RGB),
        ("mono8; png compressed ", GREY[..., 0], GREY),
        ("mono16; png compressed ", encode("mono16"), GREY),
        ("bayer_rggb8; png compressed ", encode("bayer_rggb8"), RGB),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_compressed_images(description, given_to_opencv, expected):
    data = cv2.imencode(".jpg" if "jpeg" in description else ".png", given_to_opencv)[1].tobytes()
    assert np.abs(decode_compressed(data, description).astype(int) - expected).mean() < 1.5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((bytes(100), 64, 48, 192, "rgb8"), "has 100"),
        ((bytes(64 * 48), 64, 48, 64, "rgb8"), "step is 64"),
        ((bytes(64 * 48 * 2), 64, 48, 128, "16UC1"), "depth"),
        ((bytes(33 * 48 * 2), 33, 48, 66, "yuyv"), "33x48"),
        ((b"", 100_000, 100_000, 0, "rgb8"), "8192"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_image_is_named(arguments, cause):
    with pytest.raises(ImageError, match=cause):
        decode_raw(*arguments)


@pytest.mark.parametrize("size", [(320, 240), (1283, 721), (1920, 1080), (6000, 400)])
def test_a_jpeg_that_is_unpacked_small_gives_the_same_percept(size):
    message = SimpleNamespace(format="jpeg", data=cv2.imencode(".jpg", cv2.resize(RGB, size))[1].tobytes())
    quick = Perceiver(VisionSettings()).perceive_message(0, message)
    whole = Perceiver(VisionSettings()).perceive(0, decode_compressed(message.data))
    assert quick.size == size and np.abs(quick.reduced.astype(int) - whole.reduced).mean() < 1.5


def test_a_cut_or_huge_compressed_image_is_refused():
    with pytest.raises(ImageError, match="not a whole"):
        decode_compressed(cv2.imencode(".jpg", RGB)[1].tobytes()[:-200], "jpeg")
    with pytest.raises(ImageError, match="8192"):
        decode_compressed(cv2.imencode(".png", np.zeros((40, 9000), np.uint8))[1].tobytes(), "png")


@given(st.sampled_from([".jpg", ".png"]), st.integers(0, 400), st.binary(min_size=1, max_size=8))
def test_damage_gives_a_picture_or_an_image_error(suffix, place, junk):
    data = bytearray(cv2.imencode(suffix, RGB)[1].tobytes())
    data[place : place + len(junk)] = junk
    try:
        assert decode_compressed(bytes(data)).shape[2] == 3
    except ImageError as error:
        assert str(error)


# cv_bridge gives 8UC* no colour meaning, and Jazzy's has neither NV formats nor the short YUV names.
@pytest.mark.parametrize("encoding", [name for name in LAYOUTS if not name.startswith(("8UC", "nv", "uyvy", "yuyv"))])
def test_agrees_with_cv_bridge(encoding):
    cv_bridge = pytest.importorskip("cv_bridge", reason="cv_bridge comes only with a ROS 2 install")
    from sensor_msgs.msg import Image

    data, width, height, step = padded(encode(encoding), 24)  # It needs whole pixels of padding.
    message = Image(data=array.array("B", data), width=width, height=height, step=step, encoding=encoding)
    theirs = cv_bridge.CvBridge().imgmsg_to_cv2(message, "rgb8")
    assert np.abs(decode_raw(data, width, height, step, encoding).astype(int) - theirs).max() <= 1


def test_compressed_agrees_with_cv_bridge():
    bridge = pytest.importorskip("cv_bridge", reason="cv_bridge comes only with a ROS 2 install").CvBridge()
    message = bridge.cv2_to_compressed_imgmsg(RGB[..., ::-1].copy(), "png")
    assert np.array_equal(
        decode_compressed(message.data, message.format), bridge.compressed_imgmsg_to_cv2(message, "rgb8")
    )
