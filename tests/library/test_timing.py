"""Cameras that are late, early, or on another clock."""

import functools

import numpy as np
import pytest

import bodyrep
from bodyrep.pipeline import Pipeline
from bodyrep.posture.track import Posture
from bodyrep.settings import ModelSettings
from bodyrep.touch.contact import Contact
from drawn_arm import DrawnArm


@functools.cache
def recording(gazing=False):
    arm = DrawnArm(seed=130, clutter=20)
    arm.gazing = gazing
    return arm, list(arm.frames(20))


def replayed(frames, camera=0.0, touch=0.0, pipeline=None, **settings):
    pipeline = pipeline or Pipeline(ModelSettings(**{"find_delay": True} | settings), touch_wait=0.3)
    for stamp, rgb, joints, touched in frames:
        pipeline.move(Posture(stamp, joints))
        pipeline.pairer.add_contact(Contact.of_switch(stamp + touch, "hand", bool(touched)))
        pipeline.pairer.add_percept(pipeline.perceiver.perceive(stamp + camera, rgb))
        pipeline.advance()
    return pipeline


def error(arm, pipeline):
    return arm.exam().score(functools.partial(pipeline.schema.field, part="hand")).error_percent


@pytest.mark.parametrize(("delay", "gazing"), [(0.97, False), (-0.93, False), (0.13, False), (0, True), (0.55, True)])
def test_the_delay_is_found_before_anything_is_learned_with_a_wrong_one(delay, gazing):
    arm, frames = recording(gazing)
    pipeline = replayed(frames, camera=delay)
    assert pipeline.pairer.delay.known and pipeline.pairer.delay.value == pytest.approx(delay, abs=0.03)
    assert error(arm, pipeline) < (3 if gazing else 1.2)


def test_without_the_search_a_late_camera_misleads_unless_its_delay_is_given():
    arm, frames = recording()
    assert error(arm, replayed(frames, camera=0.4, find_delay=False)) > 3
    assert error(arm, replayed(frames, camera=0.4, find_delay=False, camera_delay=0.4)) < 1.2


def test_a_camera_that_is_plugged_in_again_gets_its_new_delay():
    _, frames = recording()
    pipeline = replayed(frames[:90], camera=0.2)
    assert replayed(frames[115:], camera=0.7, pipeline=pipeline).pairer.delay.value == pytest.approx(0.7, abs=0.03)


def test_no_delay_is_made_up_for_joints_that_are_not_the_arms():
    _, frames = recording()
    others = list(DrawnArm(seed=131).frames(20))
    mixed = [
        (*frame[:2], others[other][2], frame[3])
        for frame, other in zip(frames, np.random.default_rng(0).permutation(len(frames)), strict=True)
    ]
    pipeline = replayed(mixed)
    assert not pipeline.pairer.delay.known and pipeline.pairer.delay.value == 0
    assert pipeline.schema.touches["hand"] >= 19


def test_the_library_finds_the_delay_of_frames_that_come_late():
    (arm, frames), model = recording(), bodyrep.BodyModel(find_delay=True)
    for (stamp, _, joints, touched), (_, rgb, _, _) in zip(frames[3:], frames, strict=False):
        model.observe(stamp, rgb, joints, touched)
    assert arm.error(model) < 1.5


def test_a_camera_and_a_switch_that_are_hours_off_are_timed_by_arrival():
    arm, frames = recording()
    pipeline = replayed(frames, camera=-7200.3, touch=1e6)
    assert error(arm, pipeline) < 1.2 and pipeline.schema.touches["hand"] >= 18
    assert "-7200.3 s from the joints'" in pipeline.pairer.facts()["camera clock"] and not pipeline.pairer.concern


@pytest.mark.parametrize("skew", [-3, 3])
def test_a_switch_on_a_machine_whose_clock_is_seconds_off_is_timed_by_arrival(skew):
    arm, frames = recording()
    pipeline = replayed(frames, touch=skew)
    assert pipeline.schema.touches["hand"] >= 17 and error(arm, pipeline) < 1.2
    assert f"{skew:+.1f} s from the joints'" in pipeline.pairer.facts()["touch clock"]


def test_frames_that_are_seconds_off_and_touches_that_never_end_are_named():
    _, frames = recording()
    assert "Frames are stamped -5.0 s" in replayed(frames[:90], camera=-5).pairer.concern
    assert "has been on" in replayed([(0.4 * index, *frames[0][1:3], ["hand"]) for index in range(90)]).pairer.concern
