"""Reads skin layouts: the paper's, iCub position files, and tables of taxels. docs/naming.md has the formats."""

import csv
import dataclasses
import difflib
import math
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from bodyrep.errors import SkinError
from bodyrep.touch.layout import MAX_NUMBER, MAX_TAXELS, NOWHERE, SkinLayout, Taxel

Source = str | os.PathLike[str]

SHIPPED = {"paper": Path(__file__).parent / "layouts/paper.csv"}
MAX_BYTES = 8 * 2**20
COLUMNS = ("patch", "taxel", "module", "x", "y", "z", "part")
FARTHEST = 5.0  # [m]
SLOTS, THERMAL_PADS = 12, (6, 10)  # of an iCub's triangle


def read_layout(sources: Source | Iterable[Source]) -> SkinLayout:
    return SkinLayout(read_taxels(sources))


def read_taxels(sources: Source | Iterable[Source]) -> list[Taxel]:
    """Each source is `paper`, a file, or `patch=file`, which gives the file's taxels to that patch."""
    listed = [sources] if isinstance(sources, str) or not isinstance(sources, Iterable) else sources
    return [taxel for source in listed for taxel in _read(str(source))]


def _read(source: str) -> list[Taxel]:
    if renamed := re.fullmatch(r"(\w+)=(.+)", source):
        return [dataclasses.replace(taxel, patch=renamed[1]) for taxel in _read(renamed[2])]
    path = SHIPPED.get(source) or Path(source).expanduser()
    try:
        if path.stat().st_size > MAX_BYTES:
            raise SkinError(f"it is larger than {MAX_BYTES} bytes")
        lines = path.read_text("utf-8-sig").splitlines(keepends=True)
        icub = any(line.strip().lower() == "[calibration]" for line in lines)
        if not (taxels := list((_icub_positions if icub else _table)(lines, path.stem))):
            raise SkinError("it lists no taxels")
    except OSError as error:
        raise SkinError(f"Cannot read the layout {path}: {error.strerror}.") from None
    except UnicodeError:
        raise SkinError(f"Cannot read the layout {path}: save it as UTF-8 text.") from None
    except (SkinError, csv.Error) as error:
        raise SkinError(f"Cannot read the layout {path}: {error}.") from None
    return taxels


def _position(texts: list[str], line: int) -> tuple[float, ...]:
    try:
        position = tuple(float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-")) for text in texts)
    except ValueError:
        raise SkinError(f"line {line} has the position {' '.join(texts)!r}, which is not all numbers") from None
    if not math.hypot(*position) < FARTHEST:
        raise SkinError(f"line {line} has the position {' '.join(texts)!r}; positions are in metres")
    return position


def _icub_positions(lines: list[str], stem: str) -> Iterator[Taxel]:
    header: dict[str, list[str]] = {}
    positions = []
    for line, text in enumerate(lines, 1):
        if not (fields := re.split(r"//|#", text)[0].replace("(", " ").replace(")", " ").split()):
            continue
        if "[calibration]" not in header:
            header[fields[0].lower()] = fields[1:]
        elif len(fields) == 6:
            positions.append(_position(fields[:3], line))
        else:
            raise SkinError(f"line {line} has {len(fields)} values, not x y z and a normal")
    by_slot = [str(number // SLOTS) if any(position) else "-1" for number, position in enumerate(positions)]
    modules = header.get("taxel2repr", by_slot)
    if len(modules) < len(positions) or not all(re.fullmatch(r"-?\d+", module) for module in modules):
        raise SkinError(f"taxel2Repr needs a whole number for each of the {len(positions)} rows")
    if any(not module.startswith("-") for module in modules[len(positions) :]):
        raise SkinError(f"it ends after {len(positions)} rows, before the last taxel in taxel2Repr")
    sizes, patch = Counter(modules), header.get("name") or [stem]
    for number, (module, position) in enumerate(zip(modules, positions, strict=False)):
        # Some files leave thermal pads unmarked. Only fingertips, which have no positions, use all twelve slots.
        thermal = sizes[module] == SLOTS and number % SLOTS in THERMAL_PADS and any(position)
        if not (module.startswith("-") or thermal):
            yield Taxel(patch[0].strip('"'), number, module, position if any(position) else NOWHERE)


def _table(lines: list[str], stem: str) -> Iterator[Taxel]:
    start, delimiter, names = _header(lines)
    reader, count = csv.reader(lines[start + 1 :], delimiter=delimiter, skipinitialspace=True), 0
    for cells in reader:
        line, cells = start + 1 + reader.line_num, [cell.strip() for cell in cells]
        if not any(cells) or cells[0].startswith("#") or [cell.lower() for cell in cells] == names:
            continue
        if re.fullmatch(r"(grand |sub)?totals?:?|sum:?", next(filter(None, cells)), re.IGNORECASE):
            continue  # A spreadsheet's count of the taxels is none itself.
        if any(cells[len(names) :]):
            raise SkinError(f"line {line} has more cells than the header")
        row = dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
        if not (patch := row.get("patch", stem)):
            raise SkinError(f"line {line} names no patch")
        place = [row.get(axis, "0") for axis in "xyz"]
        position = _position(place, line) if any(map(row.get, "xyz")) else NOWHERE
        for numbers in _spans(row["taxel"], line):
            if (count := count + len(numbers)) > MAX_TAXELS:
                raise SkinError(f"it lists more than {MAX_TAXELS} taxels")
            yield from (Taxel(patch, each, row.get("module", ""), position, row.get("part", "")) for each in numbers)


def _header(lines: list[str]) -> tuple[int, str, list[str]]:
    for index, text in enumerate(lines):
        for delimiter in ",;\t|":
            names = [name.strip().lower() for name in next(csv.reader([text], delimiter=delimiter), [])]
            if "taxel" in names:
                for name in names:
                    mistyped = name not in COLUMNS and difflib.get_close_matches(name, COLUMNS, cutoff=0.7)
                    if mistyped or (name in COLUMNS and names.count(name) > 1):
                        raise SkinError(f"the column {name!r} is unknown or repeated; they are {', '.join(COLUMNS)}")
                return index, delimiter, names
    raise SkinError("it has neither an iCub's [calibration] line, nor a header with the column 'taxel'")


def _spans(cell: str, line: int) -> Iterator[range]:
    for span in cell.split() or [""]:
        found = re.fullmatch(r"(\d{1,10})(?:\.0|-(\d{1,10}))?", span)
        if not (found and int(found[1]) <= int(found[2] or found[1]) <= MAX_NUMBER):
            raise SkinError(f"line {line} has the taxel {cell!r}; write numbers from 0, or ranges such as 0-11")
        yield range(int(found[1]), int(found[2] or found[1]) + 1)
