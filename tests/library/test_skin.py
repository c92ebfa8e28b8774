import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import loadmat

from bodyrep import BodyrepError
from bodyrep.experiments.word_trials import own_homunculus, paper_skin
from bodyrep.settings import TouchSettings
from bodyrep.touch.homunculus import ROWS, SHEET, load_homunculus
from bodyrep.touch.layout_files import read_layout, read_taxels
from bodyrep.touch.taxel_switches import TaxelSwitches

TABLE = "patch,taxel,x,y,z,part\narm,0,0.01,0,0,wrist\narm,2,0.5,0,0,elbow\n"


def test_the_papers_layout_has_the_published_taxel_numbers(shared):
    published = loadmat(shared("icub_skin/RHalfTaxPosCutV2.mat"))["RHalfNumbTax"].ravel().astype(int)
    layout = read_layout("paper")
    assert np.bincount(layout.patches).tolist() == [104, 230, 380, 440] and layout.modules.max() == 114
    assert [np.ptp((published - layout.numbers)[layout.patches == patch]) for patch in range(4)] == [0] * 4


@pytest.mark.parametrize(
    ("file", "count", "as_in_the_paper"),
    [
        ("right_hand_V2_1", 104, "right_hand"),
        ("right_forearm_mesh", 230, "right_forearm"),
        ("right_arm_mesh", 380, "right_upper_arm"),
        ("torso", 440, "torso"),
        ("right_forearm_V2", 240, ""),
        ("right_arm", 350, ""),
    ],
)
def test_position_files_are_read_as_shipped(shared, file, count, as_in_the_paper):
    taxels = read_taxels(f"mine={shared('icub_taxel_positions') / file}.txt")
    assert len(taxels) == count and {taxel.patch for taxel in taxels} == {"mine"}
    paper = {taxel.number for taxel in read_taxels("paper") if taxel.patch == as_in_the_paper}
    assert not paper or paper == {taxel.number for taxel in taxels}


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE + "Total,2,0.51,0,0,\n",
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace(",", ";").replace(".", ","),
        "My skin\n\n" + TABLE.replace(",", "\t").replace("taxel", " Taxel ") + "\t\t\n",
    ],
)
def test_a_table_is_read_however_it_was_saved(tmp_path, text):
    (tmp_path / "skin.csv").write_bytes(text.encode())
    found = [(each.patch, each.number, each.position, each.part) for each in read_taxels(tmp_path / "skin.csv")]
    assert found == [("arm", 0, (0.01, 0, 0), "wrist"), ("arm", 2, (0.5, 0, 0), "elbow")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TABLE.replace("0.5", "500"), "line 3 .* in metres"),
        (TABLE.replace(",2,", ",two,"), "line 3 has the taxel 'two'"),
        (TABLE.replace(",2,", ",0,"), "listed twice"),
        (TABLE.replace("part", "prat"), "'prat' is unknown"),
        ("taxel\n0-2000000000\n", "more than 20000"),
        ("taxel2Repr (1 1)\n[calibration]\n0.1 0 0 0 0 1\n", "ends after 1 rows"),
        ("notes", "neither"),
    ],
)
def test_a_bad_layout_is_named(tmp_path, text, cause):
    (tmp_path / "skin.csv").write_text(text)
    with pytest.raises(BodyrepError, match=cause):
        read_layout(tmp_path / "skin.csv")


@given(
    st.lists(st.sampled_from([*'\n,; "-.019()', "taxel", "patch", "x", "[calibration]", "taxel2Repr", "name", "nan"]))
)
def test_no_layout_file_crashes(tmp_path_factory, pieces):
    (path := tmp_path_factory.getbasetemp() / "any.csv").write_text("".join(pieces))
    with contextlib.suppress(BodyrepError):
        assert len(read_layout(path))


def test_the_papers_touches_are_whole_modules_at_its_frequencies():
    skin = paper_skin(seed=1, noise=0.45)
    touches = skin.touch(20_000)
    assert len(np.unique(touches.taxels @ np.arange(1154) ** 2)) == 115
    shares = [np.mean(touches.parts == part) for part in ("thumb", "palm", "forearm", "torso")]
    assert shares == pytest.approx([0.025, 0.125, 0.25, 0.25], abs=0.01)
    assert np.mean(skin.words(touches.parts) != touches.parts) == pytest.approx(0.4, abs=0.015)


def test_realistic_touches_cross_modules_and_never_press_dead_taxels():
    skin = paper_skin(seed=1, realistic=True)
    touches = skin.touch(20_000)
    assert np.mean(touches.taxels.sum(axis=0) == 0) == pytest.approx(0.1, abs=0.03)
    assert np.mean(((touches.taxels @ np.eye(115)[skin.layout.modules]) > 1).sum(axis=1) > 1) > 0.3
    assert np.ptp([np.mean(touches.parts == part) for part in ("forearm", "upper arm", "torso")]) > 0.05


def test_masks_give_each_part_its_band_and_without_them_the_map_is_still_ordered():
    parts = paper_skin().parts
    masked, free = own_homunculus(True, 0), own_homunculus(False, 0)
    assert set(parts[masked[:ROWS].any(axis=0)]) == {"thumb"} and np.linalg.norm(masked, axis=1) == pytest.approx(
        1, 1e-4
    )
    apart, alike = np.linalg.norm(SHEET[:, None] - SHEET, axis=2), free @ free.T
    assert alike[np.isclose(apart, 1)].mean() > 0.7 > 0.1 > alike[apart > 8].mean()


def test_a_published_homunculus_loads_and_another_file_does_not(shared):
    assert load_homunculus(shared("icub_skin/150715p4o01.mat")).shape == (168, 1154)
    for name in ("RHalfTaxPosCutV2.mat", "LICENSE"):
        with pytest.raises(BodyrepError, match="is no homunculus"):
            load_homunculus(shared("icub_skin") / name)


def test_taxels_that_report_by_themselves_make_contacts():
    skin = TaxelSwitches(TouchSettings())
    onsets = [skin.read(*report) for report in ((1.0, "arm 2"), (1.01, "arm 2"), (1.02, "arm 0"))]
    assert [each and each.taxels for each in onsets] == [(2,), None, (0, 2)]
    (release,) = [*skin.wait(2.0), *skin.wait(2.1)]
    assert (release.stamp, release.patch, release.taxels) == (1.02, "arm", ())
    with pytest.raises(BodyrepError, match="such as 'forearm 2'"):
        skin.read(3.0, "arm")
