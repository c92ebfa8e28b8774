"""Joint positions by name: checked, merged from partial messages, and laid out as vectors."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from bodyrep.errors import JointError

Joints = Mapping[str, float]

MAX_JOINTS = 128
MAX_POSITION = 1e6
MOVED = 0.03  # [rad] or [m]. A smaller range is sensor noise.
DEGREES = "Joint positions must be in radians, and these look like degrees. If they are wheels, choose other joints."
WRAPPING = 0.35  # [rad] A step so near to a whole turn is a wrap. No limited joint or slide jumps like that.


def named(names: Sequence[str], positions: Sequence[float]) -> dict[str, float]:
    """A joint message's two lists as a mapping. One without positions, as for effort alone, gives none."""
    if len(positions) not in (0, len(names)):
        raise JointError(f"Got {len(names)} joint names but {len(positions)} positions.")
    if len(set(names)) < len(names):
        raise JointError(f"A joint is named twice among {', '.join(names)}.")
    return dict(zip(names, positions, strict=False))


def measured(joints: Joints) -> dict[str, float]:
    """The joints that have a reading. Drivers send NaN for one that has none."""
    if not isinstance(joints, Mapping):
        raise JointError(f"Joints must map names to positions, not be a {type(joints).__name__}.")
    readings = {}
    for name, position in joints.items():
        try:
            value = float(position)
        except (TypeError, ValueError):
            raise JointError(f"Joint {name!r} has the position {position!r}, which is no number.") from None
        if not isinstance(name, str):
            raise JointError(f"A joint's name must be text, not {name!r}.")
        if MAX_POSITION < abs(value) < math.inf:
            raise JointError(f"Joint {name!r} is at {value:g}; the limit is {MAX_POSITION:g} radians or metres.")
        if math.isfinite(value):
            readings[name] = value
    return readings


def vector(joints: Joints, names: Sequence[str]) -> np.ndarray:
    """The positions of `names`, in order. Other joints are ignored."""
    if missing := [name for name in names if name not in joints]:
        raise JointError(f"No position for {', '.join(missing)}. A posture has {', '.join(names)}.")
    return np.array([joints[name] for name in names], float)


def look_like_degrees(positions: Collection[float]) -> bool:
    """Most are beyond a whole turn."""
    return sum(abs(position) > math.tau + WRAPPING for position in positions) > max(len(positions) / 2, 1)


def check_count(names: Iterable[str]) -> None:
    if (count := len(set(names))) > MAX_JOINTS:
        raise JointError(f"Heard of {count} joints; the limit is {MAX_JOINTS}. Choose some with 'joints'.")


class JointMerger:
    """The latest position of each chosen joint. Grippers and second arms often send messages of their own."""

    def __init__(self, chosen: Sequence[str] = ()) -> None:
        self._chosen = dict.fromkeys(chosen)
        self._reported: dict[str, float] = {}
        self._turns: dict[str, float] = {}
        self.positions: dict[str, float] = {}

    @property
    def unheard(self) -> str:
        """What is still missing for a whole posture, as a sentence."""
        if len(self.positions) < len(self._chosen):
            missing = ", ".join(sorted(self._chosen.keys() - self.positions.keys()))
            others = f" These have: {', '.join(self._reported)}." if self._reported else ""
            return f"The setting 'joints' names {missing}, but no position has come for that.{others}"
        return "" if self.positions else "No joint has a position."

    def take(self, joints: Joints) -> dict[str, float]:
        """Returns the chosen joints among these. One that its driver wraps around goes on by the shortest way."""
        readings = measured(joints)
        fresh = {name: value for name, value in readings.items() if name in self._chosen} if self._chosen else readings
        if not fresh.keys() <= self.positions.keys():
            check_count(self.positions | fresh)
        for name, value in fresh.items():
            if abs(abs(step := value - self._reported.get(name, value)) - math.tau) < WRAPPING:
                self._turns[name] = self._turns.get(name, 0) - math.copysign(math.tau, step)
        self._reported.update(readings if len(self._reported) < MAX_JOINTS else fresh)
        if self._turns:
            fresh = {name: value + self._turns.get(name, 0) for name, value in fresh.items()}
        merged = self.positions | fresh
        complete = len(self.positions) < len(merged) == len(self._chosen)
        self.positions = {name: merged[name] for name in self._chosen} if complete else merged
        return fresh


class JointSpace:
    """Gives each joint a column, and knows which joints have moved.

    Rows have `MAX_JOINTS` columns, so stored ones stay valid when a joint appears or starts to move later.
    """

    def __init__(self) -> None:
        self.names: list[str] = []
        self.first, self.low, self.high = np.full((3, MAX_JOINTS), np.nan)

    @property
    def moving(self) -> tuple[str, ...]:
        return tuple(self.names[column] for column in np.flatnonzero(self.high - self.low > MOVED))

    def record(self, joints: Joints) -> np.ndarray:
        """Note the positions, and return them as a row."""
        if new := [name for name in joints if name not in self.names]:
            check_count(self.names + new)
            self.first[len(self.names) :][: len(new)] = vector(joints, new)
            self.names += new
        row = self.row(joints)
        self.low, self.high = np.fmin(self.low, row), np.fmax(self.high, row)
        return row

    def in_known_turn(self, joints: Joints) -> Joints:
        """A joint that is a whole turn away from all that was learned looks the same, so it counts as there."""
        turned = {}
        for name, low, high in zip(self.names, self.low.tolist(), self.high.tolist(), strict=False):
            if not low - math.pi < (position := joints.get(name, low)) < high + math.pi:
                nearest = (low + high) / 2 + math.remainder(position - (low + high) / 2, math.tau)
                if low - math.pi / 4 < nearest < high + math.pi / 4 and high - low < math.tau:
                    turned[name] = nearest
        return {**joints, **turned} if turned else joints

    def row(self, joints: Joints) -> np.ndarray:
        row = np.full(MAX_JOINTS, np.nan)
        row[: len(self.names)] = [joints.get(name, np.nan) for name in self.names]
        return row

    def select(self, rows: np.ndarray, names: Sequence[str]) -> np.ndarray:
        """The columns of `names`. A joint not yet heard of was where it was first seen."""
        columns = [self.names.index(name) for name in names]
        values = rows[..., columns]
        return np.where(np.isnan(values), self.first[columns], values)


def distances(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Between rows, which broadcast, over the joints that both have."""
    return np.sqrt(np.fmax(np.square(rows - others), 0).sum(axis=-1))
