"""Files of each released format. Each body model was taught by `DrawnArm(seed=1)` for 12 touches."""

import json
from pathlib import Path

import pytest

import bodyrep
from bodyrep.naming.namer import Namer
from bodyrep.settings import NamingSettings
from drawn_arm import DrawnArm

STORED = Path(__file__).parents[1] / "stored"


@pytest.mark.parametrize("method", ["extremity", "hebbian"])
def test_version_1_answers_as_it_did_also_after_saving_again(tmp_path, method):
    model = bodyrep.BodyModel.load(STORED / f"version1_{method}.npz")
    model.save(tmp_path / "again.npz")
    for each in (model, bodyrep.BodyModel.load(tmp_path / "again.npz")):
        assert each.touches == 12
        for answer in json.loads((STORED / "version1_answers.json").read_text())[method]:
            field = each.field(answer["joints"])
            assert [*field.peak, field.radius] == pytest.approx([*answer["peak"], answer["radius"]], abs=1e-3)


def test_version_1_keeps_its_sightings_and_goes_on_learning():
    arm, model = DrawnArm(seed=2), bodyrep.BodyModel.load(STORED / "version1_extremity.npz")
    (guise,) = model.schema.learner.views.wardrobe.guises
    stored, fit = len(guise.sightings), guise.end
    assert arm.notice(model, 3) == []
    assert guise.end is not fit and len(guise.sightings) > stored > 80
    assert arm.error(model) < 1.5


def test_version_2_answers_as_it_did():
    model = bodyrep.BodyModel.load(STORED / "version2_extremity.npz")
    for answer in json.loads((STORED / "version2_answers.json").read_text()):
        field = model.field(answer["joints"])
        assert [*field.peak, field.radius] == pytest.approx([*answer["peak"], answer["radius"]], abs=1e-3)


def test_version_1_of_the_names_opens_whole():
    namer = Namer.load(STORED / "version1_names.npz", NamingSettings())
    assert (len(namer.worded), len(namer.wordless)) == (8, 1)
    assert [namer.name("arm", [0, 1])[0], namer.name("chest", [2, 3])[0]] == ["wrist", "torso"]
