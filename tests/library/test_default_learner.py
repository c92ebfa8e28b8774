import copy
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import bodyrep
from bodyrep.schema.extremity import guise
from drawn_arm import NAMES, DrawnArm

ARMS = {
    "entering from the edge": {},
    "base in the frame, in clutter": {"base": (0.12, 0.62), "lengths": (0.36, 0.32, 0.1), "bend": -1, "clutter": 14},
    "hanging, at 640 pixels": {"base": (0.85, 0.12), "lengths": (0.4, 0.36, 0.08), "width": 640},
}


@pytest.fixture(scope="module")
def taught():
    arm = DrawnArm(seed=101)
    return arm, arm.teach(bodyrep.BodyModel(), 30)


@pytest.fixture
def arm_and_model(taught):
    return copy.deepcopy(taught)


@pytest.mark.parametrize("name", ARMS)
def test_finds_the_fingertips_in_twenty_touches_where_the_published_model_does_not(name):
    scores = {}
    for method in ("extremity", "hebbian"):
        arm = DrawnArm(seed=102, **ARMS[name])
        scores[method] = arm.exam().score(arm.teach(bodyrep.BodyModel(method), 20).field)
    assert scores["extremity"].error_percent < 1.5
    assert scores["extremity"].within_radius_percent >= 80
    assert scores["hebbian"].error_percent > 5 * scores["extremity"].error_percent


def test_answers_after_two_touches():
    arm = DrawnArm(seed=103)
    model = arm.teach(bodyrep.BodyModel(), 2)
    field = model.field(dict(zip(NAMES, arm.angles, strict=True)))
    assert np.linalg.norm(arm.points(arm.angles)[-1] - field.peak) < field.radius


def test_knows_nothing_without_touch():
    arm, model = DrawnArm(seed=104), bodyrep.BodyModel()
    for stamp, rgb, joints, _ in arm.frames(6):
        model.observe(stamp, rgb, joints)
    assert model.field(joints) is None and model.recall((160, 120)) is None


def test_knows_nothing_from_shuffled_joints():
    arm, model = DrawnArm(seed=105, clutter=10), bodyrep.BodyModel()
    frames = list(arm.frames(15))
    for (stamp, rgb, _, touched), other in zip(frames, np.random.default_rng(0).permutation(len(frames)), strict=True):
        model.observe(stamp, rgb, frames[other][2], touched)
    assert arm.exam().score(model.field).answered_percent == 0


def test_knows_nothing_of_an_arm_that_is_out_of_view():
    arm, model = DrawnArm(seed=106, clutter=10), bodyrep.BodyModel()
    for stamp, _, joints, touched in arm.frames(10):
        model.observe(stamp, arm.table, joints, touched)
    assert arm.exam().score(model.field).answered_percent == 0


def test_does_not_take_the_hand_for_another_part(arm_and_model):
    arm, model = arm_and_model
    for stamp, rgb, joints, touched in arm.frames(3):
        model.observe(stamp, rgb, joints, ["forearm"] * len(touched))
    assert model.field(joints) is not None
    assert model.field(joints, "forearm") is None


def test_the_radius_grows_away_from_known_postures(taught):
    arm, model = taught
    joints = arm.exam().postures[0]
    fields = [model.field(joints | {"wrist": angle}) for angle in (0, 1.0, 1.5, 9)]
    assert fields[0].radius < fields[1].radius < fields[2].radius
    assert fields[3] is None


def test_the_density_covers_the_image_and_peaks_at_the_peak(taught):
    arm, model = taught
    field = model.field(arm.exam().postures[0])
    assert field.density.shape == (240, 320) and field.density.sum() == pytest.approx(1)
    assert np.unravel_index(field.density.argmax(), (240, 320))[::-1] == pytest.approx(field.peak, abs=0.51)
    rows, columns = np.indices((240, 320))
    inside = np.hypot(columns - field.peak[0], rows - field.peak[1]) <= field.radius
    assert field.density[inside].sum() == pytest.approx(0.9, abs=0.02)


def test_recall_puts_the_hand_on_the_pixel(taught):
    arm, model = taught
    for pixel in [(140, 110), (190, 130), (160, 95)]:
        recalled = model.recall(pixel)
        assert np.linalg.norm(arm.points([recalled[name] for name in NAMES])[-1] - pixel) < 6
    assert model.recall((310, 10)) is None


def test_the_store_is_bounded_and_spread_over_postures(monkeypatch):
    monkeypatch.setattr(guise, "CAPACITY", 120)
    spans = {}
    for ignore in ((), ("posture_map",)):
        arm = DrawnArm(seed=107)
        model = arm.teach(bodyrep.BodyModel(ignore=ignore), 12)
        arm.touching_posture = lambda rng, here=arm.angles: here + rng.uniform(-0.2, 0.2, 3)
        rows = arm.teach(model, 60).schema.learner.stored_rows()
        assert len(rows) == 120
        spans[ignore] = np.ptp(rows[:, 1])
    assert spans[()] > 2 * spans[("posture_map",)]


def test_with_a_worker_no_frame_waits_for_a_fit_and_a_save_keeps_it(arm_and_model, tmp_path):
    (arm, model), gate = arm_and_model, threading.Event()
    arm.teach(model, 15)
    joints, frames = arm.exam().postures[0], arm.frames(30)
    with ThreadPoolExecutor(1) as worker:
        worker.submit(gate.wait, 60)
        model.schema.learner.worker, before = worker, model.field(joints).peak
        present = model.schema.learner.views.wardrobe.guises[-1]
        stored = len(present.sightings)
        while len(present.sightings) == stored:
            model.observe(*next(frames))
        model.schema.learner.collect_fits()
        meanwhile = model.field(joints).peak
        gate.set()
        model.save(tmp_path / "model.npz")
    after = bodyrep.BodyModel.load(tmp_path / "model.npz").field(joints).peak
    assert meanwhile == before != after and after == pytest.approx(before, abs=3)
