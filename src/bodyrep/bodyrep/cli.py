"""The `bodyrep` command. Each subcommand imports what it needs, so that `--help` is quick."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType

from bodyrep.declarations import Settings
from bodyrep.errors import BodyrepError, RecordingError, SettingError
from bodyrep.experiments.settings import EXPERIMENTS
from bodyrep.folders import results_folder
from bodyrep.options import add_options, read_options
from bodyrep.settings import BagSettings, LearnSettings, NamingSettings

BAG_FILES = (".mcap", ".db3", ".bag", ".zstd", ".active")


def _module(name: str, install: str = "rosbags") -> ModuleType:
    try:
        return import_module(f"bodyrep.{name}")
    except ModuleNotFoundError as error:
        raise BodyrepError(f"This needs {error.name}. Run: pip install {install}") from None


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _is_bag(path: Path) -> bool:
    if not path.exists():
        raise RecordingError(f"There is no {path}.")
    return path.name == "metadata.yaml" or any(file.suffix in BAG_FILES for file in [path, *path.glob("*")])


def _check(options: argparse.Namespace) -> None:
    _module("commands.bags").check(options.recording, read_options(options, BagSettings))


def _learn(options: argparse.Namespace) -> None:
    settings, bag = read_options(options, LearnSettings), _is_bag(options.recording[0])
    other: type[Settings] = NamingSettings if bag else BagSettings
    for name in other.declarations().keys() - {"seed", "method"}:
        if getattr(options, name) is not None:
            raise SettingError(f"--{name.replace('_', '-')} is not for {'a bag' if bag else 'dumper logs'}.")
    _module("commands.bags" if bag else "commands.logs").learn(options.recording, settings)


def _experiment(options: argparse.Namespace) -> None:
    settings, extra = read_options(options, EXPERIMENTS[options.name][0]), '".[sim]", in the checkout'
    run = _module(f"experiments.{options.name.replace('-', '_')}", extra).run
    _module("experiments.batch", extra).conduct(run, settings, results_folder(settings.out, options.name))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bodyrep", description="A robot learns its own body.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    check = commands.add_parser("check", help="say what a bag holds, and whether it can be learned from")
    check.add_argument("recording", type=_path, nargs="+", help="an mcap, db3 or ROS 1 bag, or its folder")
    add_options(check, BagSettings)
    check.set_defaults(act=_check)

    learn = commands.add_parser("learn", help="learn the hand from a bag, or names from yarpdatadumper logs")
    learn.add_argument("recording", type=_path, nargs="+", help="a bag; or logs of skin and of text, or their folders")
    add_options(learn, LearnSettings)
    learn.set_defaults(act=_learn)

    info = commands.add_parser("info", help="say what a stored model was learned from")
    info.add_argument("model", type=_path)
    info.set_defaults(act=lambda options: _module("commands.describe").info(options.model))

    report = commands.add_parser("report", help="draw a stored model")
    report.add_argument("model", type=_path)
    report.add_argument(
        "--out", type=_path, help="an .html file, or a folder for report.html; by default beside the model"
    )
    report.set_defaults(act=lambda options: _module("commands.describe").report(options.model, options.out))

    experiment = commands.add_parser("experiment", help="measure the learners; writes figures and summary.json")
    experiment.set_defaults(act=_experiment)
    experiments = experiment.add_subparsers(required=True, metavar="NAME", dest="name")
    for name, (kind, purpose) in EXPERIMENTS.items():
        add_options(experiments.add_parser(name, help=purpose), kind)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        options.act(options)
    except BodyrepError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
