import numpy as np
import pytest

from bodyrep import BodyrepError
from bodyrep.simulation.descriptions import read_scene
from bodyrep.simulation.probing import STEP, TRAVEL, Trajectory, tap
from bodyrep.simulation.routine import Routine

SCENE = read_scene()


@pytest.mark.parametrize("tool", [False, True])
def test_every_target_is_within_reach_and_in_view(tool):
    effector = SCENE.effector(tool)
    tips = np.array(
        [effector.chain.tip(angles) for angles in effector.touching_postures(100, np.random.default_rng(0))]
    )
    assert len(tips) == 100
    assert (np.abs(SCENE.camera.project(tips, (320, 240)) / (320, 240) - 0.5) < 0.45).all()


@pytest.mark.parametrize("first_report", [None, True])
@pytest.mark.parametrize("tool", [False, True])
def test_the_arm_grips_only_at_the_rack_and_never_sweeps_through_the_table(tool, first_report):
    routine, rng, effector = Routine(SCENE, 0), np.random.default_rng(0), SCENE.effector(tool)
    routine.wants_tool, routine.holds_tool, routine.target = tool, first_report, effector.random_target(rng)
    angles, path, holding, taps = np.zeros(5), [], True, 0
    for step in range(1500):
        command = routine.step(step * STEP, angles)
        if isinstance(command, Trajectory):
            path = list(command.positions)
        elif command is not None:
            assert not angles.any()
            if command != holding:
                routine.holds_tool = holding = command
        angles = path.pop(0) if path else angles
        tip = SCENE.effector(holding).chain.tip(angles)
        assert tip[2] > SCENE.table_height + 0.01
        if np.linalg.norm(tip - routine.target) < 0.004:
            routine.target, taps = effector.random_target(rng), taps + 1
    assert holding == tool and taps > 20


@pytest.mark.parametrize("tool", [False, True])
def test_on_its_way_to_a_target_the_arm_stays_above_it(tool):
    effector, rng, angles = SCENE.effector(tool), np.random.default_rng(1), SCENE.above_table
    for _ in range(150):
        path = tap(effector, angles, effector.random_target(rng), rng)
        travel = path.positions[: round(TRAVEL / STEP) : 2]
        assert min(effector.chain.frames(angles)[-2:, 2, 3].min() for angles in travel) > effector.region[0, 2] + 0.015
        angles = path.positions[-1]


def test_it_refuses_to_reach_into_the_table_or_past_a_limit():
    routine, chain = Routine(SCENE, 0), SCENE.hand.chain
    below = chain.reach(np.array([0.28, 0, SCENE.table_height - 0.01]), SCENE.hand.rest)
    for angles in (below, np.array([1.0, 0, 0, 0, 0])):
        with pytest.raises(BodyrepError, match="beyond a joint's limit, or in the table"):
            routine.reach(dict(zip(chain.names, angles, strict=True)))
