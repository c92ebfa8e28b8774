"""Reads yarpdatadumper's logs. Each line has a number, one or two times, and the Bottle."""

import heapq
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bodyrep.errors import BodyrepError
from bodyrep.icub.body import SKIN_PARTS, UPPER_BODY
from bodyrep.icub.bottles import MAX_CHARACTERS, excerpt, parse_bottle, recognised_text
from bodyrep.icub.config import RobotSettings
from bodyrep.icub.skin_events import SkinEvents
from bodyrep.icub.skin_vectors import CompensatedSkin, RawSkin
from bodyrep.touch.contact import Contact

SAME_MOMENT = 3600.0  # [s] A second number so near to the sender's time is the receiver's.
_START = re.compile(r"\s*-?\d+\s+(\d+\.\d+)(?:\s+(\d+\.\d{6})(?=\s|$))?")


@dataclass(frozen=True)
class Heard:
    stamp: float
    hypotheses: dict[str, float]


@dataclass(frozen=True)
class Line:
    number: int
    stamp: float
    text: str
    items: list[Any]


def log_file(path: Path) -> Path:
    return path / "data.log" if path.is_dir() else path


def lines_of(path: Path) -> Iterator[Line]:
    """A last line that was cut off, as when the dumper is killed, is left out."""
    number = 0
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, text in enumerate(iter(lambda: file.readline(MAX_CHARACTERS + 99), ""), 1):
                try:
                    if text.strip():
                        yield _line(number, text)
                except BodyrepError:
                    if text.endswith("\n") or number == 1 or file.read(1):
                        raise
    except OSError as error:
        raise BodyrepError(f"Cannot read the log {path}: {error.strerror}.") from None
    except UnicodeError:
        raise BodyrepError(f"{path} is no yarpdatadumper log: it is not UTF-8 text.") from None
    except BodyrepError as error:
        raise BodyrepError(f"{path}, line {number}: {error}") from None


def _line(number: int, text: str) -> Line:
    if not (found := _START.match(text)):
        raise BodyrepError(f"A yarpdatadumper line begins with a number and a time, unlike {excerpt(text.strip())}.")
    stamp = float(found[1])
    rest = text[found.end(2 if found[2] and abs(float(found[2]) - stamp) < SAME_MOMENT else 1) :].strip()
    return Line(number, stamp, rest, parse_bottle(rest))


def read_logs(paths: list[Path]) -> Iterator[Contact | Heard]:
    """The contacts and sentences of several logs, in the order of their times."""
    return heapq.merge(*map(_read, paths), key=lambda each: each.stamp)


def is_skin_or_text(path: Path) -> bool:
    return _reader(path) is not None


def _read(path: Path) -> Iterator[Contact | Heard]:
    if (read := _reader(path)) is None:
        raise BodyrepError(f"{path} holds neither skin events nor text, and no info.log beside it names a skin port.")
    for line in lines_of(path):
        try:
            yield from read(line.stamp, line.items)
        except (ValueError, TypeError) as error:
            raise BodyrepError(f"{path}, line {line.number}: {error}") from None


def _reader(path: Path) -> Callable[[float, list[Any]], list[Any]] | None:
    first: list[Any] = next((line.items for line in lines_of(path) if line.items), [[]])
    if isinstance(first[0], list):
        return SkinEvents().read
    info = path.with_name("info.log")
    about = info.read_text("utf-8", "replace") if info.is_file() else ""
    if isinstance(first[0], str) and "Type: Image" not in about:
        return lambda stamp, items: [Heard(stamp, recognised_text(items))]
    for patch in UPPER_BODY:
        if found := re.search(rf"/skin/{SKIN_PARTS[patch].port}(_comp)?\s", about):
            skin = (CompensatedSkin if found[1] else RawSkin)(patch, RobotSettings.threshold)
            return lambda stamp, items: skin.read(stamp, np.array(items, float))
    return None
