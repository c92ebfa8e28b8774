"""The guises that were seen from one place of the camera, and which of them the body has now."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from bodyrep.posture.joints import JointSpace
from bodyrep.schema.events import Event
from bodyrep.schema.extremity.guise import FOUND_WITHIN, TOOL_CONE, Guise, Verdict
from bodyrep.schema.extremity.seeing.sightings import Sightings
from bodyrep.schema.learner import Arrays, nested, within

MAX_GUISES = 4
WARY_AFTER = 12  # touches. Until then, misses are put down to how little has been learned.

# In sightings.
KEPT = 64
RECENT = 16
LAST_FEW = 4
PATIENCE = (10, 28)  # The less often an end is usually found, the longer it may be missing.
ESTABLISHED = 40
FOR_A_TRIAL = 26
BETWEEN_TRIALS = 8
FOR_A_BUMP = 50

UNLIKELY = 1e-7  # The chance of such a run of misses, if they were independent.
MISSING = 0.2  # of the share that is usually found
AGREEING = 0.6  # likewise
MARGIN = 0.25

# In image widths.
SHORTEST_TOOL = 0.045
FARTHER = 0.025
SLIGHTEST = 0.016


@dataclass(frozen=True)
class _Check:
    sighting: Sightings
    verdicts: dict[Guise, Verdict | None]


class Wardrobe:
    def __init__(self, space: JointSpace) -> None:
        self.guises: list[Guise] = []
        """The present one last."""
        self.bare: Guise | None = None
        """The shortest."""
        self.touches = 0
        self.used = True
        """Whether anything was touched since the present guise began."""
        self._doubted = 0
        """For how many sightings the present guise has failed."""
        self._space = space
        self._checks: deque[_Check] = deque(maxlen=KEPT)

    @property
    def answering(self) -> Guise | None:
        """As in Iriki's monkeys, a tool that is only held does not extend the field."""
        if not self.guises or self._doubted:
            return None
        return self.guises[-1] if self.used else self.bare

    @property
    def may_fit(self) -> bool:
        """Not to sightings that may be another guise's, unless none has turned up for them."""
        present = self.guises[-1]
        if self._doubted or not self._established(present):
            return not 0 < self._doubted < KEPT
        off = [verdict.miss > _slight(present) for verdict in self._verdicts(present, LAST_FEW)]
        return 2 * sum(off) <= len(off) or present.is_overdue_by(KEPT)

    def _established(self, guise: Guise) -> bool:
        return self.touches >= WARY_AFTER and len(guise.sightings) >= ESTABLISHED

    @property
    def confirmed(self) -> bool:
        return bool(self.guises) and self._agrees(self.guises[-1])

    def forget_checks(self) -> None:
        self._checks.clear()
        self._doubted = 0

    def add(self, sighting: Sightings, learning: bool, astray: bool, anchored: bool) -> Event | None:
        """The camera may have moved if `astray`, and has not if `anchored`."""
        learning = learning and not astray
        if not self.guises:
            if learning:
                self.guises.append(Guise(self._space, sighting))
            return None
        present = self.guises[-1]
        if learning:
            present.add(sighting)
        self._checks.append(_Check(sighting, {guise: guise.judge(sighting)[0] for guise in self.guises}))
        self.used |= bool(sighting.touching[0])

        failing = self._failing(present, anchored) if self._established(present) and not astray else 0
        self._doubted = max(failing, self._doubted + 1) if failing else 0
        if (known := self._better_known(present)) is not None:
            return self._change_to(known, max(self._doubted, RECENT), learning)
        if learning and self._doubted >= FOR_A_TRIAL and (self._doubted - FOR_A_TRIAL) % BETWEEN_TRIALS == 0:
            return self._try_a_new_guise(present, anchored)
        return None

    def _verdicts(self, guise: Guise, latest: int) -> list[Verdict]:
        """Empty if the guise had a view on few of the `latest` sightings."""
        verdicts = list(filter(None, (check.verdicts.get(guise) for check in list(self._checks)[-latest:])))
        return verdicts if len(verdicts) >= 0.6 * latest else []

    def _found(self, guise: Guise, latest: int = RECENT) -> float:
        verdicts = self._verdicts(guise, latest)
        return sum(verdict.found for verdict in verdicts) / len(verdicts) if verdicts else math.nan

    def _agrees(self, guise: Guise) -> bool:
        return self._found(guise) > max(AGREEING * guise.usually_found, 0.4)

    def _failing(self, guise: Guise, anchored: bool) -> int:
        """Over how many sightings the end has been missing, outreached by another, or slightly off. Else 0."""
        patience = round(np.clip(math.log(UNLIKELY) / math.log(0.999 - 0.99 * guise.usually_found), *PATIENCE))
        if self._found(guise, patience) < MISSING * guise.usually_found:
            return patience
        if not (verdicts := self._verdicts(guise, RECENT)):
            return 0
        miss, beyond = np.sort([(verdict.miss, verdict.beyond) for verdict in verdicts], axis=0)[len(verdicts) // 4]
        # The corners of a wide hand are still ends when it holds a tool.
        outreached = beyond > max(SHORTEST_TOOL, guise.usually_beyond + FARTHER)
        # Without landmarks, only this shows a slight bump.
        off = not anchored and miss > _slight(guise)
        return RECENT if outreached or off else 0

    def _better_known(self, present: Guise) -> Guise | None:
        """While the present guise is in doubt, another need only do about as well. A vague one has no say."""
        if self._agrees(present) and not self._doubted:
            return None
        least = np.nan_to_num(self._found(present)) + (-MARGIN if self._doubted else MARGIN)
        better = [guise for guise in self.guises[:-1] if self._agrees(guise) and self._found(guise) > least]
        return max(better, key=self._found, default=None)

    def _try_a_new_guise(self, present: Guise, anchored: bool) -> Event | None:
        """Misses alone could be darkness, or someone in the way. A change needs an end that follows the joints."""
        checks = list(self._checks)[-self._doubted :]
        guise = self._fitted_to(checks)
        if not (guise.predicts and present.end):
            return None
        ahead, apart = guise.offset_from(present)
        if apart < np.clip(FOUND_WITHIN * present.end.offset, FARTHER if anchored else SLIGHTEST, SHORTEST_TOOL):
            self.forget_checks()
            return None
        if not anchored and abs(ahead) < TOOL_CONE * apart:
            # The first misses may be of a trip to fetch a tool, whose fit is wild. So wait, and judge by the latest.
            if len(checks) < FOR_A_BUMP or not (guise := self._fitted_to(checks[-FOR_A_TRIAL:])).predicts:
                return None
            ahead, apart = guise.offset_from(present)
            if abs(ahead) < TOOL_CONE * apart:
                present.forget_latest(len(checks))
                return Event.CAMERA_MOVED
        return self._change_to(guise, len(checks), learning=True)

    def _fitted_to(self, checks: list[_Check]) -> Guise:
        guise = Guise(self._space, Sightings.joined([check.sighting for check in checks]))
        guise.fit()
        return guise

    def _change_to(self, guise: Guise, since: int, learning: bool) -> Event:
        """The latest sightings were of another guise. What was learned of the present one is kept for its return."""
        before, was_bare = self.guises[-1], self.bare or self.guises[-1]
        if learning:
            before.forget_latest(min(since, len(self._checks)))
        self.used = any(check.sighting.touching[0] for check in list(self._checks)[-since // 2 :])
        self.guises = [*(other for other in self.guises if other is not guise), guise]
        self._find_the_bare()
        if len(self.guises) > MAX_GUISES:
            self.guises.remove(next(other for other in self.guises if other is not self.bare))
        self.forget_checks()
        if guise is self.bare:
            return Event.TOOL_DROPPED
        return Event.TOOL_TAKEN if before is was_bare else Event.TOOL_EXCHANGED

    def _find_the_bare(self) -> None:
        for guise in self.guises:
            if guise.predicts and (self.bare is None or guise.offset_from(self.bare)[0] < -FARTHER):
                self.bare = guise

    def to_arrays(self) -> Arrays:
        bare = self.guises.index(self.bare) if self.bare else -1
        arrays = {"state": np.array([len(self.guises), bare, self.touches, self.used, self._doubted])}
        for index, guise in enumerate(self.guises):
            arrays |= nested(f"guise{index}", guise.to_arrays())
        return arrays

    @classmethod
    def from_arrays(cls, space: JointSpace, arrays: Arrays) -> "Wardrobe":
        wardrobe = cls(space)
        count, bare, wardrobe.touches, used, wardrobe._doubted = arrays["state"].tolist()
        wardrobe.used = bool(used)
        wardrobe.guises = [Guise.from_arrays(space, within(f"guise{index}", arrays)) for index in range(count)]
        if bare >= 0:
            wardrobe.bare = wardrobe.guises[bare]
        elif count > 1:
            wardrobe._find_the_bare()
        return wardrobe


def _slight(guise: Guise) -> float:
    """The least miss that is more than this guise's noise."""
    return max(SLIGHTEST, 2 * guise.usually_missed)
