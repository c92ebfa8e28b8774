"""The demo's second act: a teacher names the arm's parts, and the robot is asked where they are."""

import dataclasses
import time
from pathlib import Path
from typing import Any

import numpy as np
from bodyrep_msgs import msg
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import String

from bodyrep.naming.namer import Namer
from bodyrep.posture.joints import Joints, vector
from bodyrep.report import drawing, figures
from bodyrep.report.page import Section
from bodyrep.schema.body_schema import BodySchema
from bodyrep.schema.field import Field
from bodyrep.settings import NamingSettings
from bodyrep.simulation.lesson import POSED, posture_for_a_lesson
from bodyrep.simulation.scene import Scene
from bodyrep.simulation.skin_exam import SkinExam
from bodyrep_nodes.demo.acts import PATIENCE, Act, Waiter
from bodyrep_nodes.demo.progress import progress_bar
from bodyrep_nodes.demo.watcher import Watcher
from bodyrep_nodes.settings import DemoSettings
from bodyrep_nodes.simulation.runner import RunFailed
from bodyrep_nodes.support import conversions
from bodyrep_nodes.support.inputs import LATCHED
from bodyrep_nodes.support.node_plan import names_beside
from bodyrep_nodes.support.stamps import stamp_from_ros

NEVER_TAUGHT = "tail"
POSES = 2
BACK_AT_WORK = 20  # frames in a row in which the hand's field is known again


class NamingAct:
    def __init__(self, watcher: Watcher, wait: Waiter, scene: Scene, settings: DemoSettings) -> None:
        self._watcher, self._wait, self._scene, self._settings = watcher, wait, scene, settings
        self._parts = {spot.part: spot for spot in scene.skin}
        self._named: list[msg.TouchName] = []
        self._lesson: dict[str, np.ndarray] = {}
        self._answers: list[String] = []
        self._pictures: list[list[np.ndarray]] = []
        self._seconds = 0.0
        watcher.create_subscription(msg.TouchName, "touch_name", self._named.append, 100)
        watcher.create_subscription(String, "answer", self._answers.append, 10)
        self._words = watcher.create_publisher(String, "words", 10)
        self._poses = watcher.create_publisher(JointState, "sim/pose", LATCHED)

    def play(self) -> None:
        started = time.monotonic()
        self._attend_the_lesson()
        shown: list[Image] = []
        watching = self._watcher.create_subscription(Image, "inspector/place", shown.append, 2)
        rng = np.random.default_rng([self._settings.seed, 9])
        for _ in range(POSES):
            self._pose(posture_for_a_lesson(self._scene, self._settings.tool, False, rng))
            self._pictures.append([self._ask(name, shown) for name in (*self._parts, NEVER_TAUGHT)])
        self._watcher.destroy_subscription(watching)
        self._poses.publish(JointState())
        since = self._watcher.latest_frame + BACK_AT_WORK / self._settings.camera_rate

        def back_at_work() -> bool:
            known = (moment.fields[self._settings.method] for moment in self._watcher.moments[-BACK_AT_WORK // 2 :])
            return self._watcher.latest_estimate > since and all(known)

        self._wait(back_at_work, PATIENCE / 6)
        self._seconds = time.monotonic() - started

    def _attend_the_lesson(self) -> None:
        def facts() -> dict[str, str]:
            return self._watcher.facts.get("teacher", {})

        with progress_bar(len(self._parts) * self._settings.lesson_touches, "naming") as progress:
            while facts().get("lesson") != "over":
                if not self._wait(
                    lambda: int(facts()["touches"]) > progress.n or facts()["lesson"] == "over", PATIENCE
                ):
                    raise RunFailed(f"The lesson has stood still for {PATIENCE:g} s.{self._watcher.troubles}")
                progress.update(int(facts()["touches"]) - progress.n)
                self._keep_a_picture()

    def _keep_a_picture(self) -> None:
        for named in self._named[-3:]:
            stamp = stamp_from_ros(named.header)
            during = (
                moment for moment in self._watcher.moments if 0 < moment.stamp - stamp <= 1 / self._settings.camera_rate
            )
            if named.name and (moment := next(during, None)):
                self._lesson[named.patch] = drawing.captioned(moment.rgb, f"That is my {named.name}.")

    def _pose(self, angles: np.ndarray) -> None:
        names = self._scene.hand.chain.names
        self._poses.publish(JointState(name=names, position=angles.tolist()))
        self._wait(lambda: np.abs(vector(self._watcher.moments[-1].joints, names) - angles).max() < POSED, PATIENCE)

    def _ask(self, name: str, shown: list[Image]) -> np.ndarray:
        answered = len(self._answers)
        self._words.publish(String(data=f"Where is your {name}?"))
        self._wait(lambda: len(self._answers) > answered, PATIENCE)
        asked = self._watcher.latest_frame
        if not self._wait(lambda: bool(shown) and stamp_from_ros(shown[-1].header) > asked, PATIENCE):
            raise RunFailed(f"No picture came of the answer.{self._watcher.troubles}")
        return conversions.image_from_ros(shown[-1])

    def result(self, model: Path) -> list[Act]:
        """From the two files, as the nodes left them."""
        schema, namer = BodySchema.load(model), Namer.load(names_beside(model), NamingSettings())
        exam = SkinExam(self._scene, self._watcher.size, self._settings.tool, self._settings.seed)
        scores: dict[str, dict[str, Any]] = {}
        for name, spot in self._parts.items():

            def marked(joints: Joints, patches: tuple[str, ...] = namer.place(name).patches) -> Field | None:
                return schema.field(joints, patches[0]) if patches else None

            scores[name] = dataclasses.asdict(exam.score(spot.link, marked))
            given = [named.name for named in self._named if named.patch == spot.patch]
            scores[name]["touches"] = len(given)
            scores[name]["named_right_percent"] = 100 * given[1:].count(name) / max(len(given) - 1, 1)
        shares = ", ".join(f"{name} {score['on_link_percent']:.0f}%" for name, score in scores.items())
        summary = {
            "parts": scores,
            "unknown_word_answer": self._answers[-1].data,
            "wall_seconds": round(self._seconds, 1),
        }
        lesson = (
            "A teacher posed the arm, pressed its skin and said a sentence with the part's name. The captions are "
            "what the robot called each touch before it heard the teacher."
        )
        where = (
            "In two new postures, the robot was asked for each part, and for one that it has not been taught. Under "
            "each frame is its skin, with the part's taxels in yellow. Over fresh postures in which the link is in "
            f"view, the dot lies on it so often: {shares}."
        )
        rows = {" " * index: pictures for index, pictures in enumerate(self._pictures)}
        pictured = (
            [Act(Section("The lesson", lesson, figures.picture_grid({"": list(self._lesson.values())})), {})]
            if self._lesson
            else []
        )
        return [*pictured, Act(Section("Where is my forearm?", where, figures.picture_grid(rows)), {"naming": summary})]
