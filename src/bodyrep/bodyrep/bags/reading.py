"""Streams the messages of an mcap, db3 or ROS 1 bag."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from bodyrep.errors import RecordingError

SUFFIXES = (".mcap", ".db3", ".bag")
REPAIRS = {".mcap": "mcap recover", ".db3": "sqlite3 FILE .recover", ".bag": "rosbag reindex"}


@dataclass(frozen=True)
class Topic:
    name: str
    kind: str
    """Such as `Image`, or the full type of one that is no standard message."""
    count: int


@dataclass(frozen=True)
class Message:
    topic: str
    arrived: float
    content: Any
    """None if it cannot be decoded."""

    @property
    def stamp(self) -> float:
        """Its header's. Zero without one."""
        header = getattr(self.content, "header", None)
        return header.stamp.sec + header.stamp.nanosec * 1e-9 if header else 0.0


class Bag:
    """Its files are read in turn. A damaged one ends early, or is left out, and `damage` says so."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.damage: list[str] = []
        self._readers: list[AnyReader] = []
        for file in (file for path in paths for file in _files(path)):
            try:
                self._readers.append(_opened(file))
            except Exception as error:  # rosbags passes on whatever its parsers and decompressors raise.
                repair = f" If it was cut off, `{REPAIRS[file.suffix]}` may mend it." if file.suffix in REPAIRS else ""
                self.damage.append(f"Cannot read {file}: {_reason(error)}.{repair}")
        if not self._readers:
            raise RecordingError(" ".join(self.damage))
        self._readers.sort(key=lambda reader: reader.start_time)
        self.seconds = sum(max(reader.duration, 0) for reader in self._readers) * 1e-9
        self.topics: dict[str, Topic] = {}
        for connection in (each for reader in self._readers for each in reader.connections):
            known = self.topics.get(connection.topic)
            kind = re.sub(r"^(std|sensor|geometry|bodyrep)_msgs/msg/", "", connection.msgtype)
            self.topics[connection.topic] = Topic(
                connection.topic, kind, connection.msgcount + (known.count if known else 0)
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for reader in self._readers:
            reader.close()

    def messages(self, topics: Collection[str]) -> Iterator[Message]:
        for reader in self._readers:
            if not (connections := [each for each in reader.connections if each.topic in topics]):
                continue
            source = reader.messages(connections)
            while entry := self._next(reader, source):
                connection, arrived, raw = entry
                try:
                    content = reader.deserialize(raw, connection.msgtype)
                except Exception:  # As above.
                    content = None
                yield Message(connection.topic, arrived * 1e-9, content)

    def _next(self, reader: AnyReader, source: Iterator[Any]) -> Any:
        try:
            return next(source, None)
        except Exception as error:  # As above.
            if (
                note := f"{reader.paths[0]} is damaged, and was read up to there: {_reason(error)}."
            ) not in self.damage:
                self.damage.append(note)
            return None


def _parts(path: Path) -> list[Path]:
    found = sorted(path.iterdir()) if path.is_dir() else [path]
    return [file for file in found if file.suffix in SUFFIXES and not file.name.startswith(".")]


def _files(path: Path) -> list[Path]:
    """The files themselves, since a recorder that was killed leaves no metadata.yaml, and a broken last file."""
    if not path.exists():
        raise RecordingError(f"There is no {path}.")
    folder = path.parent if path.name == "metadata.yaml" else path
    metadata = (folder if folder.is_dir() else folder.parent) / "metadata.yaml"
    try:
        if metadata.is_file() and re.search(rb"compression_format: *['\"]?\w", metadata.read_bytes()):
            return [metadata.parent]  # Only that file says how to unpack the others.
        if any(file.suffix == ".zstd" for file in [folder, *folder.glob("*")]):
            raise RecordingError(f"{path} is compressed, and has no metadata.yaml. Unpack its files with zstd -d.")
        if not (parts := _parts(folder)):
            raise RecordingError(f"{path} is no bag. One is a {', '.join(SUFFIXES)} file, or a folder that holds some.")
    except OSError as error:
        raise RecordingError(f"Cannot read {path}: {error.strerror}.") from None
    return parts


def _opened(file: Path) -> AnyReader:
    reader = AnyReader([file], default_typestore=get_typestore(Stores.ROS2_JAZZY))  # Old db3 files define no types.
    reader.open()
    return reader


def _reason(error: Exception) -> str:
    return " ".join(str(error).split())[:200].rstrip(".") or type(error).__name__
