"""A model file: a NumPy .npz of plain arrays with a JSON header. It holds no pickle."""

import copy
import glob
import itertools
import json
import os
import uuid
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bodyrep.errors import ModelFileError

BODY_MODEL, NAMES = "bodyrep-body-model", "bodyrep-names"
VERSIONS = {BODY_MODEL: 2, NAMES: 1}
MAX_BYTES = 256 * 2**20  # Unpacked. A full model has under 60 MB.


def previous(model: Path) -> Path:
    """An unused name for a model that something else is about to replace."""
    names = (model.with_suffix(f".previous{number}.npz") for number in itertools.count(1))
    return next(name for name in names if not name.exists())


@dataclass(frozen=True)
class Stored:
    kind: str
    header: Mapping[str, Any]
    arrays: Mapping[str, np.ndarray]

    def detached(self) -> "Stored":
        """A copy that another thread can write while the model goes on learning."""
        return copy.deepcopy(self)

    def write(self, path: Path) -> None:
        """Replace `path` in one step, so that a crash or a full disk leaves the previous file whole."""
        path = path.resolve()
        header = json.dumps({"format": self.kind, "version": VERSIONS[self.kind], **self.header})
        contents: dict[str, Any] = {"header": header, **self.arrays}
        draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.tmp")
        try:
            if path.is_file() and path.stat().st_size:
                _refuse_to_replace_another(path, self.kind)
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with draft.open("xb") as file:
                    np.savez_compressed(file, **contents)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
        except OSError as error:
            raise ModelFileError(f"Cannot save the model to {path}: {error.strerror}.") from error


def discard_drafts(path: Path) -> None:
    """Those that killed writers have left. Only for the holder of the file's lock."""
    path = path.resolve()
    for draft in path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 32}.tmp"):
        draft.unlink(missing_ok=True)


def _refuse_to_replace_another(path: Path, kind: str) -> None:
    try:
        read(path, kind, header_only=True)
    except ModelFileError as error:
        raise ModelFileError(f"{error} It is left as it is; save under another name.") from None


def read(path: Path, kind: str = "", header_only: bool = False) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > MAX_BYTES:
            raise ValueError(f"it unpacks to {size} bytes, and the limit is {MAX_BYTES}")
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            arrays = {name: stored[name] for name in stored if name == "header" or not header_only}
        header = json.loads(str(arrays.pop("header", "{}")))
        if not isinstance(header, dict) or header.get("format") not in list(VERSIONS):
            raise ValueError("it has no bodyrep header")
    except OSError as error:
        raise ModelFileError(f"Cannot read the model {path}: {error.strerror or error}.") from error
    except (ValueError, EOFError, MemoryError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise ModelFileError(f"{path} is damaged, or is no bodyrep model: {error}.") from error
    if header["format"] != (kind := kind or header["format"]):
        raise ModelFileError(f"{path} has the format {header['format']}, not {kind}.")
    if header.get("version") not in range(1, VERSIONS[kind] + 1):
        raise ModelFileError(
            f"{path} has format version {header.get('version')}, and this bodyrep reads up to {VERSIONS[kind]}. "
            "Update bodyrep."
        )
    return header, arrays
