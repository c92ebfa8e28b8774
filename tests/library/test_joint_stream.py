"""Joint messages as drivers really send them."""

import math

import numpy as np
import pytest

import bodyrep
from bodyrep.posture.stream import JointStream
from drawn_arm import DrawnArm
from recorder import shuffled_parts


def postures(stream, messages):
    return list(filter(None, (stream.read(*message) for message in messages)))


def test_a_fast_stream_is_thinned_and_only_chosen_joints_count():
    messages = [(tick / 1000, {"wheel": tick, "a": 1.0}) for tick in range(1000)]
    given = postures(JointStream(["a"]), messages)
    assert len(given) == 50 and given[-1].joints == {"a": 1}


@pytest.mark.parametrize("rate", [10, 200])
@pytest.mark.parametrize("apart", [0, 0.5])
def test_shuffled_partial_messages_give_the_true_posture_of_their_moment(rate, apart):
    rng, messages = np.random.default_rng(0), []
    for tick in range(100):
        for index, part in enumerate(shuffled_parts(dict(zip("abcd", range(1, 5), strict=True)), rng)):
            stamp = (tick + apart * index) / rate
            messages.append((stamp, {name: speed * stamp for name, speed in part.items()}))
    given = postures(JointStream(list("abcd")), messages)[2:]
    assert len(given) >= 20
    for posture in given:
        assert [posture.joints[name] for name in "abcd"] == pytest.approx(posture.stamp * np.arange(1, 5))


def test_a_gripper_on_another_clock_does_not_break_the_timeline():
    messages = [
        each for tick in range(200) for each in [(tick / 50, {"a": 0.5, "b": tick / 99}), (1e9 + tick, {"jaw": 0.1})]
    ]
    stamps = [posture.stamp for posture in postures(JointStream(), messages)]
    assert len(stamps) > 190 and max(stamps) < 4


def test_a_second_publishers_zeros_are_ignored_and_named():
    stream = JointStream()
    given = postures(stream, [(tick / 40, dict.fromkeys("ab", float(tick % 2))) for tick in range(1, 80)])
    assert {posture.joints["a"] for posture in given} == {1} and "second publisher" in stream.concern
    assert postures(stream, [(2 + tick / 40, {"a": 0.0, "b": 0.0}) for tick in range(60)])[-1].joints["a"] == 0


@pytest.mark.parametrize(
    ("chosen", "joints", "concern"),
    [
        (
            ["a", "elbow"],
            lambda now: {"a": now, "elbow_joint": 0.1},
            "names elbow, but no position has come for that. These have: a, elbow_joint",
        ),
        (["a", "b"], lambda now: {"a": now / 9} | ({"b": 1} if now < 1 else {}), "No position has come for b lately"),
        ([], lambda _: {"a": 1, "b": 2}, "The arm is still"),
        ([], lambda now: {"a": 60 * now, "b": -45 * now}, "degrees"),
    ],
)
def test_it_says_what_is_wrong(chosen, joints, concern):
    postures(stream := JointStream(chosen), [(now, joints(now)) for now in np.arange(0, 12, 0.02)])
    assert concern in stream.concern


def test_a_wrapping_joint_goes_on_by_the_shortest_way_and_no_other_does():
    turns = np.linspace(2, 11, 100)
    messages = [(index, {"spin": math.remainder(turn, math.tau), "rail": turn}) for index, turn in enumerate(turns)]
    given = postures(JointStream(), messages)
    assert [list(each.joints.values()) for each in given] == [pytest.approx([turn, turn]) for turn in turns]


def test_a_model_knows_a_posture_that_is_a_whole_turn_from_those_learned():
    arm = DrawnArm(seed=3)
    model, joints = arm.teach(bodyrep.BodyModel(), 8), arm.exam().postures[0]
    assert model.field(joints | {"elbow": joints["elbow"] - math.tau}).peak == pytest.approx(model.field(joints).peak)
