"""What both demos do as commands: options, the output folder, and the exit status."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bodyrep.declarations import Settings
from bodyrep.errors import BodyrepError
from bodyrep.folders import results_folder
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
        out = results_folder(settings.out, parser.prog.split()[-1])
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
