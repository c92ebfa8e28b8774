"""`bodyrep check`, `learn` and `report`."""

import json
import shutil

import numpy as np
import pytest

import bodyrep
from bodyrep.cli import main
from bodyrep.experiments.franka import Episode
from drawn_arm import DrawnArm
from recorder import Recorder, record, record_badly, record_franka

ARM = DrawnArm(seed=140, clutter=20)
FRAMES = list(ARM.frames(20))
FEW = FRAMES[:66]


@pytest.fixture
def run(capsys, tmp_path):
    """The status, and all that was printed."""

    def command(name, *arguments):
        status = main([name, *map(str, arguments), *["--out", str(tmp_path / "out")] * (name == "learn")])
        return status, "".join(capsys.readouterr())

    return command


@pytest.fixture
def learn(run, tmp_path):
    def learned(*arguments):
        status, output = run("learn", *arguments)
        assert status == 0, output
        return bodyrep.BodyModel.load(tmp_path / "out/model.npz"), json.loads(
            (tmp_path / "out/summary.json").read_text()
        )

    return learned


@pytest.mark.parametrize("storage", ["mcap", "db3", "bag"])
def test_a_bag_teaches_what_the_library_learns(learn, tmp_path, storage):
    model, summary = learn(record(tmp_path / f"a bag{'.bag' * (storage == 'bag')}", FEW, storage))
    direct = bodyrep.BodyModel()
    for frame in FEW:
        direct.observe(*frame)
    assert (summary["touches"], summary["frames"], summary["touch"]) == (6, 66, "/button")
    assert model.field(FEW[9][2]).peak == pytest.approx(direct.field(FEW[9][2]).peak, abs=0.1)


def test_a_bag_with_drivers_faults_is_within_half_a_point_of_a_clean_one(learn, run, tmp_path):
    clean = ARM.error(learn(record(tmp_path / "clean", FRAMES))[0])
    model, summary = learn(record_badly(tmp_path / "faulty", FRAMES))
    assert ARM.error(model) < min(clean + 0.5, 2.5)
    assert summary["camera_delay"] == pytest.approx(0.4, abs=0.03) and summary["touches"] >= 17
    assert bodyrep.BodyModel.load(tmp_path / "out/model.previous1.npz").touches == 20
    assert (tmp_path / "out/report.html").read_text().count("src=") == 4
    assert run("report", tmp_path / "out/model.npz")[0] == 0
    assert (tmp_path / "out/model.html").read_text().count("src=") == 3


def test_real_video_is_learned_with_a_gripper_for_touch(learn, shared, tmp_path):
    lesson, test = (Episode.read(shared("franka_video"), name) for name in ("0007/1", "0006/1"))
    model, summary = learn(record_franka(tmp_path / "franka", lesson, (320, 192), 15, encoding="jpeg"))
    assert summary["touch"].startswith("gripper closing") and "gripper" not in summary["joints"]
    assert test.exam().score(model.field).error_percent < 3


def test_someone_elses_bag_is_read_and_refused_for_its_lack_of_a_camera(run, shared, tmp_path):
    status, output = run("check", shared("abitobot_bag"))
    assert status == 0 and "1866 JointState" in output and "with effort" in output and "It has no camera." in output
    status, output = run("learn", shared("abitobot_bag"))
    assert status == 1 and "It has no camera." in output and not (tmp_path / "out").exists()


def test_choices_are_listed_and_then_taken(run, learn, tmp_path):
    with Recorder(tmp_path / "lab") as bag:
        for time, rgb, joints, touched in FEW:
            bag.joints(time, joints | {"wheel_left": time, "finger": 0.04 * (not touched)})
            bag.joints(time, {"pan": 0.0}, "/head/joint_states")
            bag.switch(time, touched)
            bag.switch(time, False, "/emergency_stop")
            bag.switch(time, time > 1, "/program_running")
            bag.wrench(time, (0.0, 0.0, 1.0))
            bag.image(time, rgb, "/front")
            bag.image(time, rgb, "/front/compressed", "jpeg")
            bag.image(time, rgb[::2, ::2].copy(), "/side")
            bag.image(time, rgb[..., :2].copy(), "/depth", "16UC1")
    status, output = run("learn", tmp_path / "lab")
    assert status == 1
    for line in (
        "--camera: /front, /side\n",
        "--joint-states: /joint_states, /head/joint_states\n",
        "--touch: /button, /wrench\n",
    ):
        assert line in output
    assert "looks like depth" in run("learn", tmp_path / "lab", "--camera", "/depth")[1]
    _, summary = learn(tmp_path / "lab", "--camera", "side", "--joint-states", "/joint_states", "--touch", "finger")
    assert summary["touches"] == 6 and summary["joints"] == ["shoulder", "elbow", "wrist"]


def test_zero_stamps_a_joint_clock_of_its_own_and_bad_frames_are_survived(learn, tmp_path):
    with Recorder(tmp_path / "odd") as bag:
        for index, (time, rgb, joints, touched) in enumerate(FRAMES):
            bag.joints(time, joints, stamp=100 + time)
            if touched:  # As Gazebo's, this switch never says "off".
                bag.switch(time, True)
            bag.image(
                time,
                rgb[:100] if index == 50 else rgb,
                encoding="mono8" if index == 0 else "rgb8",
                stamp=0 if index else None,
            )
            bag.image(time, rgb, encoding="smell") if index == 70 else None
    model, summary = learn(tmp_path / "odd")
    assert ARM.error(model) < 1.5 and summary["touches"] >= 19


@pytest.mark.parametrize("storage", ["mcap", "db3", "bag"])
def test_a_cut_off_bag_gives_what_it_holds_or_a_clear_error(run, tmp_path, storage):
    path = record(tmp_path / f"cut{'.bag' * (storage == 'bag')}", FEW[:30], storage)
    file = next(path.glob(f"*.{storage}"), path)
    whole = file.read_bytes()
    for length in (0, 10, len(whole) // 2, len(whole) - 5):
        file.write_bytes(whole[:length])
        status, output = run("learn", path)
        assert (status == 0 and "touches: hand" in output) or (status == 1 and f"Cannot read {file}" in output), output


def test_a_killed_recorders_whole_files_are_learned_from(learn, tmp_path):
    folder = record(tmp_path / "split", FEW)
    (folder / "metadata.yaml").unlink()
    shutil.copy(folder / "split.mcap", folder / "split_1.mcap")
    with (folder / "split_1.mcap").open("r+b") as file:
        file.truncate(5000)
    _, summary = learn(folder)
    assert summary["touches"] == 6 and "split_1.mcap" in summary["notes"][0]


def test_what_cannot_be_learned_from_says_why(run, learn, tmp_path):
    untouched = record(tmp_path / "untouched", [(*frame[:3], []) for frame in FEW[:10]])
    assert "It has no source of touch" in run("check", untouched)[1]
    degrees = [(*frame[:2], {name: 57.3 * angle + 20 for name, angle in frame[2].items()}, frame[3]) for frame in FEW]
    assert "look like degrees" in run("learn", record(tmp_path / "degrees", degrees))[1]
    assert "There is no" in run("learn", tmp_path / "absent")[1]
    assert "--layout is not for a bag" in run("learn", untouched, "--layout", "paper")[1]
    order = np.random.default_rng(0).permutation(len(FEW))
    mixed = [(*frame[:2], FEW[other][2], frame[3]) for frame, other in zip(FEW, order, strict=True)]
    _, summary = learn(record(tmp_path / "mixed", mixed))
    assert summary["radius_percent"] is None and "does not know yet" in summary["notes"][0]
