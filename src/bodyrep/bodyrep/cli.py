"""The `bodyrep` command. Each subcommand imports what it needs, so that `--help` is quick."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from bodyrep.errors import BodyrepError
from bodyrep.experiments.settings import EXPERIMENTS
from bodyrep.options import add_options, read_options
from bodyrep.settings import LearnSettings, NamingSettings


def _info(options: argparse.Namespace) -> None:
    from bodyrep import storage
    from bodyrep.schema.body_schema import BodySchema

    if storage.read(options.model)[0]["format"] == storage.NAMES:
        from bodyrep.naming.namer import Namer

        namer = Namer.load(options.model, NamingSettings())
        print("touches:", len(namer.worded), "with words and", len(namer.wordless), "without")
        print("patches:", ", ".join(namer.layout.patch_names) or "none")
        print("names:  ", ", ".join(namer.mapper.names_ if namer.worded else []) or "none")
        return
    schema = BodySchema.load(options.model)
    print("method: ", schema.settings.method)
    print("frames: ", "{}x{}".format(*schema.size) if schema.size else "none seen")
    print("joints: ", ", ".join(schema.space.moving) or "none has moved")
    print("touches:", ", ".join(f"{part} {count}" for part, count in schema.touches.items()) or "none")


def _learn(options: argparse.Namespace) -> None:
    from bodyrep.learn import learn

    settings = read_options(options, LearnSettings)
    learn(options.recording, settings, Path(settings.out).expanduser())


def _experiment(options: argparse.Namespace) -> None:
    settings = read_options(options, EXPERIMENTS[options.name][0])
    try:
        from bodyrep.experiments.batch import conduct

        run = import_module(f"bodyrep.experiments.{options.name.replace('-', '_')}").run
    except ModuleNotFoundError as error:
        raise BodyrepError(f'Experiments need {error.name}. In the checkout, run: pip install ".[sim]"') from None
    conduct(run, settings, Path(settings.out or f"out/{options.name}").expanduser())


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="bodyrep", description="A robot learns its own body.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    info = commands.add_parser("info", help="say what a stored model was learned from")
    info.add_argument("model", type=Path)
    info.set_defaults(act=_info)
    learn = commands.add_parser("learn", help="learn the names of body parts from yarpdatadumper logs")
    learn.add_argument("recording", type=Path, nargs="+", help="logs of skin and of recognised text, or their folders")
    add_options(learn, LearnSettings)
    learn.set_defaults(act=_learn)
    experiment = commands.add_parser("experiment", help="measure the learners; writes figures and summary.json")
    experiment.set_defaults(act=_experiment)
    experiments = experiment.add_subparsers(required=True, metavar="NAME", dest="name")
    for name, (kind, purpose) in EXPERIMENTS.items():
        add_options(experiments.add_parser(name, help=purpose), kind)
    options = parser.parse_args(arguments)
    try:
        options.act(options)
    except BodyrepError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
