"""A real arm is moved only within its limits, slowly, and never after a doubt."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import CubicHermiteSpline

from bodyrep.arm.probing import Halt, Probing
from bodyrep.arm.urdf import read_limits
from bodyrep.errors import JointError
from bodyrep.settings import ProbingSettings

ODD = """<robot name="odd">
  <joint name="spin" type="continuous"><limit velocity="0.15" effort="1" lower="0" upper="0"/></joint>
  <joint name="lift" type="prismatic"><limit lower="0" upper="0.05" velocity="0.02"/></joint>
  <joint name="lead" type="revolute"><limit lower="-3" upper="3" velocity="2"/></joint>
  <joint name="echo" type="revolute">
    <limit lower="-1" upper="0.5" velocity="0.2"/><mimic joint="lead" multiplier="-2" offset="0.1"/>
  </joint>
  <joint name="soft" type="revolute">
    <limit lower="-7" upper="7" velocity="0"/><safety_controller soft_lower_limit="3" soft_upper_limit="3.3"/>
  </joint>
</robot>"""

# Read off the files by eye: (lower, upper, speed) for each joint.
ARMS = {
    "odd": {
        "spin": (-math.inf, math.inf, 0.15),
        "lift": (0, 0.05, 0.02),
        "lead": (-0.2, 0.55, 0.1),
        "soft": (3, 3.3, 9),
    },
    "ur5e.urdf": {
        f"{name}_joint": (-reach, reach, math.pi)
        for name in ("shoulder_pan", "shoulder_lift", "elbow", "wrist_1", "wrist_2", "wrist_3")
        for reach in [math.pi if name == "elbow" else math.tau]
    },
    "so101_new_calib.urdf": {
        "shoulder_pan": (-1.91986, 1.91986, 10),
        "shoulder_lift": (-1.74533, 1.74533, 10),
        "elbow_flex": (-1.69, 1.69, 10),
        "wrist_flex": (-1.65806, 1.65806, 10),
        "wrist_roll": (-2.74385, 2.84121, 10),
    },
}
TICK = 0.05


class Arm:
    """Follows each move as a trajectory controller does: by splines, from wherever it is."""

    def __init__(self, start, urdf=ODD, names=tuple(ARMS["odd"]), **settings):
        self.names, self.limits = names, read_limits(urdf)
        self.probing = Probing(ProbingSettings(joints=names, **{"seed": 1} | settings))
        self.now, self.position, self.speed = 0.0, np.array(start, float), np.zeros(len(start))
        self.moves, self.splines, self.obeys, self.slider = [], [], True, 1

    def report(self):
        joints = dict(zip(self.names, self.position.tolist(), strict=True))
        return joints | ({"spin": math.remainder(joints["spin"], math.tau)} if "spin" in joints else {})

    def take(self, move):
        self.position = np.array(list(self.report().values()))
        knots = [0, *move.times], [self.position, *move.positions], [self.speed, *move.velocities]
        self.moves.append((self.now, self.position, move))
        self.splines.append(CubicHermiteSpline(*knots))

    def run(self, seconds, touching=lambda _: False, heard=True):
        for _ in range(round(seconds / TICK)):
            self.now += TICK
            if self.moves and self.obeys:
                elapsed = min(self.slider * (self.now - self.moves[-1][0]), self.moves[-1][2].duration)
                self.position, self.speed = self.splines[-1](elapsed), self.splines[-1](elapsed, 1)
            if heard:
                self.probing.hear(self.now, self.report())
            if move := self.probing.step(self.now, self.limits, touching(self.now)):
                self.take(move)
        return self


def moving_arm():
    arm = Arm([3.1, 0.02, 0.1, 3.1]).run(2)
    assert len(arm.moves) == 1 and np.abs(arm.speed).max() > 0.02
    return arm


@pytest.mark.parametrize("name", ARMS)
@given(
    st.lists(st.sampled_from([1e-4, 0.01, 0.99, 0.9999]) | st.floats(0.001, 0.999), min_size=6, max_size=6),
    st.floats(0.01, 0.8),
    st.floats(0.05, 1),
    st.lists(st.floats(1.5, 12), max_size=4),
    st.integers(1, 99),
)
def test_no_probe_is_beyond_a_limit_the_window_or_the_cap(shared, name, shares, window, cap, touches, seed):
    urdf = ODD if name == "odd" else shared(f"urdf/{name}").read_text()
    lower, upper, speeds = np.array(list(ARMS[name].values())).T
    low, high = (
        np.maximum(lower, -math.pi * (1 + np.isfinite(lower))),
        np.minimum(upper, math.pi * (1 + np.isfinite(upper))),
    )
    start = low + (high - low) * shares[: len(low)] + 1e-9
    arm = Arm(start, urdf, tuple(ARMS[name]), window=window, max_speed=cap, seed=seed)
    arm.run(12, lambda now: any(0 <= now - touch < 0.2 for touch in touches))
    if standstill := arm.probing.stop(arm.now):
        arm.take(standstill)

    scales = np.array([0.2 if joint == "lift" else 1 for joint in arm.names])
    assert arm.moves or touches
    for (_, before, move), spline in zip(arm.moves, arm.splines, strict=True):
        times = np.linspace(0, move.duration, 200)
        assert move.times[0] > 0 and (np.diff(move.times) > 0).all() and not move.velocities[-1].any()
        assert (lower <= move.positions).all() and (move.positions <= upper).all()
        assert (lower <= spline(times)).all() and (spline(times) <= upper).all()
        assert (np.abs(spline(times, 1)) <= np.minimum(speeds, cap * scales) + 1e-9).all()
        assert np.abs(move.positions[0] - before).max() < 0.1
        away = np.where(
            np.isfinite(lower), move.positions - start, (move.positions - start + math.pi) % math.tau - math.pi
        )
        assert (np.abs(away) <= window * scales + 1e-9).all()


def test_it_explores_its_window_and_across_a_continuous_joints_seam():
    arm = Arm([3.1, 0.02, 0.1, 3.15]).run(80)
    spins = np.array([before[0] for _, before, _ in arm.moves])
    assert spins.min() < -3 and spins.max() > 3 and np.ptp([before[2] for _, before, _ in arm.moves]) > 0.2


def test_it_retreats_from_a_contact_and_waits_for_its_end():
    arm = moving_arm()
    origin = arm.moves[0][1]
    arm.run(3, lambda _: True)
    assert len(arm.moves) == 2 and arm.position == pytest.approx(origin)
    assert len(arm.run(1).moves) == 3
    with pytest.raises(Halt, match="touch has not ended"):
        arm.run(15, lambda _: True)


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        (dict.fromkeys(ARMS["odd"], 0.0), "exactly zero"),
        ({"spin": 1.0, "lift": 0.01, "lead": 0.1}, "no fresh position for soft"),
        ({"spin": 1.0, "lift": 0.01, "lead": 0.1, "soft": math.nan}, "no fresh position for soft"),
    ],
)
def test_it_starts_only_from_a_whole_fresh_measured_posture(message, reason):
    probing = Probing(ProbingSettings(joints=tuple(ARMS["odd"])))
    for now in np.arange(0, 5, TICK):
        probing.hear(now, message)
        assert probing.step(now, read_limits(ODD), touching=False) is None
    assert reason in probing.waiting


@pytest.mark.parametrize("share", [0.6, 0.9, 0.999])
def test_it_retreats_from_a_late_contact_on_an_arm_that_its_pendant_slows(share):
    arm = Arm([3.1, 0.02, 0.1, 3.1], window=0.1)
    arm.slider = 0.4
    (started, origin, move), *_ = arm.run(1.5).moves
    arm.run(started + share * move.duration / arm.slider - arm.now)
    count, origin = len(arm.moves), arm.moves[-1][1]
    assert len(arm.run(TICK, lambda _: True).moves) == count + 1
    assert arm.moves[-1][2].positions[-1, 1:] == pytest.approx(origin[1:])


def test_going_on_after_a_stop_keeps_the_window():
    arm = Arm(start := [1, 0.02, 0.2, 3.15], window=0.1)
    for _ in range(8):
        arm.run(3)
        arm.take(arm.probing.stop(arm.now))
        arm.probing = Probing(ProbingSettings(joints=arm.names, window=0.1, seed=1), arm.probing.window)
    assert len(arm.moves) > 12 and max(np.abs(move.positions - start).max() for _, _, move in arm.moves) <= 0.1 + 1e-9


def test_stale_joints_stop_it_where_it_was_last_seen():
    arm = moving_arm()
    seen = arm.position
    with pytest.raises(Halt, match="no fresh position"):
        arm.run(0.35, heard=False)
    arm.take(arm.probing.stop(arm.now))
    assert arm.moves[-1][2].positions.tolist() == [pytest.approx(seen)]
    assert (np.abs(arm.splines[-1](np.linspace(0, arm.moves[-1][2].duration), 1)) <= [0.15, 0.02, 0.1, 0.2]).all()


def test_an_arm_that_does_not_follow_or_is_pulled_away_stops_it():
    arm = Arm([1, 0.02, 0.1, 3.1])
    arm.obeys = False
    with pytest.raises(Halt, match="did not arrive"):
        arm.run(30)
    assert len(arm.moves) == 1
    arm = moving_arm()
    arm.obeys, arm.position[2] = False, 0.5
    with pytest.raises(Halt, match="lead has left the window"):
        arm.run(0.1)


@pytest.mark.parametrize(
    ("names", "start", "cause"),
    [(("echo",), [0.1], "mimics lead"), (("knee",), [0.1], "no joint knee"), (("lead",), [1.0], "outside the URDF")],
)
def test_joints_that_cannot_be_probed_are_named(names, start, cause):
    with pytest.raises(Halt, match=cause):
        Arm(start, names=names).run(2)


@given(st.integers(0, len(ODD)), st.integers(0, 12), st.text('<>/"= -.0123456789einfa', max_size=6))
def test_a_damaged_urdf_is_read_or_refused_by_name(at, cut, filling):
    try:
        limits = read_limits(ODD[:at] + filling + ODD[at + cut :])
    except JointError as error:
        assert "URDF" in str(error)
    else:
        assert not any(
            math.isnan(each.lower) or math.isnan(each.upper) or not each.speed > 0 for each in limits.values()
        )
