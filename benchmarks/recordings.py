"""The commands on bags, as a user runs them, and touch from a loaded arm."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil

from bodyrep.experiments.franka import Episode
from bodyrep.settings import VirtualTeacherSettings
from bodyrep.simulation.icub_script import made_up
from bodyrep.simulation.kinematics import Chain
from drawn_arm import DrawnArm
from loaded_arm import UR_REST, jogged
from recorder import EPOCH, record, record_franka

DATA = Path(__file__).parents[2] / "shared/data"
TOUCH_SEEDS = range(700, 710)


def _run(*arguments: object) -> tuple[float, float]:
    """Seconds, and the most megabytes. It has the threads that a user's would."""
    plain = {name: value for name, value in os.environ.items() if "THREADS" not in name}
    start, most, quiet = time.perf_counter(), 0, subprocess.DEVNULL
    process = psutil.Popen(["bodyrep", *map(str, arguments)], stdout=quiet, stderr=quiet, env=plain)
    while process.poll() is None:
        most = max(most, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise RuntimeError(f"bodyrep {arguments} failed.")
    return time.perf_counter() - start, most / 1e6


def _learned(bag: Path) -> str:
    seconds, megabytes = _run("learn", bag, "--out", out := bag.with_suffix(".out"))
    length = json.loads((out / "summary.json").read_text())["bag_seconds"]
    check = _run("check", bag)[0]
    speed = f"{seconds:.1f} s, {length / seconds:.1f}x real time"
    return f"{length:.0f} s: learn {speed}, {megabytes:.0f} MB; check {check:.1f} s"


def commands() -> Iterator[str]:
    yield f"bodyrep --help: {np.median([_run('--help')[0] for _ in range(9)]):.2f} s; the goal is 0.3 s"
    if not (DATA / "franka_video").exists():
        yield "The bags are skipped: ../shared/data/franka_video is absent."
        return
    episode = Episode.read(DATA / "franka_video", "0004/0")
    kinds = (
        ((640, 480), "mcap", "rgb8"),
        ((640, 480), "bag", "yuv422_yuy2"),
        ((640, 480), "db3", "jpeg"),
        ((1920, 1080), "mcap", "jpeg"),
    )
    for size, storage, encoding in kinds:
        with tempfile.TemporaryDirectory() as folder:
            bag = record_franka(Path(folder, f"franka.{storage}"), episode, size, storage=storage, encoding=encoding)
            yield f"{storage}, {size[0]}x{size[1]} {encoding} at 30 Hz, {_learned(bag)}"
            if encoding == "rgb8":
                times = [_run(command, Path(folder, "franka.out/model.npz"))[0] for command in ("info", "report")]
                yield "  info {:.1f} s; report {:.1f} s".format(*times)


def long_bag() -> Iterator[str]:
    for minutes in (1, 60):
        with tempfile.TemporaryDirectory() as folder:
            frames = DrawnArm(seed=600, clutter=30).frames(round(minutes * 600 / 11))
            yield f"320x240 jpeg at 10 Hz, {_learned(record(Path(folder, 'long'), frames, encoding='jpeg'))}"


def logs() -> Iterator[str]:
    for minutes in (1, 60):
        with tempfile.TemporaryDirectory() as folder:
            settings = VirtualTeacherSettings(seed=600, touches=round(minutes * 60 / 3.5))
            with Path(folder, "skin").open("w") as skin, Path(folder, "text").open("w") as text:
                for number, cycle in enumerate(made_up(settings, EPOCH)):
                    skin.write(f"{number} {cycle.stamp:.6f} {cycle.events}\n")
                    text.writelines(f'{number} {cycle.stamp:.6f} "{each}"\n' for each in cycle.sentences)
            seconds, megabytes = _run("learn", skin.name, text.name, "--out", folder)
        yield f"dumper logs at 50 Hz, {minutes} min: learn {seconds:.1f} s, {megabytes:.0f} MB"


def touch() -> Iterator[str]:
    if not (urdf := DATA / "urdf/ur5e.urdf").exists():
        yield "Skipped: ../shared/data/urdf is absent."
        return
    chain = Chain.from_urdf(urdf.read_text(), "tool0")
    for speed, rate in ((0.8, 100), (1.5, 100), (0.8, 10)):
        runs = [jogged(chain, UR_REST, seed, 180, rate, speed) for seed in TOUCH_SEEDS]
        counts = [len(run.touches) for run in runs]
        for source in ("wrench", "effort"):
            start, (found, false) = time.perf_counter(), np.array([run.score(source) for run in runs]).T
            share = 100 * (time.perf_counter() - start) / sum(run.stamps[-1] for run in runs)
            hits = f"{100 * np.average(found, weights=counts):.1f}% of {sum(counts)} touches found"
            errors = f"{false.mean():.2f} false a minute, {false.max():.2f} in the worst run"
            yield f"{source}, up to {speed} rad/s, {rate} Hz: {hits}; {errors}; {share:.1f}% of a core"
