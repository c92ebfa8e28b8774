import contextlib
import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bodyrep import BodyrepError
from bodyrep.cli import main
from bodyrep.icub import dumper
from bodyrep.icub.body import SKIN_PARTS
from bodyrep.icub.bottles import parse_bottle, recognised_text, speakable
from bodyrep.icub.config import IcubConfig
from bodyrep.icub.skin_events import SkinEvents, events_text
from bodyrep.icub.skin_vectors import CompensatedSkin, RawSkin
from bodyrep.touch.contact import Contact
from bodyrep.touch.layout import SkinLayout

ENTRY = "((17 4 4 5) (0.1 0.0 0.0) (0.0 0.0 0.0) (0.0 0.0 0.0) (0.1 0.0 0.0) (1.0 0.0 0.0) (0 1 3) 19.6)"


def test_every_contact_of_the_real_log_is_read(shared):
    log = shared("icub_skin_events/data.log")
    plain = re.findall(r"\(\(\d+ \d+ \d+ (\d)\)(?: \([^)]*\)){5} \(([^)]*)\)", log.read_text())
    ours = [
        (str(SKIN_PARTS[each.patch].number), " ".join(map(str, each.taxels)))
        for each in dumper.read_logs([log])
        if each.pressed
    ]
    assert ours == plain and len(ours) == 2762


def test_events_begin_and_end_touches_and_read_back_as_written():
    events = SkinEvents(masked={"right_forearm": {1}})
    (contact,) = events.read(1.0, parse_bottle(ENTRY))
    assert contact == Contact(1.0, "right_forearm", (0, 3), (19.6, 19.6))
    assert events.read(1.0, parse_bottle(events_text([(17, contact)], SkinLayout()))) == [contact]
    assert events.read(2.0, []) == [Contact(2.0, "right_forearm")] and not events.read(3.0, [])


@given(st.lists(st.sampled_from([*'() "\\', "4 ", "-1.5 ", "1e999 ", "x", "(17 4 4 5) ", "(1 2) " * 5, ENTRY])))
def test_no_bottle_crashes(pieces):
    for read in (recognised_text, lambda items: SkinEvents().read(0.0, items)):
        with contextlib.suppress(BodyrepError):
            assert isinstance(read(parse_bottle("".join(pieces))), dict | list)


@pytest.mark.parametrize(
    ("bottle", "meaning"),
    [
        ('"this is your \\"arm\\"" 0.75', {'this is your "arm"': 0.75}),
        ("this is your arm", {"this is your arm": 1}),
        ('"arm" -1', {"arm": 1}),
        ("arm ((rule arm))", {"arm": 1}),
        ("", {}),
    ],
)
def test_text_comes_with_or_without_a_score(bottle, meaning):
    assert recognised_text(parse_bottle(bottle)) == meaning


def test_nothing_that_a_shell_reads_is_spoken():
    assert speakable("My \"; $(a) `b` \\ |&<>\n is here, I don't know.") == "My a b is here, I don't know."


def test_raw_skin_ignores_drift_noise_thermal_pads_and_unused_slots():
    skin, rng, touched = RawSkin("right_forearm", 7), np.random.default_rng(0), []
    for sample in range(3000):
        values = np.round(240 - sample / 200 + rng.uniform(-2, 2, 384))
        values[[6, 10]], values[200:] = 255 - sample // 20, 0
        values[[3, 4]] -= 30 * (2000 <= sample < 2200)
        values[20] -= 40 * (sample < 60)  # pressed during calibration
        values[31] -= 30 * (sample == 400)
        touched += [(sample, contact.taxels) for contact in skin.read(0.0, values)]
    assert touched == [(400, (31,)), (401, ()), *((sample, (3, 4)) for sample in range(2000, 2200)), (2200, ())]


def test_compensated_skin_uses_all_of_a_fingertip_but_not_the_palms_thermal_pads():
    values = np.full(192, 3.0)
    values[[6, 107, 108, 109]] = 100
    assert CompensatedSkin("left_hand", 7, masked={109}).read(0.0, values)[0].taxels == (6, 108)


def test_the_shipped_file_names_the_usual_ports(root, tmp_path):
    (tmp_path / "empty.yaml").touch()
    shipped, empty = IcubConfig.read(root / "config/icub.yaml"), IcubConfig.read(tmp_path / "empty.yaml")
    assert (shipped.ports, shipped.skin) == (empty.ports, empty.skin)
    assert set(shipped.ports.values()) == {
        *("/skinManager/skin_events:o", "/speechRecognizer/recog/continuous:o", "/iSpeak", "/icub/cam/left"),
        *("/icub/head/state:o", "/icub/torso/state:o", "/icub/right_arm/state:o"),
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("robto: icub", "Did you mean 'robot'"),
        ("skin: {rigth_hand: raw}", "Did you mean 'right_hand'"),
        ("skin: {left_foot: raw}", "one of events;"),
        ("camera: left\ncamera: right", "'camera' is given twice"),
        ("ports: {speech: /icub/head/rpc:i}", "never writes"),
        ("ports: {text: my port}", "no port name"),
        ("layouts: {torso: absent.txt}", "Cannot read the layout"),
        ("a: &a [1]\nb: *a", "aliases"),
    ],
)
def test_a_bad_file_is_named(tmp_path, text, cause):
    (tmp_path / "icub.yaml").write_text(text)
    with pytest.raises(BodyrepError, match=cause):
        IcubConfig.read(tmp_path / "icub.yaml")


def test_learn_reads_events_raw_skin_and_text(tmp_path, capsys):
    times = 1.4e9 + np.arange(400) / 50
    torso = (np.where((np.arange(768) == 60) & (step % 100 > 90), 150, 235) for step in range(400))
    logs = {
        "events": [
            f"{step} {time:.6f} {time + 0.001:.6f} {ENTRY * (20 < step % 100 < 30)}" for step, time in enumerate(times)
        ],
        "torso": [f"-1 {time:.6f} {' '.join(map(str, values))}" for time, values in zip(times, torso, strict=True)],
        "text": [
            f'0 {times[step]:.6f} "{"<b>wrist" if step % 100 == 25 else "belly"}" 0.9' for step in (25, 95, 125, 195)
        ],
        "joints": [f"0 {times[0]:.6f} 1.0 2.0 3.0"],
    }
    for name, lines in logs.items():
        (tmp_path / "dump" / name).mkdir(parents=True)
        (tmp_path / "dump" / name / "data.log").write_text(
            "\n".join(lines) + "\n400 1400000009.0 ((17 4" * (name == "events")
        )
    (tmp_path / "dump/torso/info.log").write_text("Type: Bottle;\n[1400000000.0] /icub/skin/torso [connected]\n")
    assert main(["learn", str(tmp_path / "dump"), "--out", str(tmp_path / "out")]) == 0
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert summary["names"] == {"b wrist": {"right_forearm": [0, 1, 3]}, "belly": {"torso": [60]}}
    assert (summary["contacts"], summary["touches"]) == (72, 8) and "data:image/png" in (
        tmp_path / "out/report.html"
    ).read_text()
    assert (
        main(["info", str(tmp_path / "out/names.npz")]) == 0 and "4 with words and 4 without" in capsys.readouterr().out
    )

    (tmp_path / "dump/events/data.log").write_text(f"0 1.0 {ENTRY}\n1 1.1 ((1 2 3))\n2 1.2\n")
    assert main(["learn", str(tmp_path / "dump/events"), "--out", str(tmp_path / "out")]) == 1
    assert "data.log, line 2: A contact is a list of 8 items" in capsys.readouterr().err
