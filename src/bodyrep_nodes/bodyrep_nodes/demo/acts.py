"""What the demo can show once it has learned: reaching for a click, and the light point in the dark."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from bodyrep_msgs import msg
from bodyrep_msgs.srv import Recall
from geometry_msgs.msg import Point

from bodyrep.posture.joints import named, vector
from bodyrep.report import drawing, figures
from bodyrep.report.page import Section
from bodyrep.schema.bimodal import Attention
from bodyrep.simulation.scene import Scene
from bodyrep.simulation.scoring import Exam
from bodyrep_nodes.demo.watcher import Watcher
from bodyrep_nodes.settings import DemoSettings
from bodyrep_nodes.support import conversions
from bodyrep_nodes.support.inputs import FRAME_QUEUE
from bodyrep_nodes.support.node_plan import NodePlan
from bodyrep_nodes.support.stamps import stamp_from_ros

Waiter = Callable[[Callable[[], bool], float], bool]
"""Runs the graph until the condition holds, or for at most so many seconds."""

CLICKS = 4
PATIENCE = 30.0  # [s]
STILL_FRAMES = 5
STILL, ARRIVED = 0.002, 0.1  # [rad]
SETTLING = 5.0  # [simulated s] in which the arm takes its place
NEAR, FAR = 0.04, 0.2  # [image widths]


@dataclass(frozen=True)
class Act:
    section: Section
    summary: dict[str, Any]


def reach(watcher: Watcher, wait: Waiter, prober: NodePlan, scene: Scene, settings: DemoSettings) -> Act:
    """Click as a user would, and see where the working end comes to rest."""
    effector, size = scene.effector(settings.tool), watcher.size
    clicks = watcher.create_publisher(Point, prober.remappings["click"], 1)
    recaller = watcher.create_client(Recall, prober.remappings["recall"])
    wait(lambda: clicks.get_subscription_count() > 0 and recaller.service_is_ready(), PATIENCE)

    def point_at(u: float, v: float) -> tuple[np.ndarray, float | None]:
        asked = recaller.call_async(Recall.Request(u=u, v=v))
        if not (wait(asked.done, PATIENCE) and asked.result().known):
            return watcher.moments[-1].rgb, None
        goal = vector(named(asked.result().joints.name, asked.result().joints.position), effector.chain.names)

        def arrived() -> bool:
            latest = np.array([vector(each.joints, effector.chain.names) for each in watcher.moments[-STILL_FRAMES:]])
            return bool(np.ptp(latest, axis=0).max() < STILL and np.abs(latest[-1] - goal).max() < ARRIVED)

        clicks.publish(Point(x=u, y=v))
        if not wait(arrived, PATIENCE):
            return watcher.moments[-1].rgb, None
        miss = np.subtract(effector.pixel(watcher.moments[-1].joints, scene.camera, size), (u, v))
        return watcher.moments[-1].rgb, float(100 * np.linalg.norm(miss) / size[0])

    pixels = Exam.draw(effector, scene.camera, size, settings.seed + 1).pixels[:CLICKS].round().tolist()
    frames, errors = zip(*(point_at(*pixel) for pixel in pixels), strict=True)
    pictures = [drawing.with_truth(rgb, pixel) for rgb, pixel in zip(frames, pixels, strict=True)]
    titles = ["did not reach" if error is None else f"{error:.1f}% of the width away" for error in errors]
    text = "The green cross was clicked. The learner recalled a posture for it, and the arm went there."
    section = Section("Reaching", text, figures.picture_grid({"": pictures}, [titles]))
    return Act(section, {"reach_errors_percent": errors})


def light_point(watcher: Watcher, wait: Waiter, scene: Scene) -> Act:
    """Listen to the bimodal neuron for one sweep of the light."""
    heard: list[msg.Attention] = []
    watcher.create_subscription(msg.Attention, "attention", heard.append, FRAME_QUEUE)

    def settled() -> list[msg.Attention]:
        return [message for message in heard if stamp_from_ros(message.header) > SETTLING]

    sweep = len(scene.light_path())
    wait(lambda: len(heard) >= sweep and len(settled()) >= sweep, 10 * PATIENCE)
    attended: list[Attention] = list(filter(None, map(conversions.attention_from_ros, settled())))
    last = watcher.moments[-1]
    field = next(iter(last.fields.values()))
    picture = drawing.with_responses(drawing.field_over(np.zeros_like(last.rgb), field), attended)
    width = watcher.size[0]
    responses = {
        "response_near": [each.response for each in attended if each.distance < NEAR * width],
        "response_far": [each.response for each in attended if each.distance > FAR * width],
    }
    text = (
        "In the dark, a light swept past the still arm. Each dot is where it was attended to: the brighter, the more "
        "the bimodal neuron answered. The ring is the field's."
    )
    section = Section("The light point", text, figures.picture_grid({"": [picture]}, width=6))
    return Act(section, {name: float(np.median(values)) if values else None for name, values in responses.items()})
