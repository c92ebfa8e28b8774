"""Scores a finished demo, and writes its report and animation."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from bodyrep.report import drawing, figures
from bodyrep.report.animation import write_gif
from bodyrep.report.page import Section, write_page
from bodyrep.schema.body_schema import BodySchema
from bodyrep.settings import VisionSettings
from bodyrep.simulation.scoring import Exam
from bodyrep.vision.percept import Perceiver
from bodyrep_nodes.demo.watcher import Moment
from bodyrep_nodes.settings import DemoSettings
from bodyrep_nodes.simulation.assets import load_scene

SHOWN_POSTURES = 4


class Results:
    def __init__(
        self, settings: DemoSettings, checkpoints: Mapping[str, Sequence[BodySchema]], moments: Sequence[Moment]
    ) -> None:
        """`checkpoints` holds each method's models in order, the final one last."""
        self._settings, self._moments = settings, moments
        self._model = checkpoints[settings.method][-1]
        scene = load_scene()
        self._camera, self._effector = scene.camera, scene.effector(settings.tool)
        self._size = moments[0].rgb.shape[1], moments[0].rgb.shape[0]
        exam = Exam.draw(self._effector, self._camera, self._size, settings.seed)
        self.curves = {
            method: {model.touches["hand"]: exam.score(functools.partial(model.field, part="hand")) for model in models}
            for method, models in checkpoints.items()
        }
        self.scores = {method: curve[checkpoints[method][-1].touches["hand"]] for method, curve in self.curves.items()}
        self.touches = self._model.touches["hand"]

    def write_animation(self, path: Path) -> None:
        def panel(moment: Moment, method: str) -> np.ndarray:
            picture = drawing.field_over(moment.rgb, moment.fields[method])
            return drawing.captioned(picture, f"{figures.TITLES[method]}, touches: {moment.touches}")

        frames = [np.hstack([panel(moment, method) for method in figures.TITLES]) for moment in self._moments]
        write_gif(path, frames, 1 / self._settings.camera_rate)

    def write_report(self, path: Path, facts: Mapping[str, str], more: Sequence[Section]) -> None:
        end = "the rake's tip" if self._settings.tool else "the fingertips"
        shown = self._far_apart()
        rows = {
            title: [
                drawing.with_truth(drawing.field_over(moment.rgb, moment.fields[method]), self._truth(moment))
                for moment in (self._moments[index] for index in shown)
            ]
            for method, title in figures.TITLES.items()
        }
        perceiver = Perceiver(VisionSettings(self._settings.seed, self._settings.staged.channels))
        for moment in self._moments[max(shown[0] - 1, 0) : shown[0] + 1]:
            percept = perceiver.perceive(0.0, moment.rgb)
        sections = [
            Section(
                "The receptive field",
                "What each learner expected from the joint angles alone, in frames near the end of the run. Yellow is "
                "the field, the dot its peak, and the ring should hold the true point 9 times in 10. The green cross "
                f"is the simulator's truth for {end}, which no learner sees.",
                figures.picture_grid(rows),
            ),
            Section(
                "Error and spread against touches",
                f"Error is the median distance from the field's peak to {end}, at fresh touching postures. Spread is "
                "the field's root-mean-square distance from its own mean. A curve starts once the learner answers at "
                "more than half of the postures. Both learners saw the same frames.",
                figures.learning_curves(self.curves),
            ),
            Section(
                "Saliency",
                "The channels for one frame, each scaled to its own peak, with that peak's share of the sum's. "
                "The published learner links the posture to the attended cell.",
                figures.saliency_channels(moment.rgb, percept, perceiver.saliency.conspicuity),
            ),
        ]
        if codebook := self._model.learner.codebook:
            text = f"Each unit's prototype, drawn as the camera would see the arm. The dot is {end}."
            sections.append(
                Section(
                    "The posture map", text, figures.posture_map(codebook, self._effector, self._camera, self._size)
                )
            )
        errors = {
            f"error, {figures.TITLES[method]}": f"{score.error_percent:.1f}%" for method, score in self.scores.items()
        }
        title = f"Where is my {'rake' if self._settings.tool else 'hand'}?"
        write_page(path, title, {**errors, "touches": str(self.touches), **facts}, [*sections, *more])

    def _truth(self, moment: Moment) -> list[float]:
        return self._effector.pixel(moment.joints, self._camera, self._size)

    def _far_apart(self) -> list[int]:
        """Indices of late moments, spread evenly from left to right."""
        late = sorted(range(len(self._moments) // 2, len(self._moments)), key=lambda i: self._truth(self._moments[i]))
        return [late[place] for place in np.linspace(len(late) - 1, 0, SHOWN_POSTURES).astype(int)]
