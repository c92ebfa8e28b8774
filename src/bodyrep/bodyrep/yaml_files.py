"""Reads a user's YAML file."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, TypeVar

import yaml

from bodyrep.declarations import Settings, refuse_unknown
from bodyrep.errors import SettingError

S = TypeVar("S", bound=Settings)
MAX_BYTES = 2**18


class _Loader(yaml.SafeLoader):
    """PyYAML lets a repeated key silently replace the first, and an alias multiply a small file."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.MarkedYAMLError(problem="aliases are not taken", problem_mark=self.peek_event().start_mark)
        return super().compose_node(parent, index)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value!r} is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_mapping(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise SettingError(f"{path} is larger than {MAX_BYTES} bytes.")
        with path.open("rb") as file:
            content = yaml.load(file, _Loader)
    except OSError as error:
        raise SettingError(f"Cannot read {path}: {error.strerror}.") from None
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise SettingError(f"{path} is no valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(content, dict | None):
        raise SettingError(f"{path} must hold keys and their values.")
    return {str(key): value for key, value in (content or {}).items()}


def table(given: Mapping[str, Any], key: str, known: Collection[str]) -> dict[str, Any]:
    """The keys and values under `key`."""
    if not isinstance(found := given.get(key) or {}, dict):
        raise SettingError(f"'{key}' is a table, with keys such as {next(iter(known))}; not {str(found)[:60]!r}.")
    refuse_unknown(map(str, found), known)
    return found


def as_typed(kind: type[S], values: Mapping[str, Any]) -> S:
    """As people type them: a key may be left empty, a list may lack its brackets, and a number may be quoted."""
    declarations, typed = kind.declarations(), {}
    for name, value in values.items():
        if isinstance(value, str):
            typed[name] = declarations[name].parse(name, value.strip())
        elif isinstance(value, list):  # Some drivers call their joints 1, 2, 3.
            typed[name] = [str(each) if type(each) is int else each for each in value]
        elif value is not None:
            typed[name] = str(value) if type(value) is int and isinstance(declarations[name].default, str) else value
    return kind(**typed)
