"""Settings are declared once, here. Validation, ROS parameters, options and the reference follow from that."""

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
    def from_mapping(cls, values: Mapping[str, Any]) -> Self:
        refuse_unknown(values, cls.declarations())
        return cls(**values)

    @classmethod
    def from_text(cls, texts: Mapping[str, str]) -> Self:
        declarations = cls.declarations()
        refuse_unknown(texts, declarations)
        return cls(**{name: declarations[name].parse(name, text) for name, text in texts.items()})


def refuse_unknown(names: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    for name in names:
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            hint = f"Did you mean '{close[0]}'?" if close else f"The settings are: {', '.join(known)}."
            raise SettingError(f"There is no setting '{name}'. {hint}")


CHANNELS = ("intensity", "colour", "orientation", "flicker", "flow")
CUES = ("saliency", "posture_map", "touch")
METHODS = ("extremity", "hebbian")


@dataclass(frozen=True)
class Seeded(Settings):
    seed: int = setting(0, "Seeds every random choice.", limits=(0, 2**31 - 1))


@dataclass(frozen=True)
class VisionSettings(Seeded):
    channels: tuple[str, ...] = setting(CHANNELS, "The saliency channels that are on.", choices=CHANNELS)


@dataclass(frozen=True)
class PostureSettings(Seeded):
    joints: tuple[str, ...] = setting((), "The joints that make up a posture; empty for all that move.")
    map_side: int = setting(8, "The posture map has this many units each way.", limits=(2, 32))


@dataclass(frozen=True)
class MethodChoice(Settings):
    method: str = setting(
        "extremity", "The learner: `extremity` is ours, `hebbian` the published one.", choices=METHODS
    )


@dataclass(frozen=True)
class SchemaSettings(MethodChoice):
    working_part: str = setting("hand", "The part at the arm's far end, which also feels a held tool.")
    camera_delay: float = setting(
        0.0, "How much later a frame is stamped than the moment that it shows.", unit="s", limits=(-1, 1)
    )
    ignore: tuple[str, ...] = setting(
        (), "Cues to do without. Without touch, `hebbian` learns from every frame.", choices=CUES
    )
    beta: float = setting(
        100.0, "`hebbian`: how fast posture activity falls off from the winner.", unit="1/rad²", limits=(0, 10_000)
    )
    gamma: float = setting(
        1.0, "`hebbian`: how fast attention falls off from the attended cell.", unit="1/cell²", limits=(0, 1000)
    )
    epsilon: float = setting(0.05, "`hebbian`: the learning rate.", limits=(0.0001, 100))


@dataclass(frozen=True)
class ModelSettings(VisionSettings, PostureSettings, SchemaSettings):
    """Everything that `BodyModel` takes."""


@dataclass(frozen=True)
class TouchSettings(Settings):
    patch: str = setting("hand", "The part of the body that the switch is on.")
    release_after: float = setting(
        0.0, "Silence after which the switch counts as released; 0 waits for false.", unit="s", limits=(0, 10)
    )


@dataclass(frozen=True)
class VirtualSkinSettings(Seeded):
    noise: float = setting(0.0, "The share of words that are drawn again at random.", limits=(0, 1))
    realistic: bool = setting(False, "Press discs, unevenly often, on faulty skin. The paper presses whole modules.")
    dead: float = setting(0.1, "`realistic`: the share of taxels that never answer.", limits=(0, 0.9))
    dropout: float = setting(0.2, "`realistic`: the chance that a pressed taxel does not answer.", limits=(0, 0.9))
    strays: float = setting(2.0, "`realistic`: how many other taxels of the patch answer to a touch.", limits=(0, 100))


@dataclass(frozen=True)
class VirtualTeacherSettings(VirtualSkinSettings):
    layout: tuple[str, ...] = setting(("paper",), "The skin's layout files. A table's `part` column gives the names.")
    duration: float = setting(3.0, "How long a touch lasts.", unit="s", limits=(0.001, 60))
    pause: float = setting(0.5, "The time between two touches.", unit="s", limits=(0, 60))
    rate: float = setting(10.0, "How often a touch is sampled.", unit="Hz", limits=(1, 1000))
    touches: int = setting(0, "Stop after so many touches; 0 never does.", limits=(0, 10**9))
    named: int = setting(0, "Say nothing after so many touches; 0 always speaks.", limits=(0, 10**9))


NAMING_METHODS = ("forest", "one_step", "sequential", "sequential_code")


@dataclass(frozen=True)
class MapperSettings(Seeded):
    method: str = setting("forest", "The learner: `forest` is ours, the others published.", choices=NAMING_METHODS)
    forgetting: float = setting(0.0, "The share of its weight that a word loses with each later one.", limits=(0, 0.9))
    min_confidence: float = setting(0.3, "`forest`: a name that is less likely is not given.", limits=(0, 1))


@dataclass(frozen=True)
class NamingSettings(MapperSettings):
    layout: tuple[str, ...] = setting(
        (), "The skin's layout files, or `paper`. Other taxels are added as they are felt."
    )
    homunculus: str = setting("", "A homunculus file for that layout. A published method otherwise trains its own.")
    window: float = setting(2.0, "How long before or after a touch its name may be said.", unit="s", limits=(0, 30))


@dataclass(frozen=True)
class LearnSettings(NamingSettings):
    out: str = setting("out/learned", "The folder for names.npz, report.html and summary.json.")


AUDIO_RATES = (8000, 192_000)
PAPERS_NAMES = (
    *("torso", "upper arm", "forearm", "palm", "thumb"),
    *("index finger", "middle finger", "ring finger", "little finger"),
)
OPENINGS = ("this is your", "this is the", "that is your", "here is your", "i am touching your", "your")


@dataclass(frozen=True)
class RecogniserSettings(Settings):
    vocabulary: tuple[str, ...] = setting((*PAPERS_NAMES, "hand"), "The names that may be said.")
    openings: tuple[str, ...] = setting(OPENINGS, "What may be said before a name. The questions are always known.")
    pronunciations: tuple[str, ...] = setting((), "For words that the dictionary lacks, such as `icub=AY K AH B`.")
