"""A robot learns its own body from camera, joint angles and touch. This package never imports ROS."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bodyrep.errors import BodyrepError
    from bodyrep.model import BodyModel
    from bodyrep.naming.estimator import WordMapper
    from bodyrep.schema.events import Event
    from bodyrep.schema.field import Field
    from bodyrep.vision.saliency import Saliency

__all__ = ["BodyModel", "BodyrepError", "Event", "Field", "Saliency", "WordMapper"]

_HOMES = {
    "BodyModel": "model",
    "BodyrepError": "errors",
    "Event": "schema.events",
    "Field": "schema.field",
    "Saliency": "vision.saliency",
    "WordMapper": "naming.estimator",
}


def __getattr__(name: str) -> Any:
    # On demand, so that a node or `bodyrep --help` pays only for what it uses.
    if name not in _HOMES:
        raise AttributeError(f"module 'bodyrep' has no attribute {name!r}")
    return getattr(import_module(f"bodyrep.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
