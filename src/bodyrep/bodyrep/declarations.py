"""How a setting is declared. Validation, ROS parameters, options and the reference follow from that."""

import dataclasses
import difflib
import numbers
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from bodyrep.errors import SettingError

T = TypeVar("T")


@dataclass(frozen=True)
class Declaration:
    """One setting. Its type is that of its default; a tuple holds strings."""

    default: Any
    meaning: str
    unit: str = ""
    limits: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()

    @property
    def default_text(self) -> str:
        if isinstance(self.default, tuple):
            return f"[{', '.join(self.default)}]"
        return str(self.default).lower() if isinstance(self.default, bool) else str(self.default)

    @property
    def allowed(self) -> str:
        if self.limits:
            return f"{self.limits[0]:,} to {self.limits[1]:,} {self.unit}".strip()
        if isinstance(self.default, tuple):
            return f"a list of {', '.join(self.choices) or 'names'}"
        return ", ".join(self.choices) or ("true, false" if isinstance(self.default, bool) else "text")

    def check(self, name: str, value: Any) -> Any:
        """Return `value` as the declared type. 1 passes for 1.0, and 1.0 for 1."""
        kind = type(self.default)
        if kind in (int, float):
            number: Any = value
            low, high = self.limits or (-(2**53), 2**53)
            fits = isinstance(value, numbers.Real) and not isinstance(value, bool)
            fits = fits and low <= number <= high and kind(number) == number
        elif kind is tuple:
            fits = isinstance(value, list | tuple) and all(map(self._is_choice, value))
        else:
            fits = isinstance(value, bool) if kind is bool else self._is_choice(value)
        if not fits:
            whole = "a whole number, " if kind is int else ""
            raise SettingError(f"Setting '{name}' cannot be {value!r}. It takes: {whole}{self.allowed}.")
        return kind(value)

    def parse(self, name: str, text: str) -> Any:
        """Read the value as a user types it on a command line."""
        kind = type(self.default)
        value: Any = text
        if kind is bool:
            value = {"true": True, "1": True, "false": False, "0": False}.get(text.strip().lower(), text)
        elif kind is tuple:
            value = [each.strip() for each in text.split(",") if each.strip()]
        elif text.lower() in self.choices:
            value = text.lower()
        elif kind in (int, float):
            try:
                value = int(text) if text.lstrip("-").isdecimal() else float(text)
            except ValueError:
                value = text
        return self.check(name, value)

    def _is_choice(self, value: Any) -> bool:
        return isinstance(value, str) and (not self.choices or value in self.choices)


def setting(default: T, meaning: str, **details: Any) -> T:
    declaration = Declaration(default, meaning, **details)
    return dataclasses.field(default=default, metadata={"declaration": declaration})


@dataclass(frozen=True)
class Settings:
    """Base of each group of settings; checks every value on construction."""

    def __post_init__(self) -> None:
        for name, declaration in self.declarations().items():
            object.__setattr__(self, name, declaration.check(name, getattr(self, name)))

    @classmethod
    def declarations(cls) -> dict[str, Declaration]:
        return {field.name: field.metadata["declaration"] for field in dataclasses.fields(cls)}

    @classmethod
    def within(cls, wider: "Settings", **changes: Any) -> Self:
        """These settings as `wider` has them."""
        return cls(**{name: value for name, value in vars(wider).items() if name in cls.declarations()} | changes)

    @classmethod
    def from_mapping(cls, values: Mapping[str, Any]) -> Self:
        refuse_unknown(values, cls.declarations())
        return cls(**values)

    @classmethod
    def from_text(cls, texts: Mapping[str, str]) -> Self:
        declarations = cls.declarations()
        refuse_unknown(texts, declarations)
        return cls(**{name: declarations[name].parse(name, text) for name, text in texts.items()})


def redeclared(kind: type[Settings], name: str) -> Any:
    """One setting of another group."""
    return setting(**vars(kind.declarations()[name]))


def refuse_unknown(names: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    for name in names:
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            hint = f"Did you mean '{close[0]}'?" if close else f"The settings are: {', '.join(known)}."
            raise SettingError(f"There is no setting '{name}'. {hint}")
