"""What both learners promise through `BodyModel`."""

import copy
import errno
import json
import math

import numpy as np
import pytest

import bodyrep
from bodyrep.cli import main
from bodyrep.errors import ModelFileError
from drawn_arm import DrawnArm

ARM = DrawnArm(seed=110)
FRAMES, POSTURES = list(ARM.frames(16)), ARM.exam().postures


@pytest.fixture(scope="module", params=["extremity", "hebbian"])
def taught(request):
    model = bodyrep.BodyModel(method=request.param)
    for stamp, rgb, joints, touched in FRAMES[:132]:
        model.observe(stamp, rgb, joints | {"gripper": 0.3}, touched)
    return model


@pytest.fixture
def model(taught):
    return copy.deepcopy(taught)


def answers(model):
    fields = [model.field(joints) for joints in POSTURES]
    assert sum(field is not None for field in fields) > len(fields) / 2
    return [field and (field.peak, field.radius, field.density.tobytes(), model.recall(field.peak)) for field in fields]


def test_a_touch_is_one_onset_to_release(model):
    assert model.touches == 12


def test_a_loaded_model_answers_exactly_and_learns_on(model, tmp_path):
    model.save(tmp_path / "new folder" / "körper")
    loaded = bodyrep.BodyModel.load(tmp_path / "new folder" / "körper")
    assert answers(loaded) == answers(model)
    for frame in FRAMES[132:]:
        loaded.observe(*frame)
    assert loaded.touches == 16 and answers(loaded) != answers(model)


def test_an_empty_model_knows_nothing_and_can_be_stored(tmp_path):
    bodyrep.BodyModel().save(tmp_path / "model.npz")
    assert bodyrep.BodyModel.load(tmp_path / "model.npz").field({"elbow": 1.0}) is None


def test_still_and_extra_joints_are_ignored_and_missing_ones_named(model):
    joints = next(joints for joints in POSTURES if model.field(joints))
    assert model.field(joints | {"gripper": 9, "wheel": 1}).peak == model.field(joints).peak
    with pytest.raises(bodyrep.BodyrepError, match="No position for elbow"):
        model.field(joints | {"elbow": math.nan})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"rgb": np.zeros((480, 640, 3), np.uint8)}, "320x240 frames, not 640x480"),
        ({"rgb": "frame.png"}, "NumPy array"),
        ({"stamp": math.nan}, "stamp"),
        ({"joints": [0.1, 0.2]}, "map names"),
        ({"touched": True}, r"\['hand'\]"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(model, change, cause):
    before = answers(model)
    with pytest.raises(bodyrep.BodyrepError, match=cause):
        model.observe(**dict(zip(("stamp", "rgb", "joints", "touched"), FRAMES[132], strict=True)) | change)
    assert answers(model) == before


@pytest.mark.parametrize(
    ("chosen", "joints", "cause"), [(["sholder", "elbow"], FRAMES[0][2], "names sholder"), ([], {}, "No joint")]
)
def test_a_posture_must_be_whole(chosen, joints, cause):
    with pytest.raises(bodyrep.BodyrepError, match=cause):
        bodyrep.BodyModel(joints=chosen).observe(0.0, FRAMES[0][1], joints)


def test_touched_may_map_parts_to_truth():
    model = bodyrep.BodyModel()
    for stamp, rgb, joints, touched in FRAMES[:33]:
        model.observe(stamp, rgb, joints, {"hand": bool(touched)})
    assert model.touches == 3


def test_a_model_refuses_another_robot(model, tmp_path):
    model.save(tmp_path / "model.npz")
    with pytest.raises(bodyrep.BodyrepError, match="learned with shoulder, elbow, wrist"):
        bodyrep.BodyModel.load(tmp_path / "model.npz").observe(0.0, FRAMES[0][1], {"joint1": 0.0})


def test_learning_goes_on_when_the_stamps_start_again(model):
    for stamp, *rest in FRAMES[132:]:
        model.observe(stamp - 13, *rest)
    assert model.touches == 16


@pytest.mark.parametrize("step", [0.0, 1e-3])
def test_a_short_jump_back_or_a_stuck_clock_loses_no_touch(step):
    model = bodyrep.BodyModel()
    for index, (_, *rest) in enumerate(FRAMES[:44]):
        model.observe(index % 20 * step, *rest)
    assert model.touches == 4


def test_a_full_disk_leaves_the_last_model_whole(model, tmp_path, monkeypatch):
    def fill_up(file, **_):
        file.write(b"PK")
        raise OSError(errno.ENOSPC, "No space left on device")

    model.save(tmp_path / "model.npz")
    monkeypatch.setattr(np, "savez_compressed", fill_up)
    with pytest.raises(ModelFileError, match="No space"):
        model.save(tmp_path / "model.npz")
    assert [path.name for path in tmp_path.iterdir()] == ["model.npz"]
    assert bodyrep.BodyModel.load(tmp_path / "model.npz").touches == 12


def rewrite(path, drop="", **header):
    arrays = dict(np.load(path))
    arrays["header"] = json.dumps(json.loads(str(arrays["header"])) | header)
    np.savez(path, **{name: array for name, array in arrays.items() if name != drop})


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.unlink(), "No such file"),
        (lambda path: path.write_bytes(path.read_bytes()[:2000]), "damaged"),
        (lambda path: np.savez(path, weights=np.ones(3)), "no bodyrep header"),
        (lambda path: np.savez(path, header=np.array([print], object)), "pickle"),
        (lambda path: rewrite(path, version=99), "version 99"),
        (lambda path: rewrite(path, drop="joint_ranges"), "joint_ranges"),
    ],
)
def test_a_bad_file_is_refused_by_name(taught, tmp_path, damage, cause):
    taught.save(path := tmp_path / "bad.npz")
    damage(path)
    with pytest.raises(ModelFileError, match=rf"bad\.npz.*{cause}"):
        bodyrep.BodyModel.load(path)


def test_the_command_describes_a_model(taught, tmp_path, capsys):
    taught.save(tmp_path / "model.npz")
    assert main(["info", str(tmp_path / "model.npz")]) == 0
    assert "shoulder, elbow, wrist\ntouches: hand 12" in capsys.readouterr().out
    assert main(["info", str(tmp_path)]) == 1


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"method": "hebian"}, "extremity, hebbian"),
        ({"epsilom": 1}, "mean 'epsilon'"),
        ({"seed": 1.5}, "whole"),
        ({"gamma": math.nan}, "gamma"),
    ],
)
def test_a_bad_setting_is_named(settings, cause):
    with pytest.raises(bodyrep.BodyrepError, match=cause):
        bodyrep.BodyModel(**settings)


def test_one_passes_for_one_point_zero():
    settings = bodyrep.BodyModel(gamma=2, seed=3.0).settings
    assert (type(settings.gamma), type(settings.seed)) == (float, int)
