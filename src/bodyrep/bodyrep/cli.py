"""The `bodyrep` command. Each subcommand imports what it needs, so that `--help` is quick."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from bodyrep.errors import BodyrepError


def _info(options: argparse.Namespace) -> None:
    from bodyrep.schema.body_schema import BodySchema

    schema = BodySchema.load(options.model)
    print("method: ", schema.settings.method)
    print("frames: ", "{}x{}".format(*schema.size) if schema.size else "none seen")
    print("joints: ", ", ".join(schema.space.moving) or "none has moved")
    print("touches:", ", ".join(f"{part} {count}" for part, count in schema.touches.items()) or "none")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="bodyrep", description="A robot learns its own body.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    info = commands.add_parser("info", help="say what a stored model was learned from")
    info.add_argument("model", type=Path)
    info.set_defaults(act=_info)
    options = parser.parse_args(arguments)
    try:
        options.act(options)
    except BodyrepError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
