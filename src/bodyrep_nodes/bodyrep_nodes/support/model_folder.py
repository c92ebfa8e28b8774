"""The folder in which a node keeps its model."""

import fcntl
import os
import re
from pathlib import Path
from typing import IO

from bodyrep.errors import ModelFileError


def models_home() -> Path:
    return Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser() / "bodyrep"


def model_file(given: str, namespace: str, usual: str) -> Path:
    """Robots in different namespaces never share the usual file."""
    return Path(given or models_home() / namespace.strip("/") / usual).expanduser().absolute()


def claim(path: Path) -> IO[str]:
    """Lock `path` until the result is closed. Two writers would each undo the other's work."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = path.with_name(f".{path.name}.lock").open("w")
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise ModelFileError(f"Another run is writing {path}. Choose another place.") from None
    except OSError as error:
        raise ModelFileError(f"Cannot write in {path.parent}: {error.strerror}.") from None
    return lock


class ModelFolder:
    def __init__(self, model: Path) -> None:
        self.model = model.expanduser().absolute()
        if self.model.is_dir():
            raise ModelFileError(
                f"{self.model} is a folder. Name the model's file, such as {self.model / 'model.npz'}."
            )
        self._lock = claim(self.model)

    def path(self, name: str) -> Path:
        """The file that a service call names. It cannot lie outside the folder."""
        if not name:
            return self.model
        path = (
            self.model.with_name(name.removesuffix(".npz") + ".npz")
            if re.fullmatch(r"\w[\w .+-]{0,99}", name)
            else None
        )
        if path is None or path.is_symlink():
            raise ModelFileError(
                f"{name!r} is not the name of a plain file in {self.model.parent}, such as 'rake.npz'."
            )
        return path
