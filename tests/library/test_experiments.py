import json
from dataclasses import replace

import numpy as np
import pytest

import bodyrep
from bodyrep.cli import main
from bodyrep.experiments.findings import Finding

pytest.importorskip("bodyrep.testbed.arms", reason="the test bed needs the sim extra")
from bodyrep.experiments import franka, trials
from bodyrep.settings import TouchSettings
from bodyrep.testbed.conditions import ARMS, SCENES
from bodyrep.testbed.world import World
from bodyrep.touch.sense import TouchSense
from recorder import wrench_readings


@pytest.mark.parametrize("arm", ARMS["all"])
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
    options = ["--arms", "ur5", "--seeds", "1", "--touches", "2", "--no-long-runs", "--out", str(tmp_path)]
    assert main(["experiment", "compare", *options]) == 0
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert {run["scene"] for run in summary["runs"]} == set(SCENES)
    assert summary["medians"]["all"]["extremity"]["2"]["answered_percent"] > 50
    assert {path.name for path in tmp_path.glob("*.png")} == {"learning.png", "errors.png", "scenes.png"}


def test_seven_cases_writes_every_figure_and_a_verdict_on_every_finding(tmp_path):
    options = ["--seeds", "1", "--other-seeds", "0", "--touches", "150", "--out", str(tmp_path)]
    assert main(["experiment", "seven-cases", *options]) == 0
    findings = json.loads((tmp_path / "summary.json").read_text())["findings"]
    assert {row["finding"][0] for row in findings} == set("1234567")
    assert next(row for row in findings if row["finding"].startswith("4"))["verdict"] == "reproduces"
    figures = {"posture_map", "saliency", "spread", "weights", "light_point", "touch_or_not", "scenes"}
    assert {path.stem for path in tmp_path.glob("*.png")} == figures


@pytest.mark.parametrize(
    ("ratios", "verdict"), [((3, 4), "reproduces"), ((1, 3, 4), "fragile"), ((1, 1, 4), "does not")]
)
def test_a_verdict_follows_the_median_and_the_seeds(ratios, verdict):
    runs = [{1: {"tool": 0.1}, 6: {"tool": 0.1 * ratio}} for ratio in ratios]
    assert Finding("", "tool", 6, 1, True, 2).judge(runs)["verdict"].startswith(verdict)


def test_changes_tells_a_story_of_tools(tmp_path):
    options = ["--arms", "ur5", "--seed", "23", "--seeds", "1", "--story", "swaps", "--out", str(tmp_path)]
    assert main(["experiment", "changes", *options]) == 0
    (run,) = json.loads((tmp_path / "summary.json").read_text())["swaps"]["runs"]
    assert list(run["events"].values()) == [[], ["tool_taken"], ["tool_dropped"], ["tool_taken"], ["tool_exchanged"]]
    assert max(run["figures"][name] for name in ("rake taken", "rake dropped", "recall, tool")) < 3


def test_a_camera_on_a_neck_is_found_and_allowed_for():
    with World("kinova", replace(SCENES["cluttered"], gaze=True), "close", seed=20) as world:
        model = trials.teach(bodyrep.BodyModel(), (frame for _ in range(40) for frame in world.tap()))
        assert world.exam().score(model.field).error_percent < 3
    assert set(model.schema.learner.views.gaze.turning.names) == {"head_pan", "head_tilt"}


@pytest.mark.parametrize("name", ["0001/1", "0002/0", "0002/1", "0003/1"])
def test_real_video(root, name):
    if not (folder := root.parent / "shared/data/franka_video").is_dir():
        pytest.skip(f"the Franka recordings are not in {folder}")
    episode = franka.Episode.read(folder, name)
    results = episode.results(episode.teach(bodyrep.BodyModel()))
    assert results["error_percent"] < 3 and results["correlation"] > 0.8


def test_an_experiment_does_not_replace_the_last_ones_results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [main(["experiment", "compare", "--arms", "none"]) for _ in range(2)] == [0, 0]
    assert len(list(tmp_path.glob("out/compare-*/summary.json"))) == 2


def test_brisk_taps_from_the_very_start_are_not_learned_as_the_arms_own_load():
    with World("panda", SCENES["plain"], "close", 3) as world:
        taps, names = [world.plan_tap() for _ in range(30)], world.effector.chain.names
    angles, touching = np.vstack([tap.postures for tap in taps]), np.concatenate([tap.touching for tap in taps])
    sense, contacts = TouchSense(TouchSettings(source="wrench")), []
    for time, posture, force in wrench_readings(
        np.arange(len(angles)) / 10, angles, touching, np.random.default_rng(3)
    ):
        contacts += sense.on_joints(time, names, posture, []) + sense.on_force(time, force)
    assert 24 <= sum(contact.pressed for contact in contacts) <= 30
