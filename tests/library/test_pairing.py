import numpy as np
import pytest

from bodyrep.posture.track import Posture
from bodyrep.schema.pairing import Pairer
from bodyrep.settings import TouchSettings
from bodyrep.touch.contact import Contact
from bodyrep.touch.switch import Switch
from bodyrep.vision.percept import Percept


def percept(stamp):
    return Percept(stamp, (160, 120), np.ones((8, 10), np.float32), 0, np.zeros((120, 160, 3), np.uint8))


def run(pairer, frames, postures, contacts=()):
    """The joint's position is its stamp."""
    for stamp in frames:
        pairer.add_percept(percept(stamp))
    for stamp, pressed in contacts:
        pairer.add_contact(Contact.of_switch(stamp, "hand", pressed))
    for stamp in postures:
        pairer.add_posture(Posture(stamp, {"a": stamp}))
    pairer.posed()
    return list(pairer.settled())


def test_the_posture_is_that_of_the_moment_that_the_frame_shows():
    (observation,) = run(Pairer(camera_delay=0.25), [1.0], np.arange(0, 2, 0.1))
    assert observation.joints["a"] == pytest.approx(0.75)


def test_a_frame_waits_for_its_posture_and_for_late_news_of_a_touch():
    pairer = Pairer(touch_wait=0.3)
    assert not run(pairer, [1.0], [0.9]) + run(pairer, [], [1.1])
    (observation,) = run(pairer, [], [1.3], [(0.98, True)])
    assert observation.onsets == {"hand"}


def test_a_long_touch_is_one_and_a_tap_between_frames_is_not_lost():
    contacts = [(0.05, True), (0.15, True), (0.25, False), (0.42, True), (0.44, False)]
    seen = run(Pairer(), np.arange(7) / 10, np.arange(8) / 10, contacts)
    assert [bool(each.touching) for each in seen] == [0, 1, 1, 0, 0, 1, 0]
    assert [bool(each.onsets) for each in seen] == [0, 1, 0, 0, 0, 1, 0]


def test_a_frame_in_a_gap_of_the_joints_is_dropped_and_counted():
    pairer = Pairer()
    assert not run(pairer, [1.0], [0.0, 2.0])
    assert pairer.unpaired == 1


def test_pairing_goes_on_after_time_jumps_back():
    pairer = Pairer()
    run(pairer, [50.0, 50.2], [49.9, 50.1], [(49.9, True)])
    run(pairer, [], [0.0])
    (observation,) = run(pairer, [0.1], [0.2])
    assert observation.joints["a"] == pytest.approx(0.1) and not observation.touching


def test_a_contact_from_the_future_holds_up_no_other():
    (observation,) = run(Pairer(), [1.0], [0.9, 1.1], [(1e9, True), (0.95, True)])
    assert observation.onsets == {"hand"}


def test_a_switch_that_only_falls_silent_is_released_at_its_last_reading():
    switch = Switch(TouchSettings(release_after=0.1))
    assert switch.read(1.0, True).pressed
    assert switch.read(1.05, True) is None
    assert switch.wait(1.3) is None  # Readings may still be queued.
    assert switch.wait(1.31) == Contact(1.05, "hand")
    assert switch.wait(1.4) is None


def test_an_ordinary_switch_waits_for_false():
    switch = Switch(TouchSettings())
    switch.read(1.0, True)
    assert switch.wait(8.0) is switch.wait(9.0) is None
    assert switch.read(9.5, False) == Contact(9.5, "hand")
