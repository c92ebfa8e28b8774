"""One way that the body can look, such as bare or holding a rake: its sightings, and the track through them."""

from concurrent.futures import Executor, Future
from dataclasses import dataclass

import numpy as np

from bodyrep.posture.joints import JointSpace
from bodyrep.posture.posture_map import Codebook
from bodyrep.schema.extremity.seeing.ends import HEADING, POINT, STRENGTH
from bodyrep.schema.extremity.seeing.sightings import Sightings
from bodyrep.schema.extremity.tracks.regression import Basis
from bodyrep.schema.extremity.tracks.working_end import WorkingEnd
from bodyrep.schema.learner import Arrays

CAPACITY = 800
FEWEST = 6
GROWTH = 0.15  # Fit again once the sightings have grown by this share,
FEWEST_NEW = 8  # and by this many.
FITS_PER_SEARCH = 4
SETTLED = 70  # With fewer sightings, every fit lets all tracks compete.
SLOW = 300  # sightings. A fit to fewer ends before the next frame is due.
LATEST = 150  # What is usual is judged from so many sightings.
FOUND_WITHIN = 2.7  # standard deviations

# In image widths.
NEAR = 0.022
VAGUE = 0.05
LONGEST_TOOL = 0.4
TOOL_CONE = 0.75  # The cosine of the angle from the heading within which a tool may point.


@dataclass(frozen=True)
class Verdict:
    """How one sighting bears on a guise."""

    found: bool
    """An end lay where the guise expected one."""
    miss: float
    """How far from there the nearest end lay."""
    beyond: float
    """How far past that the farthest end lay which could be a tool's."""


class Guise:
    def __init__(self, space: JointSpace, sightings: Sightings) -> None:
        self.sightings = sightings
        self.names: tuple[str, ...] = ()
        self.end: WorkingEnd | None = None
        self.usually_found = self.usually_missed = self.usually_beyond = 0.0
        self._space = space
        self._new: list[Sightings] = []
        self._fits = 0
        self._fitting: Future[tuple[WorkingEnd, tuple[str, ...]]] | None = None

    @property
    def predicts(self) -> bool:
        return self.end is not None and self.end.predicts

    @property
    def due(self) -> bool:
        return self.is_overdue_by(0)

    def is_overdue_by(self, sightings: int) -> bool:
        starting = self.end is None and len(self.sightings) < SETTLED
        return len(self._new) - sightings >= (1 if starting else max(FEWEST_NEW, GROWTH * len(self.sightings)))

    def add(self, sighting: Sightings) -> None:
        self._new.append(sighting)

    def forget_latest(self, count: int) -> None:
        kept = len(self._new) - count
        self._new = self._new[: max(kept, 0)]
        if kept < 0:
            self.sightings = self.sightings[: max(len(self.sightings) + kept, 1)]

    def store(self, codebook: Codebook | None) -> None:
        """Past its capacity the store drops the oldest sightings of the fullest posture units."""
        self.sightings, self._new = Sightings.joined([self.sightings, *self._new]), []
        if len(self.sightings) > CAPACITY:
            units = (
                codebook.winners(self._space, self.sightings.postures) if codebook else np.zeros(len(self.sightings))
            )
            later_in_unit = np.triu(units[:, None] == units).sum(axis=1)
            self.sightings = self.sightings[np.sort(np.argsort(later_in_unit, kind="stable")[:CAPACITY])]

    def fit(self, worker: Executor | None = None) -> None:
        """A slow fit goes to the `worker`, if there is one. The old one then answers until `collect` finds it done."""
        self.collect(wait=True)
        names, sightings, has_ends = self._space.moving, self.sightings, self.sightings.ends[:, 0, STRENGTH] > 0
        if (count := has_ends.sum()) < FEWEST or not names:
            return
        incumbent = self.end if names == self.names else None
        self._fits += 1
        refining = bool(incumbent and incumbent.predicts and count >= SETTLED and self._fits % FITS_PER_SEARCH)

        def work() -> tuple[WorkingEnd, tuple[str, ...]]:
            usable = sightings[has_ends].of_joints(self._space, names)
            return incumbent.refined(usable) if incumbent and refining else WorkingEnd.search(usable, incumbent), names

        if worker and count >= SLOW:
            self._fitting = worker.submit(work)
        else:
            self._adopt(*work())

    def collect(self, wait: bool = False) -> None:
        if self._fitting and (wait or self._fitting.done()):
            fitting, self._fitting = self._fitting, None
            self._adopt(*fitting.result())

    def _adopt(self, end: WorkingEnd, names: tuple[str, ...]) -> None:
        self.end, self.names = end, names
        self._note_the_usual()

    def _note_the_usual(self) -> None:
        if verdicts := list(filter(None, self.judge(self.sightings[-LATEST:]))):
            self.usually_found = float(np.mean([verdict.found for verdict in verdicts]))
            lengths = [(verdict.miss, verdict.beyond) for verdict in verdicts]
            self.usually_missed, self.usually_beyond = np.quantile(lengths, 0.8, axis=0).tolist()

    def judge(self, sightings: Sightings) -> list[Verdict | None]:
        """None for a sighting without ends, or at a posture for which the guise has no sharp expectation."""
        if self.end is None:
            return [None] * len(sightings)
        expected, deviations = self.end.foresee(self._space.select(sightings.postures, self.names))
        ends, heading = sightings.ends, expected[:, HEADING, None]
        offsets = ends[..., POINT] - expected[:, None, POINT]
        away = np.where(ends[..., STRENGTH] > 0, np.linalg.norm(offsets, axis=2), np.inf)
        ahead = (offsets @ heading)[..., 0]
        toollike = (ahead > TOOL_CONE * away) & (away < LONGEST_TOOL) & ((ends[..., HEADING] @ heading)[..., 0] > 0.3)
        misses, beyond = away.min(axis=1), (ahead * toollike).max(axis=1)
        found = misses < np.clip(FOUND_WITHIN * deviations, NEAR, VAGUE)
        judged = (deviations < VAGUE) & (ends[:, 0, STRENGTH] > 0)
        return [Verdict(*values) if sure else None for sure, *values in zip(judged, found, misses, beyond, strict=True)]

    def offset_from(self, other: "Guise") -> tuple[float, float]:
        """How far this guise's end lies ahead of the other's, and how far away in all, where it has lately been."""
        assert self.end
        assert other.end
        rows = self.sightings.postures[-LATEST:]
        ours, _ = self.end.foresee(self._space.select(rows, self.names))
        theirs, _ = other.end.foresee(self._space.select(rows, other.names))
        offsets = (ours - theirs)[:, POINT]
        ahead = (offsets * (ours + theirs)[:, HEADING] / 2).sum(axis=1)
        return float(np.median(ahead)), float(np.median(np.linalg.norm(offsets, axis=1)))

    def to_arrays(self) -> Arrays:
        self.collect(wait=True)
        arrays = {**vars(Sightings.joined([self.sightings, *self._new])), "stored": np.array(len(self.sightings))}
        if self.end is None:
            return arrays
        fit = {name: np.asarray(value) for name, value in vars(self.end).items() if name != "basis"}
        return arrays | fit | self.end.basis.to_arrays() | {"joints": np.array(self.names)}

    @classmethod
    def from_arrays(cls, space: JointSpace, arrays: Arrays) -> "Guise":
        sightings, stored = Sightings(*(arrays[name] for name in Sightings.__dataclass_fields__)), int(arrays["stored"])
        guise = cls(space, sightings[:stored])
        guise._new = [sightings[index : index + 1] for index in range(stored, len(sightings))]
        if "joints" in arrays:
            basis = Basis.from_arrays(arrays)
            errors = float(arrays["offset"]), float(arrays["doubt"])
            guise.end = WorkingEnd(basis, arrays["track"], arrays["tip"], arrays["covariance"], *errors)
            guise.names = tuple(arrays["joints"].tolist())
            guise._note_the_usual()
        return guise
