"""Command-line options from declared settings."""

import argparse
from typing import Any, TypeVar

from bodyrep.declarations import Settings

S = TypeVar("S", bound=Settings)


def add_options(parser: argparse.ArgumentParser, kind: type[Settings]) -> None:
    for name, declaration in kind.declarations().items():
        details: dict[str, Any] = {"help": declaration.meaning.replace("%", "%%")}
        if isinstance(declaration.default, bool):
            details["action"] = argparse.BooleanOptionalAction
        elif declaration.default == ():
            details["help"] += " Separate them with commas."
        elif declaration.default != "":
            details["help"] += f" ({declaration.allowed}; default {declaration.default})".replace("%", "%%")
        parser.add_argument("--" + name.replace("_", "-"), **details)


def read_options(options: argparse.Namespace, kind: type[S]) -> S:
    given = {name: getattr(options, name) for name in kind.declarations()}
    return kind.from_text({name: str(value) for name, value in given.items() if value is not None})
