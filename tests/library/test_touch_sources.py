"""Touch without skin."""

import functools

import numpy as np
import pytest

from bodyrep.errors import BodyrepError
from bodyrep.settings import TouchSettings
from bodyrep.simulation.kinematics import Chain
from bodyrep.touch.sense import TouchSense
from loaded_arm import UR_REST, jogged


@functools.cache
def loads(urdf):
    return [jogged(Chain.from_urdf(urdf.read_text(), "tool0"), UR_REST, seed, rate=50) for seed in (150, 151, 152)]


@pytest.mark.parametrize("source", ["wrench", "effort"])
def test_touches_are_found_under_gravity_and_drift_in_any_unit(shared, source):
    found, false_per_minute = np.mean([each.score(source) for each in loads(shared("urdf/ur5e.urdf"))], axis=0)
    assert found >= 0.95 and false_per_minute < 1


def felt(force_at, seconds, joint_at=lambda _: 0.0, sense=None, start=0):
    sense, rng, contacts = sense or TouchSense(TouchSettings(source="wrench")), np.random.default_rng(0), []
    for now in np.arange(start, seconds, 0.01):
        contacts += sense.on_joints(now, ["a"], [joint_at(now)], [])
        contacts += sense.on_force(now, force_at(now) + rng.normal(0, 0.2, 3))
    return [(round(contact.stamp, 1), contact.pressed) for contact in contacts]


def test_a_quarter_turn_under_29_newtons_is_no_touch():
    def turn(now):
        return np.pi / 2 * np.clip((now - 3) / 3, 0, 1)

    assert felt(lambda now: 29 * np.array([np.sin(turn(now)), 0, np.cos(turn(now)) - 1]) + 4 / 300 * now, 9, turn) == []


def test_a_long_touch_is_one_and_the_offset_that_it_leaves_is_none():
    assert felt(lambda now: np.array([0, 0, 20 if 2 <= now < 14 else 3 * (now >= 14)]), 17) == [(2, True), (14, False)]


def test_a_spike_is_no_touch_and_a_load_that_is_carried_off_ends_its_touch():
    assert felt(lambda now: np.array([0, 0, 90 * (2 <= now < 2.02)]), 3) == []
    contacts = felt(lambda now: np.array([0, 0, 10 * (now >= 2)]), 8, lambda now: 0.2 * max(now - 3, 0))
    assert [pressed for _, pressed in contacts] == [True, False]


def test_a_reading_that_is_no_number_is_refused_and_costs_nothing():
    sense = TouchSense(TouchSettings(source="wrench"))
    felt(lambda _: 0, 2, sense=sense)
    with pytest.raises(BodyrepError, match="finite"):
        sense.on_force(2, [np.nan, 0, 0])
    assert felt(lambda now: 9 * (now >= 2.1), 3, sense=sense, start=2) == [(2.1, True)]


def test_a_gripper_is_a_touch_from_three_tenths_closed_and_does_not_chatter():
    sense = TouchSense(TouchSettings(source="gripper", gripper_joint="jaw", gripper_open=0.04, gripper_closed=0))
    assert "jaw" in sense.concern
    openings = [0.04, 0.029, 0.027, 0.029, 0.027, np.nan, 0.035]
    contacts = [each for now, gap in enumerate(openings) for each in sense.on_joints(now, ["a", "jaw"], [1, gap], [])]
    assert [(contact.stamp, contact.pressed) for contact in contacts] == [(2, True), (6, False)] and not sense.concern


def test_a_driver_without_efforts_is_named():
    sense = TouchSense(TouchSettings(source="effort"))
    assert sense.on_joints(0, ["a"], [1], [np.nan]) == sense.on_joints(1, ["a"], [1], []) == []
    assert "no effort" in sense.concern
