"""Half an hour of faults, beside a clean run."""

import array
import math
import os
from collections import Counter
from collections.abc import Iterator

import numpy as np
from bodyrep_msgs import msg
from sensor_msgs.msg import Image, JointState

import bodyrep
from bodyrep_nodes.support import conversions
from live import NODES, Film, Rig, running

SECONDS = float(os.environ.get("BODYREP_BENCH_SECONDS", 1800))
ROUND = 10  # [s] Each has one fault.
CLEAN = 120  # [s]
FAULTS = ("clock jump", "unplugged camera", "other size", "malformed messages", "killed node")


def soak() -> Iterator[str]:
    film, rng = Film((640, 480), 100), np.random.default_rng(500)
    with running() as rig:
        rig.play(film, min(CLEAN, SECONDS))
        yield f"clean, {min(CLEAN, SECONDS):g} s: {_outcome(rig, film)}"
    faults, megabytes, rounds = Counter[str](), [], round(SECONDS / ROUND)
    with running() as rig:
        for number in range(rounds):
            # A restart frees memory, so the second half has no kills: that is where a leak would show.
            faults[fault := str(rng.choice(FAULTS if number < rounds / 2 else FAULTS[:-1]))] += 1
            rig.play(film, ROUND / 2)
            _suffer(rig, film, fault, rng)
            rig.spinner.until(lambda: False, 0.05)
            megabytes.append(rig.megabytes())
        rig.play(film, ROUND)
        yield f"{SECONDS:g} s with " + ", ".join(f"{count} x {name}" for name, count in faults.items())
        yield f"  {_outcome(rig, film)}; {len(rig.runner.restarts)} nodes died by themselves"
        tracebacks = sum(log.read_text().count("Traceback") for log in rig.folder.glob("*.log"))
    sixths = ", ".join(f"{np.median(part):.0f}" for part in np.array_split(megabytes, 6))
    yield f"  MB (PSS) in each sixth: {sixths}; {tracebacks} tracebacks"


def _suffer(rig: Rig, film: Film, fault: str, rng: np.random.Generator) -> None:
    if fault == "clock jump":
        rig.clock_offset = float(rng.choice([-1, 1]) * rng.choice([0.5, 3, 100, 1e5]))
    if fault == "killed node":
        rig.runner.processes[victim := str(rng.choice(NODES))].kill()
        rig.spinner.until(lambda: victim in rig.runner.restarts, ROUND)
        rig.runner.restarts.remove(victim)
    if fault == "malformed messages":
        rig.joints.publish(JointState(name=film.names, position=[1.0]))
        rig.joints.publish(JointState(name=film.names, position=[math.nan] * len(film.names)))
        for kind, topic in ((msg.Percept, "percept"), (msg.Posture, "posture"), (msg.Contact, "contact")):
            publisher = rig.node.create_publisher(kind, topic, 1)
            rig.spinner.until(lambda: False, 0.2)
            publisher.publish(kind())
            rig.node.destroy_publisher(publisher)

    def spoiled(image: Image) -> Image | None:
        if fault == "other size":
            return conversions.image_to_ros(image.header, conversions.image_from_ros(image)[::2, ::2])
        if fault == "malformed messages" and rng.random() < 0.3:
            return Image(width=640, height=480, step=1920, encoding="rgb8", data=array.array("B", rng.bytes(99)))
        return None if fault == "unplugged camera" else image

    rig.play(film, ROUND / 2, spoil=spoiled)


def _outcome(rig: Rig, film: Film) -> str:
    rig.runner.stop("hebbian_integration")
    model = bodyrep.BodyModel.load(rig.folder / "bodyrep/hebbian_integration/model.npz")
    noticed = (rig.folder / "hebbian_integration.log").read_text().count("Noticed")
    return f"{model.touches} touches, error {film.exam.score(model.field).error_percent:.2f}%, {noticed} false events"
