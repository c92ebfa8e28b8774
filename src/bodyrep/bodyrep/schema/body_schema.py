"""The integration stage: one learner, the posture map that it stands on, and what both were learned from."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bodyrep import som, storage
from bodyrep.errors import BodyrepError, ImageError, JointError, ModelFileError
from bodyrep.posture.joints import Joints, JointSpace, measured
from bodyrep.posture.posture_map import Codebook
from bodyrep.schema.events import Event
from bodyrep.schema.extremity.learner import ExtremityLearner
from bodyrep.schema.field import Field
from bodyrep.schema.hebbian import HebbianLearner
from bodyrep.schema.learner import Learner, Learning, Size, nested, within
from bodyrep.schema.migrations import upgraded
from bodyrep.schema.pairing import MAX_PARTS, Observation
from bodyrep.settings import ModelSettings
from bodyrep.threads import on_one_thread

LEARNERS: dict[str, type[Learner]] = {"extremity": ExtremityLearner, "hebbian": HebbianLearner}
WORSE_MAP = 1.25


class BodySchema:
    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self.space = JointSpace()
        self.learner = LEARNERS[settings.method](settings, self.space)
        self.size: Size | None = None
        self.touches: Counter[str] = Counter()
        self._considered: Codebook | None = None

    def check_size(self, size: Size) -> None:
        if self.size not in (None, size):
            raise ImageError(
                "This model was learned from {}x{} frames, not {}x{}. ".format(*self.size or (), *size)
                + "Restore the camera's size, or start a new model."
            )

    @on_one_thread
    def observe(
        self, observation: Observation, codebook: Codebook | None, learning: Learning = Learning.ALL
    ) -> list[Event]:
        """`codebook` is the posture map's latest. Without `learning`, only notice a moved camera or a known tool."""
        self.check_size(observation.percept.size)
        if len(self.touches.keys() | observation.onsets) > MAX_PARTS:
            raise BodyrepError(f"A model holds at most {MAX_PARTS} parts.")
        known = self.space.moving
        if self.touches and (missing := [name for name in known if name not in observation.joints]):
            raise JointError(f"This model was learned with {', '.join(missing)}, which the robot does not report.")
        joints = self.space.in_known_turn(observation.joints)
        if not learning:
            return self.learner.observe(observation, self.space.row(joints), learning) if self.size else []
        row = self.space.record(joints)
        self.size = observation.percept.size
        self.touches.update(
            observation.onsets - (set() if Learning.WORKING_END in learning else {self.settings.working_part})
        )
        if codebook is not None and codebook is not self._considered and set(codebook.names) <= set(self.space.names):
            self._considered = codebook
            self._consider(codebook)
        return self.learner.observe(observation, row, learning)

    def _consider(self, codebook: Codebook) -> None:
        """Move to a reorganised posture map, unless it serves the stored postures clearly worse.

        A map that has just restarted knows only a few postures, and would blur all that was learned elsewhere.
        """
        present, rows = self.learner.codebook, self.learner.stored_rows()
        if present is not None and len(rows) and not set(codebook.names) > set(present.names):
            new, old = (
                som.quantisation_error(self.space.select(rows, book.names), book.prototypes)
                for book in (codebook, present)
            )
            if set(codebook.names) != set(present.names) or new > WORSE_MAP * old:
                return
        self.learner.use(codebook)

    def field(self, joints: Joints, part: str) -> Field | None:
        readings = self.space.in_known_turn(measured(joints))
        return self.learner.field(readings, part, self.size) if self.size else None

    def recall(self, pixel: Sequence[float], part: str) -> dict[str, float] | None:
        try:
            point = np.asarray_chkfinite(pixel, float).reshape(2)
        except (TypeError, ValueError):
            raise BodyrepError(f"A pixel is two finite numbers (u, v), not {pixel!r}.") from None
        return self.learner.recall(point, part, self.size) if self.size else None

    def save(self, path: Path) -> None:
        self.stored().write(path)

    def stored(self) -> storage.Stored:
        codebook = self.learner.codebook
        header = {
            "settings": dataclasses.asdict(self.settings),
            "image_size": self.size,
            "touches": dict(self.touches),
            "joints": self.space.names,
            "codebook": codebook and {"version": codebook.version, "joints": codebook.names},
        }
        arrays = nested("learner", self.learner.to_arrays())
        arrays["joint_ranges"] = np.array([self.space.first, self.space.low, self.space.high])
        if codebook:
            arrays["prototypes"] = codebook.prototypes
        return storage.Stored(storage.BODY_MODEL, header, arrays)

    @classmethod
    def load(cls, path: Path, settings: ModelSettings | None = None) -> "BodySchema":
        """`settings` replace the stored ones, but cannot change the method."""
        header, arrays = storage.read(path, storage.BODY_MODEL)
        try:
            stored = ModelSettings.from_mapping(header["settings"])
            schema = cls(dataclasses.replace(settings or stored, method=stored.method))
            schema.size = header["image_size"] and tuple(header["image_size"])
            schema.touches.update(header["touches"])
            schema.space.names += header["joints"]
            schema.space.first, schema.space.low, schema.space.high = arrays["joint_ranges"]
            if book := header["codebook"]:
                schema.learner.use(Codebook(book["version"], tuple(book["joints"]), arrays["prototypes"]))
            schema.learner.restore(upgraded(header["version"], stored.method, within("learner", arrays)))
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise ModelFileError(f"{path} is damaged: {type(error).__name__} {error}") from error
        if settings and settings.method != stored.method:
            raise ModelFileError(f"{path} was learned with the method '{stored.method}', not '{settings.method}'.")
        return schema
