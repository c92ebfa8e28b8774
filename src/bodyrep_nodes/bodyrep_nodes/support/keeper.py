"""Keeps what a node has learned in its file: resumes it, saves it, and serves `~/save`, `~/load` and `~/reset`."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from bodyrep_msgs.srv import ModelFile
from std_srvs.srv import Trigger

from bodyrep.storage import Stored, discard_drafts, previous
from bodyrep_nodes.support.model_folder import ModelFolder, models_home
from bodyrep_nodes.support.node import BodyrepNode


class Model(Protocol):
    def stored(self) -> Stored: ...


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
        vet: Callable[[M], None] = lambda _: None,
    ) -> None:
        """`replaced` is told of a model that takes over. `vet` may refuse one that a service call loads."""
        default = models_home() / node.get_fully_qualified_name().lstrip("/") / default_name
        self._folder = ModelFolder(Path(node.settings.model or default))
        self._node, self._load, self._touches, self._replaced = node, load, touches, replaced
        self._vet = vet
        self._writer = ThreadPoolExecutor(1)  # A slow disk must not hold up the frames.
        self._writing: Future[None] | None = None
        self.path, self.unsaved = self._folder.model, False
        self.model = load(self.path) if self.path.exists() else new()
        discard_drafts(self.path)
        node.get_logger().info(f"Starting from {touches(self.model)} touches; the model is {self.path}")
        node.serve(ModelFile, "~/save", self._on_save)
        node.serve(ModelFile, "~/load", self._on_load)
        node.serve(Trigger, "~/reset", lambda *_: self._replace(new()))
        node.every(node.settings.autosave, node.guarded(self._autosave))

    def finish(self) -> None:
        if self.unsaved or (self._writing and self._writing.exception()):
            self._save(self.path)
            self._node.get_logger().info(f"Saved {self._touches(self.model)} touches to {self.path}")

    def _save(self, path: Path) -> None:
        wait(filter(None, [self._writing]))  # Or the older model could land last.
        self.model.stored().write(path)

    def _autosave(self) -> None:
        if (last := self._writing) and not last.done():
            return
        failure = last and last.exception()
        if self.unsaved or failure:
            self._writing, self.unsaved = self._writer.submit(self.model.stored().detached().write, self.path), False
        if failure:
            raise failure

    def _on_save(self, request: ModelFile.Request, _: object) -> str:
        self._save(path := self._folder.path(request.name))
        return str(path)

    def _on_load(self, request: ModelFile.Request, _: object) -> str:
        self._vet(model := self._load(path := self._folder.path(request.name)))
        return f"Loaded {path}. {self._replace(model)}".strip()

    def _replace(self, model: M) -> str:
        note = ""
        if self._touches(self.model):
            self._save(kept := previous(self.path))
            note = f"What was learned before is in {kept}."
        self._replaced(model)
        self.model, self.unsaved = model, True
        return note
