"""What the body schema asks of a learner."""

from abc import ABC, abstractmethod
from concurrent.futures import Executor
from enum import Flag

import numpy as np

from bodyrep.posture.joints import Joints, JointSpace
from bodyrep.posture.posture_map import Codebook
from bodyrep.schema.events import Event
from bodyrep.schema.field import Field
from bodyrep.schema.pairing import Observation
from bodyrep.settings import SchemaSettings

Arrays = dict[str, np.ndarray]
Size = tuple[int, int]


class Learning(Flag):
    """What may be learned from a frame. Without any, a learner only notices what has changed."""

    NOTHING = 0
    WORKING_END = 1
    SKIN = 2
    ALL = 3


def nested(prefix: str, arrays: Arrays) -> dict[str, np.ndarray]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def within(prefix: str, arrays: Arrays) -> dict[str, np.ndarray]:
    """Undo `nested`."""
    return {name.removeprefix(f"{prefix}."): array for name, array in arrays.items() if name.startswith(f"{prefix}.")}


class Learner(ABC):
    """Keeps a bounded store of what it saw, by raw posture, so that it can follow any change of the map."""

    def __init__(self, settings: SchemaSettings, space: JointSpace) -> None:
        self.settings = settings
        self.space = space
        self.codebook: Codebook | None = None
        self.worker: Executor | None = None
        """With one, no frame waits for a slow fit. Whoever sets it must call `collect_fits` often."""

    def use(self, codebook: Codebook) -> None:
        self.codebook = codebook

    @abstractmethod
    def observe(self, observation: Observation, row: np.ndarray, learning: Learning) -> list[Event]:
        """`row` is the observation's posture in `space`."""

    def collect_fits(self, wait: bool = False) -> None:  # noqa: B027
        """Answer from what the `worker` has finished."""

    def facts(self) -> dict[str, str]:
        """What a user may want to know of its state."""
        return {}

    def concern(self) -> str:
        """Why it has stopped answering, if it has."""
        return ""

    @abstractmethod
    def stored_rows(self) -> np.ndarray:
        """The postures in the store."""

    @abstractmethod
    def field(self, joints: Joints, part: str, size: Size) -> Field | None: ...

    @abstractmethod
    def recall(self, pixel: np.ndarray, part: str, size: Size) -> dict[str, float] | None: ...

    @abstractmethod
    def to_arrays(self) -> Arrays: ...

    @abstractmethod
    def restore(self, arrays: Arrays) -> None:
        """Undo `to_arrays`. `space` and `codebook` are already as they were."""
