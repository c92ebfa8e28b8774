"""What both demos do as commands: options, the output folder, and the exit status."""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bodyrep.declarations import Settings
from bodyrep.errors import BodyrepError, SettingError
from bodyrep.options import add_options, read_options
from bodyrep.storage import previous
from bodyrep_nodes.demo.spinner import Stopped
from bodyrep_nodes.executables import StopRequest
from bodyrep_nodes.support.model_folder import claim


def run_demo(
    parser: argparse.ArgumentParser, kind: type[Settings], play: Callable[[Any, Path], None], stop: StopRequest
) -> int:
    add_options(parser, kind)
    try:
        settings: Any = read_options(parser.parse_args(), kind)
        out = _output_folder(settings.out, parser.prog.split()[-1])
        with claim(out / "summary.json"):
            for stale in ("summary.json", "report.html", "learning.gif"):
                (out / stale).unlink(missing_ok=True)
            play(settings, out)
    except Stopped:
        print(f"Stopped. What was learned is in {out}", file=sys.stderr)
        return 128 + stop.signal
    except BodyrepError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


def set_aside(model: Path) -> None:
    with claim(model):
        if model.exists():
            model.replace(previous(model))


def _output_folder(out: str, task: str) -> Path:
    try:
        folder = Path(out or "out").expanduser().absolute()
        folder.mkdir(parents=True, exist_ok=True)
        return folder if out else Path(tempfile.mkdtemp(prefix=time.strftime(f"{task}-%Y%m%d-%H%M%S-"), dir=folder))
    except OSError as error:
        raise SettingError(f"Cannot write results to {folder}: {error.strerror}.") from None
