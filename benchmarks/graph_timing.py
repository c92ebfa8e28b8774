"""The speed and the cost of the whole learning graph, through its topics and services."""

from collections.abc import Iterator

import numpy as np
from bodyrep_msgs.srv import ModelFile, Query, Recall
from sensor_msgs.msg import Image

from live import Film, running

GOAL = "no frame lost, 15 and 33 ms, 60% of a core, 600 MB, and a query in 5 ms"
SECONDS = 30
LOADS = (  # size, frames a second, joints, their messages a second
    ((320, 240), 30, 5, 100),
    ((640, 480), 30, 7, 500),
    ((640, 480), 30, 16, 1000),
    ((1920, 1080), 30, 7, 500),
)


def graph() -> Iterator[str]:
    yield f"the goal, at 640x480 with 7 joints: {GOAL}"
    for load in LOADS:
        yield from _measure(*load)


def watched() -> Iterator[str]:
    yield "with the field's picture subscribed to:"
    yield from _measure(*LOADS[1], picture=True)


def overload() -> Iterator[str]:
    yield from _measure((640, 480), 400, 7, 500, seconds=10)


def _measure(
    size: tuple[int, int], rate: int, joints: int, joint_rate: int, seconds: int = SECONDS, picture: bool = False
) -> Iterator[str]:
    film = Film(size, 12 if size[0] > 1000 else 40, joints)
    with running() as rig:
        if picture:
            rig.node.create_subscription(Image, "inspector/field", lambda _: None, 1)
        rig.play(film, 1, 30, joint_rate)
        rig.sent, rig.delays, processes = {}, [], rig.processes()
        for process in processes.values():
            process.cpu_percent()
        rig.play(film, seconds, rate, joint_rate)
        shares = {name: process.cpu_percent() for name, process in processes.items()}
        rig.play(film, 0.5, 30, joint_rate, lambda _: None)
        megabytes = rig.megabytes()
        rig.spinner.until(lambda: False, 1)
        dropped = sum(int(rig.node.facts[name]["frames dropped"]) for name in ("saliency", "hebbian_integration"))
        dropped += int(rig.node.facts["hebbian_integration"]["frames without a posture"])
        services = {
            "query": rig.call_time(Query, "hebbian_integration/query"),
            "recall": rig.call_time(Recall, "hebbian_integration/recall", u=size[0] / 2, v=size[1] / 2),
            "save": rig.call_time(ModelFile, "hebbian_integration/save"),
        }
    median, tail = np.percentile(rig.delays, (50, 99))
    yield f"{size[0]}x{size[1]} at {rate} Hz, {joints} joints at {joint_rate} Hz, for {seconds} s:"
    yield f"  {len(rig.delays)} frames answered, {len(rig.sent)} not, and {dropped} counted as dropped"
    yield f"  frame to estimate {median:.1f} ms at the median, {tail:.1f} ms at the 99th percentile"
    each = ", ".join(f"{name} {share:.0f}" for name, share in shares.items())
    yield f"  {sum(shares.values()):.0f}% of a core ({each}); {megabytes:.0f} MB (PSS)"
    yield "  " + "; ".join(f"{name} {time:.1f} ms" for name, time in services.items())
