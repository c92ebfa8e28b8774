import json

import numpy as np
import pytest

import bodyrep
from bodyrep.cli import main

arms = pytest.importorskip("bodyrep.testbed.arms", reason="the test bed needs the sim extra")
from bodyrep.experiments import franka, trials  # noqa: E402
from bodyrep.testbed.conditions import SCENES  # noqa: E402
from bodyrep.testbed.world import World  # noqa: E402


@pytest.mark.parametrize("arm", arms.TUNED_ON + arms.HELD_OUT)
def test_the_truth_is_where_mujoco_draws_the_touch(arm):
    with World(arm, SCENES["no-target"], "bystander", seed=1) as world:
        frames = [frame for _ in range(6) for frame in world.tap()]
        assert len(frames) <= 6 * 15
        assert 6 <= sum(bool(frame.touched) for frame in frames) <= 6 * 3
        table = np.median([frame.rgb for frame in frames], axis=0)
        for frame in (frame for frame in frames if frame.touched):
            arm_pixels = np.argwhere(np.abs(frame.rgb - table).max(axis=2) > 12)[:, ::-1]
            assert np.linalg.norm(arm_pixels - world.true_pixel(frame.joints), axis=1).min() < 12


@pytest.mark.parametrize(("arm", "scene", "view"), [("ur5", "guided", "close"), ("bodyrep", "mixed", "own")])
def test_the_default_learner_finds_the_fingertips(arm, scene, view):
    scores = trials.run(trials.Trial(arm, scene, view, seed=2, touches=20, long_runs=False)).scores
    assert scores["extremity"][20].error_percent < 3 < scores["hebbian"][20].error_percent / 3
    assert scores["shuffled joints"][20].answered_percent == 0


def test_compare_writes_its_figures_and_summary(tmp_path):
    options = ["--arms", "tuned-on", "--seeds", "1", "--touches", "2", "--no-long-runs", "--out", str(tmp_path)]
    assert main(["experiment", "compare", *options]) == 0
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert {run["scene"] for run in summary["runs"]} == set(SCENES)
    assert summary["medians"]["all"]["extremity"]["2"]["answered_percent"] > 50
    assert {path.name for path in tmp_path.glob("*.png")} == {"learning.png", "errors.png", "scenes.png"}


@pytest.mark.parametrize("name", ["0001/1", "0002/0", "0002/1", "0003/1"])
def test_real_video(root, name):
    if not (folder := root.parent / "shared/data/franka_video").is_dir():
        pytest.skip(f"the Franka recordings are not in {folder}")
    episode = franka.Episode.read(folder, name)
    results = episode.results(episode.teach(bodyrep.BodyModel()))
    assert results["error_percent"] < 3 and results["correlation"] > 0.8
