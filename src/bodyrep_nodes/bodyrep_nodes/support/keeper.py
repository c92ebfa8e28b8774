"""Keeps what a node has learned in its file: resumes it, saves it, and serves `~/save`, `~/load` and `~/reset`."""

from collections.abc import Callable
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from bodyrep_msgs.srv import ModelFile
from std_srvs.srv import Trigger

from bodyrep.storage import previous
from bodyrep_nodes.support.model_folder import ModelFolder, models_home
from bodyrep_nodes.support.node import BodyrepNode


class Model(Protocol):
    def save(self, path: Path) -> None: ...


M = TypeVar("M", bound=Model)


class Keeper(Generic[M]):
    """The node has the settings `model` and `autosave`. It sets `unsaved` whenever it learns."""

    def __init__(
        self,
        node: BodyrepNode,
        default_name: str,
        new: Callable[[], M],
        load: Callable[[Path], M],
        touches: Callable[[M], int],
        replaced: Callable[[M], None] = lambda _: None,
    ) -> None:
        """`replaced` is told of a model that takes over."""
        default = models_home() / node.get_fully_qualified_name().lstrip("/") / default_name
        self._folder = ModelFolder(Path(node.settings.model or default))
        self._node, self._load, self._touches, self._replaced = node, load, touches, replaced
        self.path, self.unsaved = self._folder.model, False
        self.model = load(self.path) if self.path.exists() else new()
        node.get_logger().info(f"Starting from {touches(self.model)} touches; the model is {self.path}")
        node.serve(ModelFile, "~/save", self._on_save)
        node.serve(ModelFile, "~/load", self._on_load)
        node.serve(Trigger, "~/reset", lambda *_: self._replace(new()))
        node.every(node.settings.autosave, node.guarded(self._autosave))

    def finish(self) -> None:
        if self.unsaved:
            self.model.save(self.path)
            self._node.get_logger().info(f"Saved {self._touches(self.model)} touches to {self.path}")

    def _autosave(self) -> None:
        if self.unsaved:
            self.model.save(self.path)
            self.unsaved = False

    def _on_save(self, request: ModelFile.Request, _: object) -> str:
        path = self._folder.path(request.name)
        self.model.save(path)
        return str(path)

    def _on_load(self, request: ModelFile.Request, _: object) -> str:
        path = self._folder.path(request.name)
        return f"Loaded {path}. {self._replace(self._load(path))}".strip()

    def _replace(self, model: M) -> str:
        note = ""
        if self._touches(self.model):
            self.model.save(kept := previous(self.path))
            note = f"What was learned before is in {kept}."
        self._replaced(model)
        self.model, self.unsaved = model, True
        return note
