"""The whole pipeline in one object. The ROS graph runs the same stages as separate nodes."""

import math
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from bodyrep.errors import BodyrepError, JointError
from bodyrep.posture.joints import JointMerger, Joints
from bodyrep.posture.posture_map import Posture, PostureMap
from bodyrep.schema.bimodal import Attention, BimodalNeuron
from bodyrep.schema.body_schema import BodySchema
from bodyrep.schema.events import Event
from bodyrep.schema.field import Field
from bodyrep.schema.pairing import Observation, Pairer
from bodyrep.settings import ModelSettings
from bodyrep.touch.contact import Contact
from bodyrep.vision.frames import check_frame
from bodyrep.vision.percept import Perceiver


class BodyModel:
    """Learns where parts of the body appear in the image, from frames, joint positions and touch.

    `method="hebbian"` is the published model. docs/settings.md lists the other keyword arguments.
    """

    def __init__(self, method: str = ModelSettings.method, **settings: Any) -> None:
        self.settings = ModelSettings.from_mapping({"method": method, **settings})
        self.schema = BodySchema(self.settings)
        self._perceiver = Perceiver(self.settings)
        self._merger = JointMerger(self.settings.joints)
        self._posture_map = PostureMap(self.settings)
        self._pairer = Pairer(self.settings.camera_delay, disorder=0)
        self._neuron = BimodalNeuron(self.settings.gamma)
        self._touched: set[str] = set()
        self._latest: Observation | None = None

    def observe(self, stamp: float, rgb: np.ndarray, joints: Joints, touched: Iterable[str] = ()) -> list[Event]:
        """Take one frame, touch or not: its time in seconds, joint positions by name, and the parts in contact.

        Returns what it noticed, which is nearly always nothing.
        """
        if not (isinstance(stamp, numbers.Real) and math.isfinite(stamp)):
            raise BodyrepError(f"A stamp is a finite number of seconds, not {stamp!r}.")
        parts = _part_names(touched)
        check_frame(rgb)
        self.schema.check_size((rgb.shape[1], rgb.shape[0]))

        merged = self._merger.merge(joints)
        if self._merger.unheard:
            raise JointError(self._merger.unheard)
        self._posture_map.learn(merged)
        self._pairer.add_posture(Posture(stamp, merged))
        for part in sorted(parts | self._touched):
            self._pairer.add_contact(Contact.of_switch(stamp, part, part in parts))
        self._touched = parts
        self._pairer.add_percept(self._perceiver.perceive(stamp, rgb))
        self._pairer.posed()
        events = []
        for observation in self._pairer.settled():
            events += self.schema.observe(observation, self._posture_map.codebook)
            self._latest = observation
        return events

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
        if self._latest is None:
            return None
        return self._neuron.attend(self._latest.percept, self.field(self._latest.joints))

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
        model.schema = schema
        return model


def _part_names(touched: Iterable[str]) -> set[str]:
    if isinstance(touched, Mapping):
        touched = [part for part, pressed in touched.items() if pressed]
    parts = [touched] if isinstance(touched, str) else list(touched) if isinstance(touched, Iterable) else None
    if parts is None or not all(isinstance(part, str) and part for part in parts):
        raise BodyrepError(f"`touched` lists the parts in contact, such as ['hand'] or [], not {touched!r}.")
    return set(parts)
