import math

import numpy as np
import pytest

from bodyrep import som
from bodyrep.errors import JointError
from bodyrep.posture.joints import JointMerger, named
from bodyrep.posture.posture_map import PostureMap
from bodyrep.settings import PostureSettings


def sheet(count, seed=0):
    u, v = np.random.default_rng(seed).uniform(-1, 1, (2, count))
    return np.column_stack([u, 0.8 * v, 0.3 * u * v])


def test_the_map_covers_its_samples_in_order():
    samples = sheet(3000)
    prototypes = som.train(samples, (8, 8))
    assert som.quantisation_error(sheet(500, seed=1), prototypes) < 0.1
    first, second = np.linalg.norm(samples[:, None] - prototypes, axis=2).argsort(axis=1)[:, :2].T
    apart = np.abs(np.array(divmod(first, 8)) - divmod(second, 8)).max(axis=0)
    assert np.mean(apart > 1) < 0.05


def test_the_map_follows_the_arm_into_new_ground_and_keeps_the_old():
    posture_map, old, new = PostureMap(PostureSettings()), sheet(600), sheet(600) + np.array([3, 0, 0])
    for posture in [*old, *new]:
        posture_map.learn(dict(zip("abc", posture, strict=True)))
    assert posture_map.codebook.version > 10
    assert max(som.quantisation_error(part, posture_map.codebook.prototypes) for part in (old, new)) < 0.2


def test_a_resting_arm_and_still_joints_stay_out_of_the_map():
    posture_map, rng = PostureMap(PostureSettings()), np.random.default_rng(0)
    for _ in range(100):
        posture_map.learn({"a": rng.normal(0, 0.002), "gripper": 0.5})
    assert posture_map.codebook is None
    for angle in np.linspace(0, 1, 20):
        posture_map.learn({"a": angle, "gripper": 0.5})
    assert posture_map.codebook.names == ("a",)
    posture_map.learn({"a": 0.0, "gripper": 0.9})
    assert posture_map.codebook.names == ("a", "gripper")


def test_partial_messages_merge_by_name_and_nan_is_no_reading():
    merger = JointMerger(["a", "b"])
    merger.take({"b": 2, "wheel": 9})
    assert merger.take({"a": 1, "b": math.nan}) == {"a": 1}
    assert merger.positions == {"a": 1, "b": 2}
    assert named(["a"], []) == {}


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda: named(["a", "b"], [1.0]), "2 joint names but 1"),
        (lambda: named(["a", "a"], [1.0, 2.0]), "twice"),
        (lambda: JointMerger().take({"a": "up"}), "'up'"),
        (lambda: JointMerger().take([0.1]), "list"),
        (lambda: JointMerger().take({str(number): 0 for number in range(200)}), "limit is 128"),
    ],
)
def test_bad_joints_are_named(act, cause):
    with pytest.raises(JointError, match=cause):
        act()
