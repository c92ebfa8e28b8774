"""What the default learner notices: tools, a bumped camera, a moving gaze, and things near the body."""

import copy
from dataclasses import replace

import cv2
import numpy as np
import pytest

import bodyrep
from bodyrep import Event
from drawn_arm import GAZE, NAMES, DrawnArm

NO_TARGET = np.full(2, -99.0)


@pytest.fixture(scope="module")
def lessons():
    arms = {clutter: DrawnArm(seed=130, clutter=clutter) for clutter in (0, 30)}
    return {clutter: (arm, arm.teach(bodyrep.BodyModel(), 25)) for clutter, arm in arms.items()}


@pytest.fixture
def cluttered(lessons):
    return copy.deepcopy(lessons[30])


def reloaded(model, tmp_path):
    model.save(tmp_path / "model.npz")
    return bodyrep.BodyModel.load(tmp_path / "model.npz")


def test_takes_exchanges_and_drops_tools_and_remembers_each(cluttered, tmp_path):
    arm, model = cluttered
    story = [
        (0.14, 15, Event.TOOL_TAKEN),
        (0.07, 15, Event.TOOL_EXCHANGED),
        (0, 5, Event.TOOL_DROPPED),
        (0.14, 5, Event.TOOL_TAKEN),
    ]
    for arm.tool, touches, event in story:
        assert arm.notice(model, touches) == [event]
        assert arm.error(model) < 1.5
        saved, joints = model, arm.exam().postures[0]
        model = reloaded(model, tmp_path)
        assert vars(model.field(joints)) == vars(saved.field(joints))


def test_the_hand_is_found_again_after_a_tool_that_was_never_made_out(cluttered):
    arm, model = cluttered
    arm.tool = 0.14
    tool = arm.teach(model, 6).schema.learner.views.wardrobe.guises[1]
    tool.end, tool.fit = replace(tool.end, offset=np.inf), lambda _: None
    arm.tool = 0
    assert arm.notice(model, 5) == [Event.TOOL_DROPPED]
    assert arm.error(model) < 1


def test_a_robot_that_began_with_a_tool_finds_its_hand_on_dropping_it():
    arm, model = DrawnArm(seed=131, clutter=30), bodyrep.BodyModel()
    arm.tool = 0.12
    arm.teach(model, 20)
    arm.tool = 0
    assert arm.notice(model, 12) == [Event.TOOL_DROPPED]
    assert arm.error(model) < 1.5 and model.field(arm.joints(arm.angles)).grip is None


def test_the_field_runs_along_the_tool_and_peaks_at_its_tip(cluttered):
    arm, model = cluttered
    arm.tool = 0.14
    field = arm.teach(model, 15).field(arm.joints(arm.angles))
    *_, wrist, fingers, tip = arm.points(arm.angles)
    assert field.grip == pytest.approx(fingers, abs=5)
    assert np.unravel_index(field.density.argmax(), (240, 320))[::-1] == pytest.approx(field.peak, abs=2)
    shaft, forearm = (field.density[round(v), round(u)] / field.density.max() for u, v in ((fingers + tip) / 2, wrist))
    assert shaft > 0.3 and forearm < 0.01


@pytest.mark.parametrize("knock", [(0.03, 0), (-0.04, 0.05), (0.1, -0.12)])
@pytest.mark.parametrize("between_runs", [False, True])
def test_a_bumped_camera_silences_the_old_view_at_once_and_is_relearned(cluttered, tmp_path, knock, between_runs):
    arm, model = cluttered
    model = reloaded(model, tmp_path) if between_runs else model
    arm.knock += knock
    events = []
    for _ in range(5):  # The arm need not move.
        arm.stamp += 0.1
        events += model.observe(arm.stamp, arm.draw(arm.angles, NO_TARGET), arm.joints(arm.angles))
        assert model.field(arm.joints(arm.angles)) is None and model.recall((160, 120)) is None
    assert events + arm.notice(model, 20) == [Event.CAMERA_MOVED]
    assert arm.error(model) < 1.5


def test_a_camera_that_is_put_back_needs_no_relearning(cluttered):
    arm, model = cluttered
    arm.knock += 0.06
    arm.teach(model, 3)
    arm.knock -= 0.06
    assert arm.notice(model, 1) == [Event.CAMERA_MOVED]
    assert arm.error(model) < 1


@pytest.mark.parametrize("knock", [(0.025, 0), (0.03, 0.02), (-0.02, -0.09)])
def test_over_a_blank_table_the_hand_itself_gives_a_bump_away(lessons, knock):
    arm, model = copy.deepcopy(lessons[0])
    arm.knock += knock
    assert len(arm.notice(model, 20)) == 1
    assert arm.error(model) < 1.5


@pytest.mark.parametrize("mishap", ["dark", "lens covered", "new tablecloth", "arm hidden"])
def test_what_leaves_the_body_as_it_was_raises_no_alarm(cluttered, mishap):
    arm, model = cluttered
    events = []
    if mishap == "new tablecloth":
        arm.table = DrawnArm(seed=5, clutter=30).table
    for stamp, rgb, joints, touched in arm.frames(6):
        seen = {"dark": rgb // 40, "lens covered": np.full_like(rgb, 90), "arm hidden": arm.table}.get(mishap, rgb)
        events += model.observe(stamp, seen, joints, touched)
    assert events + arm.notice(model, 4) == []
    assert arm.error(model) < 1


def test_a_camera_that_is_turned_to_a_bare_table_is_relearned(cluttered):
    arm, model = cluttered
    arm.table, arm.knock = DrawnArm().table, np.array([0.08, 0.02])
    assert arm.notice(model, 25) == [Event.CAMERA_MOVED]
    assert arm.error(model) < 1.5


@pytest.mark.parametrize(("clutter", "still_at_first"), [(40, 0), (40, 15), (0, 0)])
def test_a_moving_gaze_is_two_more_joints(tmp_path, clutter, still_at_first):
    arm, model = DrawnArm(seed=132, clutter=clutter), bodyrep.BodyModel()
    arm.gazing = True
    for stamp, rgb, joints, touched in DrawnArm(seed=132, clutter=clutter).frames(still_at_first):
        arm.stamp = stamp
        model.observe(stamp, rgb, joints | dict.fromkeys(GAZE, 0), touched)
    arm.teach(model, 25)
    model = reloaded(model, tmp_path)
    assert arm.notice(model, 15) == []
    assert arm.error(model) < 1.5
    if clutter:
        assert set(model.schema.learner.views.gaze.turning.names) == set(GAZE)
        recalled = model.recall((160, 120))
        assert [recalled[name] for name in GAZE] == pytest.approx(arm.gaze)
        assert arm.points([recalled[name] for name in NAMES])[-1] == pytest.approx((160, 120), abs=6)


@pytest.mark.parametrize("base", [(0.1, 0.85), (0.85, 0.12), (0.5, 0.0)])
def test_an_arm_over_a_blank_table_is_not_taken_for_a_turning_camera(base):
    arm = DrawnArm(seed=133, base=base, lengths=(0.35, 0.3, 0.08))
    assert arm.teach(bodyrep.BodyModel(), 25).schema.learner.views.gaze.turning.names == ()


def response(arm, model, pixel, dark=True):
    for left in (12, 6, 0):
        rgb = arm.draw(arm.angles, NO_TARGET) * (not dark)
        cv2.circle(rgb, np.round(np.subtract(pixel, (left, 0))).astype(int), 4, (255, 30, 20), -1)
        arm.stamp += 0.1
        model.observe(arm.stamp, rgb, arm.joints(arm.angles))
    attention = model.attend()
    assert attention.pixel == pytest.approx(pixel, abs=9)
    return attention.response


def test_the_neuron_answers_near_the_hand_and_near_the_tool_only_once_it_was_used(cluttered):
    arm, model = cluttered
    arm.tool = 0.18

    def responses():
        *_, fingers, tip = arm.points(arm.angles)
        return [response(arm, model, pixel) for pixel in (fingers, tip, (290, 210))]

    for stamp, rgb, joints, _ in arm.frames(8):
        model.observe(stamp, rgb, joints)
    assert responses() == pytest.approx([1, 0, 0], abs=0.15)
    arm.teach(model, 6)
    assert responses() == pytest.approx([1, 1, 0], abs=0.15)


def test_in_the_light_attention_overlooks_the_arm(lessons):
    arm, model = copy.deepcopy(lessons[0])
    for frame in arm.frames(10):
        model.observe(*frame)
        model.attend()
    hand = arm.points(arm.angles)[-1]
    assert response(arm, model, (290, 30), dark=False) < 0.05
    assert response(arm, model, np.add(hand, (12, -8)), dark=False) > 0.4


def test_without_a_field_nothing_is_near_the_body():
    model = bodyrep.BodyModel()
    assert model.attend() is None
    model.observe(*next(DrawnArm().frames(1)))
    assert model.attend() is None
