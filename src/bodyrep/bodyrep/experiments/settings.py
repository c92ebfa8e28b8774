"""The experiments' settings, apart from their slow imports."""

from dataclasses import dataclass

from bodyrep.settings import Settings, setting


@dataclass(frozen=True)
class CompareSettings(Settings):
    out: str = setting("out/compare", "The folder for the figures and summary.json.")
    arms: str = setting("held-out", "The arms to run.", choices=("held-out", "tuned-on", "all", "none"))
    seed: int = setting(100, "The first seed. Those below 100 were used for tuning.", limits=(0, 2**31 - 1000))
    seeds: int = setting(5, "How many seeds each arm and scene gets.", limits=(1, 1000))
    touches: int = setting(100, "Touches in each run.", limits=(2, 10_000))
    long_runs: bool = setting(True, "Add the published model's 1000 touches, and the posture map's ablation.")
    franka: str = setting("", "The folder of the Franka recordings, to test on real video too.")
    jobs: int = setting(0, "Runs at a time; 0 for one on each core.", limits=(0, 1024))
