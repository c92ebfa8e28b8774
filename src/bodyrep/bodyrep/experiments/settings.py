"""The experiments' settings, apart from their slow imports."""

from dataclasses import dataclass

from bodyrep.declarations import Settings, setting
from bodyrep.testbed.conditions import ARMS


@dataclass(frozen=True)
class ExperimentSettings(Settings):
    out: str = setting("", "The folder for the figures and summary.json; empty for a new one under `out/`.")
    seed: int = setting(200, "The first seed. Those below were used for tuning.", limits=(0, 2**31 - 1000))
    seeds: int = setting(5, "How many seeds to run.", limits=(1, 1000))
    jobs: int = setting(0, "Runs at a time; 0 for one on each core.", limits=(0, 1024))

    @property
    def all_seeds(self) -> range:
        return range(self.seed, self.seed + self.seeds)


@dataclass(frozen=True)
class ArmChoice(ExperimentSettings):
    arms: str = setting("held-out", "The arms to run.", choices=tuple(ARMS))


@dataclass(frozen=True)
class CompareSettings(ArmChoice):
    touches: int = setting(100, "Touches in each run.", limits=(2, 10_000))
    long_runs: bool = setting(True, "Add the published model's 1000 touches, and the posture map's ablation.")
    franka: str = setting("", "The folder of the Franka recordings, to test on real video too.")


@dataclass(frozen=True)
class SevenCasesSettings(ExperimentSettings):
    touches: int = setting(1000, "Touches in each case.", limits=(10, 5000))
    other_seeds: int = setting(2, "How many seeds each of the other scenes gets.", limits=(0, 1000))


STORIES = ("swaps", "bumps", "gaze", "tools", "quiet")


@dataclass(frozen=True)
class ChangesSettings(ArmChoice):
    story: str = setting("all", "What happens to the robot.", choices=("all", *STORIES))


@dataclass(frozen=True)
class BodyWordsSettings(ExperimentSettings):
    full: bool = setting(False, "Add the sizes 6381 and 63806.")
    largest: int = setting(3190, "Without `full`, leave out the sizes above this.", limits=(64, 63806))
    homunculus: str = setting("", "A published homunculus (`.mat`) or a kept one (`.npy`); empty to train our own.")
    masks: bool = setting(True, "Train our own homunculus with receptive-field masks.")
    realistic: bool = setting(False, "Press discs on faulty skin, not the paper's whole modules.")
    icub: str = setting("", "The folder of the iCub's recorded touches, to test on real skin too.")


EXPERIMENTS: dict[str, tuple[type[ExperimentSettings], str]] = {
    "compare": (CompareSettings, "the default learner beside the published one, on many arms"),
    "seven-cases": (SevenCasesSettings, "the published model in the seven cases of its paper"),
    "changes": (ChangesSettings, "the default learner with tools, a bumped camera and a moving gaze"),
    "body-words": (BodyWordsSettings, "the published word mappings beside the default one"),
}
"""Each is the function `run` of the module with its name."""
