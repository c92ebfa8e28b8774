import cv2
import numpy as np
import pytest

import bodyrep
import plain_saliency
from bodyrep.settings import CHANNELS
from bodyrep.vision.attention import attend
from bodyrep.vision.resampling import cell_positions
from drawn_arm import DrawnArm


def two_frames(width, height):
    frames = [frame[1] for frame in DrawnArm(seed=4, clutter=8).frames(1)]
    return [cv2.resize(rgb, (width, height)) for rgb in frames[4:6]]


@pytest.mark.parametrize("size", [(320, 240), (640, 480), (333, 187)])
@pytest.mark.parametrize("channels", [CHANNELS, *([name] for name in CHANNELS), ["flow", "colour"]], ids="+".join)
def test_agrees_with_the_plain_equations(size, channels):
    before, after = two_frames(*size)
    saliency = bodyrep.Saliency(channels)
    saliency.compute(before)
    salience = saliency.compute(after)
    assert salience.dtype == np.float32
    np.testing.assert_allclose(salience, plain_saliency.salience(after, before, channels), atol=1e-3)


@pytest.mark.parametrize("size", [(320, 240), (640, 480), (1000, 562)])
def test_finds_a_lone_dot_without_bias(size):
    rng, misses = np.random.default_rng(0), []
    for _ in range(60):
        dot = rng.integers(np.array(size) // 4, np.array(size) * 3 // 4)
        frame = cv2.circle(np.full((*size[::-1], 3), 150, np.uint8), dot, size[0] // 50, (220, 30, 30), -1)
        weights = np.maximum(bodyrep.Saliency().compute(frame) - 0.3, 0)
        found = [
            np.average(cell_positions(len(profile), pixels), weights=profile)
            for profile, pixels in zip((weights.sum(axis=0), weights.sum(axis=1)), size, strict=True)
        ]
        misses.append(found - dot)
    assert np.abs(np.mean(misses, axis=0)).max() < size[0] / 640
    assert np.abs(misses).max() < size[0] / 80


@pytest.mark.parametrize("level", [0, 97, 255])
def test_nothing_stands_out_in_a_blank_frame(level):
    assert not bodyrep.Saliency().compute(np.full((240, 320, 3), level, np.uint8)).any()


def test_motion_channels_need_motion():
    before, after = two_frames(320, 240)
    saliency = bodyrep.Saliency(["flicker", "flow"])
    assert not saliency.compute(before).any()
    assert saliency.compute(after).max() == 1
    assert not saliency.compute(after).any()


def test_takes_any_size_and_any_memory_layout():
    saliency = bodyrep.Saliency()
    for size in [(32, 32), (1920, 1080), (40, 900)]:
        salience = saliency.compute(two_frames(*size)[0])
        assert salience.min() >= 0 and salience.max() == 1
    flipped = two_frames(320, 240)[0][::-1, :, ::-1]
    assert bodyrep.Saliency().compute(flipped) == pytest.approx(bodyrep.Saliency().compute(flipped.copy()), abs=1e-5)


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (np.zeros((240, 320), np.uint8), r"\(240, 320\)"),
        (np.zeros((240, 320, 3)), "float64"),
        (np.zeros((8, 8, 3), np.uint8), "8x8"),
        (None, "NoneType"),
    ],
)
def test_a_bad_frame_is_named(frame, cause):
    with pytest.raises(bodyrep.BodyrepError, match=cause):
        bodyrep.Saliency().compute(frame)


@pytest.mark.parametrize("channels", [[], ["color"], "flow"])
def test_bad_channels_get_the_list_of_good_ones(channels):
    with pytest.raises(bodyrep.BodyrepError, match="intensity, colour"):
        bodyrep.Saliency(channels)


def test_attention_picks_among_the_units_over_a_uniform_threshold():
    salience, rng = np.zeros((10, 10), np.float32), np.random.default_rng(0)
    salience[2, 3], salience[7, 1] = 1, 0.5
    picks = np.array([attend(salience, rng) for _ in range(2000)])
    assert set(picks) == {23, 71}
    assert np.mean(picks == 71) == pytest.approx(0.25, abs=0.03)
