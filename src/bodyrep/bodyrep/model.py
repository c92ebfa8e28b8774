"""The library's front door: the whole pipeline, fed one frame at a time."""

import math
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from bodyrep.errors import BodyrepError, JointError
from bodyrep.pipeline import Pipeline
from bodyrep.posture.joints import JointMerger, Joints
from bodyrep.posture.track import Posture
from bodyrep.schema.bimodal import Attention, BimodalNeuron
from bodyrep.schema.body_schema import BodySchema
from bodyrep.schema.events import Event
from bodyrep.schema.field import Field
from bodyrep.settings import ModelSettings
from bodyrep.touch.contact import Contact
from bodyrep.vision.frames import check_frame


class BodyModel:
    """Learns where parts of the body appear in the image, from frames, joint positions and touch.

    `method="hebbian"` is the published model. docs/settings.md lists the other keyword arguments.
    """

    def __init__(self, method: str = ModelSettings.method, **settings: Any) -> None:
        self.settings = ModelSettings.from_mapping({"method": method, **settings})
        self._pipeline = Pipeline(self.settings)
        self._merger = JointMerger(self.settings.joints)
        self._neuron = BimodalNeuron(self.settings.gamma)
        self._touched: set[str] = set()

    @property
    def schema(self) -> BodySchema:
        return self._pipeline.schema

    def observe(self, stamp: float, rgb: np.ndarray, joints: Joints, touched: Iterable[str] = ()) -> list[Event]:
        """Take one frame, touch or not: its time in seconds, joint positions by name, and the parts in contact.

        Returns what it noticed, which is nearly always nothing.
        """
        if not (isinstance(stamp, numbers.Real) and math.isfinite(stamp)):
            raise BodyrepError(f"A stamp is a finite number of seconds, not {stamp!r}.")
        parts = _part_names(touched)
        check_frame(rgb)
        self.schema.check_size((rgb.shape[1], rgb.shape[0]))

        self._merger.take(joints)
        if self._merger.unheard:
            raise JointError(self._merger.unheard)
        pipeline = self._pipeline
        pipeline.move(Posture(stamp, self._merger.positions))
        for part in sorted(parts | self._touched):
            pipeline.pairer.add_contact(Contact.of_switch(stamp, part, part in parts))
        self._touched = parts
        pipeline.pairer.add_percept(pipeline.perceiver.perceive(stamp, rgb))
        return [event for _, events in pipeline.advance() for event in events]

    def field(self, joints: Joints, part: str | None = None) -> Field | None:
        """Where `part`, by default the hand, appears at this posture. None when the model does not know."""
        return self.schema.field(joints, part or self.settings.working_part)

    def recall(self, pixel: Sequence[float], part: str | None = None) -> dict[str, float] | None:
        """A posture that puts `part` at (u, v). None far from anywhere that the part has been seen."""
        return self.schema.recall(pixel, part or self.settings.working_part)

    def attend(self) -> Attention | None:
        """What catches the eye in the latest frame, and how close it is to the hand or tool. None if nothing does.

        Call it after every `observe`: that is how it learns to overlook the arm itself.
        """
        if (latest := self._pipeline.latest) is None:
            return None
        return self._neuron.attend(latest.percept, self.field(latest.joints))

    @property
    def touches(self) -> int:
        """How many touches, each from onset to release, the model has learned from."""
        return self.schema.touches.total()

    def save(self, path: str | os.PathLike[str]) -> None:
        self.schema.save(Path(path).expanduser())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "BodyModel":
        schema = BodySchema.load(Path(path).expanduser())
        model = cls(**vars(schema.settings))
        model._pipeline.schema = schema
        return model


def _part_names(touched: Iterable[str]) -> set[str]:
    if isinstance(touched, Mapping):
        touched = [part for part, pressed in touched.items() if pressed]
    parts = [touched] if isinstance(touched, str) else list(touched) if isinstance(touched, Iterable) else None
    if parts is None or not all(isinstance(part, str) and part for part in parts):
        raise BodyrepError(f"`touched` lists the parts in contact, such as ['hand'] or [], not {touched!r}.")
    return set(parts)
