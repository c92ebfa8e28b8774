"""Each patch of skin learns its own place in the image."""

import numpy as np
import pytest

import bodyrep
from bodyrep.posture.joints import JointSpace
from bodyrep.schema.extremity.seeing.gaze import Gaze
from bodyrep.schema.extremity.skin.limbs import Limbs
from bodyrep.schema.extremity.skin.patch_map import PatchMap
from bodyrep.schema.extremity.skin.pokes import CANDIDATES, Poke
from bodyrep.simulation.descriptions import read_scene
from bodyrep.simulation.lesson import SIZE, posture_for_a_lesson
from drawn_arm import LIMBS, DrawnArm


def poked(colour=(220, 160, 130), poses=30, seed=310, **options):
    arm, model = DrawnArm(seed=seed, clutter=20), bodyrep.BodyModel()
    for frame in arm.pokes(poses, colour, **options):
        model.observe(*frame)
    return arm, model


@pytest.mark.parametrize("colour", [(220, 120, 110), (20, 20, 20)])
def test_the_field_lies_on_the_touched_limb_whatever_the_finger_looks_like(colour):
    arm, model = poked(colour)
    assert min(arm.on_limb(model, part) for part in LIMBS) >= 0.8
    assert model.field(arm.exam().postures[0], "back") is None


def test_after_a_few_touches_the_radius_still_holds_the_patch():
    scene, rng, held = read_scene(), np.random.default_rng(310), []
    names, spot = scene.hand.chain.names, scene.skin[5]

    def posture():
        angles = posture_for_a_lesson(scene, False, rng.random() < 0.5, rng)
        return dict(zip(names, angles, strict=True)), scene.camera.project(scene.on_skin(spot, angles)[0], SIZE)

    for _ in range(12):
        space = JointSpace()
        patch, no_outlines = PatchMap(space), Limbs(Gaze(space))
        for joints, pixel in (posture() for _ in range(7)):
            candidates = np.zeros((CANDIDATES, 3))
            candidates[0] = *(pixel / SIZE[0] + rng.normal(0, 0.02, 2)), 1
            patch.add(Poke("forearm", space.record(joints), candidates), no_outlines)
        fields = [(patch.field(joints, SIZE), pixel) for joints, pixel in (posture() for _ in range(20))]
        held += [np.linalg.norm(pixel - field.peak) < field.radius for field, pixel in fields if field]
    assert len(held) > 50 and np.mean(held) > 0.9


def test_the_fields_are_stored_and_are_withheld_when_the_camera_moves(tmp_path):
    arm, model = poked(poses=12)
    model.save(tmp_path / "model.npz")
    loaded, joints = bodyrep.BodyModel.load(tmp_path / "model.npz"), arm.exam().postures[0]
    assert loaded.field(joints, "forearm").peak == model.field(joints, "forearm").peak
    arm.knock += 0.06
    for frame in arm.pokes(2, (220, 160, 130)):
        loaded.observe(*frame)
    assert loaded.field(joints, "forearm") is None


def test_a_finger_that_only_happens_to_move_gives_no_field():
    arm, model = poked(astray=True)
    assert not any(model.field(joints, part) for joints in arm.exam().postures for part in LIMBS)


def test_touches_on_a_moving_arm_give_no_field_and_a_reason():
    arm, model = poked(poses=8, still=False)
    assert arm.on_limb(model, "forearm") == 0 and "Hold it still" in model.schema.learner.concern()
