"""What each of the paper's cases starts."""

import pytest

from bodyrep import BodyrepError
from bodyrep.report import figures
from bodyrep.settings import VisionSettings
from bodyrep.simulation.cases import CASES
from bodyrep.vision.percept import Perceiver
from bodyrep_nodes.settings import SimulationSettings
from bodyrep_nodes.simulation import plan
from drawn_arm import DrawnArm


@pytest.mark.parametrize("case", CASES)
def test_a_case_sets_up_the_nodes_and_the_world(tmp_path, case):
    settings = SimulationSettings(case=case)
    nodes = {node.name: node.parameters for node in plan.graph(settings, tmp_path / "model.npz")}
    assert nodes["hebbian_integration"]["method"] == "hebbian"
    assert nodes["hebbian_integration"]["ignore"] == (["touch"] if case == 7 else [])
    assert nodes["table_scene"]["tool"] == (case in (6, 7))
    assert ("flow" in nodes["saliency"]["channels"], "colour" in nodes["saliency"]["channels"]) == (
        case != 4,
        case != 3,
    )
    world = plan.write_world(settings, tmp_path).read_text()
    assert world.count("0.06 0.06 0.06 1</diffuse>") == {2: 0, 5: 3}.get(case, 1)


def test_the_report_draws_case_3s_two_channels():
    perceiver, rgb = Perceiver(VisionSettings(channels=CASES[3].channels)), DrawnArm(clutter=5).table
    figure = figures.saliency_channels(rgb, perceiver.perceive(0.0, rgb), perceiver.saliency.conspicuity)
    assert sum(len(axes.images) for axes in figure.axes) == 5


def test_a_case_for_the_bare_hand_refuses_the_tool():
    with pytest.raises(BodyrepError, match="Case 2 uses the bare hand"):
        SimulationSettings(case=2, tool=True)
