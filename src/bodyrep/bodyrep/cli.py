"""The `bodyrep` command. Each subcommand imports what it needs, so that `--help` is quick."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from bodyrep.errors import BodyrepError
from bodyrep.experiments.settings import CompareSettings
from bodyrep.options import add_options, read_options


def _info(options: argparse.Namespace) -> None:
    from bodyrep.schema.body_schema import BodySchema

    schema = BodySchema.load(options.model)
    print("method: ", schema.settings.method)
    print("frames: ", "{}x{}".format(*schema.size) if schema.size else "none seen")
    print("joints: ", ", ".join(schema.space.moving) or "none has moved")
    print("touches:", ", ".join(f"{part} {count}" for part, count in schema.touches.items()) or "none")


def _compare(options: argparse.Namespace) -> None:
    settings = read_options(options, CompareSettings)
    try:
        from bodyrep.experiments.compare import compare
    except ModuleNotFoundError as error:
        raise BodyrepError(f'Experiments need {error.name}. In the checkout, run: pip install ".[sim]"') from None
    compare(settings)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="bodyrep", description="A robot learns its own body.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    info = commands.add_parser("info", help="say what a stored model was learned from")
    info.add_argument("model", type=Path)
    info.set_defaults(act=_info)
    experiment = commands.add_parser("experiment", help="measure the learners; writes figures and summary.json")
    experiments = experiment.add_subparsers(required=True, metavar="NAME")
    compare = experiments.add_parser("compare", help="the default learner beside the published one, on many arms")
    add_options(compare, CompareSettings)
    compare.set_defaults(act=_compare)
    options = parser.parse_args(arguments)
    try:
        options.act(options)
    except BodyrepError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
