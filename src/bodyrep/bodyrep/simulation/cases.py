"""The seven cases of Hikita et al. (2008). MuJoCo and Gazebo both stage them from this table."""

from dataclasses import dataclass

from bodyrep.settings import CHANNELS

MOTION = ("flicker", "flow")
STILL = tuple(name for name in CHANNELS if name not in MOTION)


@dataclass(frozen=True)
class Case:
    title: str
    tool: bool = False
    hidden_target: bool = False
    """It has the table's colour."""
    fixed_targets: bool = False
    channels: tuple[str, ...] = CHANNELS
    needs_touch: bool = True


CASES = {
    1: Case("hand"),
    2: Case("table-coloured target", hidden_target=True),
    3: Case("motion only", channels=MOTION),
    4: Case("no motion", channels=STILL),
    5: Case("two fixed targets", fixed_targets=True),
    6: Case("tool", tool=True),
    7: Case("tool, without touch", tool=True, needs_touch=False),
}
