import numpy as np
import pytest

from bodyrep import som
from bodyrep.posture.posture_map import Codebook
from bodyrep.schema.body_schema import BodySchema
from bodyrep.schema.hebbian import reinforce
from bodyrep.schema.pairing import Observation
from bodyrep.settings import ModelSettings
from bodyrep.vision.percept import Percept

POSTURES = np.random.default_rng(0).uniform(0, 2, (600, 2))


def touch_at(posture, touching=("hand",)):
    """Attention falls exactly on a hand whose image position is its posture."""
    column, row = (5 * posture).astype(int)
    percept = Percept(0.0, (320, 240), np.ones((2, 2)), 10 * row + column, np.zeros((120, 160, 3), np.uint8))
    return Observation(percept, dict(zip("ab", posture, strict=True)), frozenset(touching), frozenset(touching))


def codebook(version, postures=POSTURES):
    return Codebook(version, ("a", "b"), som.train(postures, (8, 8)))


def median_miss(schema):
    peaks = [schema.field(touch_at(posture).joints, "hand").peak for posture in POSTURES[:100]]
    return np.median(np.linalg.norm(peaks - POSTURES[:100] * (160, 120), axis=1))


@pytest.fixture
def schema():
    schema, first = BodySchema(ModelSettings(method="hebbian")), codebook(1)
    for posture in POSTURES:
        schema.observe(touch_at(posture), first)
    return schema


def test_the_batch_rule_is_the_published_rule_touch_by_touch():
    rng = np.random.default_rng(0)
    arm, attention, weights = rng.random((30, 64)), rng.random((30, 100)), np.full((64, 100), 0.5)
    batch = reinforce(weights, arm, attention, 0.05)
    for a_arm, a_att in zip(arm, attention, strict=True):
        weights = weights + 0.05 * np.outer(a_arm, a_att)
        weights /= weights.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(batch, weights)


def test_no_touch_changes_no_weight(schema):
    before = schema.learner.weights["hand"].copy()
    schema.observe(touch_at(POSTURES[0], touching=()), None)
    assert np.array_equal(schema.learner.weights["hand"], before)


def test_fields_stay_right_when_every_unit_changes_its_meaning(schema):
    assert median_miss(schema) < 20
    mirrored = Codebook(2, ("a", "b"), codebook(2, POSTURES[::2]).prototypes[::-1])
    schema.observe(touch_at(POSTURES[0], touching=()), mirrored)
    assert schema.learner.codebook is mirrored
    assert median_miss(schema) < 20


def test_a_map_that_has_just_restarted_is_not_adopted(schema):
    schema.observe(touch_at(POSTURES[0]), codebook(1, POSTURES[:10] / 10))
    assert median_miss(schema) < 20


def test_each_part_has_its_own_field(schema):
    joints = touch_at(POSTURES[0]).joints
    assert schema.field(joints, "forearm") is None
    schema.observe(touch_at(POSTURES[0], ["forearm"]), None)
    assert schema.field(joints, "forearm").radius > schema.field(joints, "hand").radius


def test_recall_gives_a_posture_whose_field_is_there(schema):
    recalled = schema.recall((100, 150), "hand")
    assert np.linalg.norm(np.array([recalled["a"], recalled["b"]]) * (160, 120) - (100, 150)) < 35
    assert schema.recall((2000, 150), "hand") is None
