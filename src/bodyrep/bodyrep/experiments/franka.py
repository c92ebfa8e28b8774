"""Real video: learn from one Franka episode, and find the fingertips in another that shares its camera.

The recordings are from Ctrl-World (Guo, Shi, Chen and Finn; MIT), and are not shipped. The labels are model-labelled.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from bodyrep.errors import BodyrepError
from bodyrep.model import BodyModel
from bodyrep.report import drawing
from bodyrep.simulation.scoring import Exam

# Episode and view to learn from, and to test on. In 0006 the gripper never closes, so it teaches nothing.
PAIRS = (("0004/0", "0005/0"), ("0005/0", "0004/0"), ("0007/1", "0006/1"))
FRAME_RATE = 5  # [Hz]
CLOSED = 0.3
SHOWN = 4


@dataclass(frozen=True)
class Episode:
    frames: list[np.ndarray]
    joints: list[dict[str, float]]
    touching: list[bool]
    labels: np.ndarray
    """Rows of (frame, u, v)."""

    @classmethod
    def read(cls, folder: Path, name: str) -> "Episode":
        video, annotation = folder / f"{name}.mp4", folder / Path(name).parent / "annotation.json"
        if not (video.is_file() and annotation.is_file()):
            raise BodyrepError(f"The Franka recordings need {video} and {annotation}.")
        rows = json.loads(annotation.read_bytes())["joints"]
        capture = cv2.VideoCapture(str(video))
        frames = [capture.read()[1] for _ in rows]
        if frames[-1] is None:
            raise BodyrepError(f"{video} has fewer than the {len(rows)} frames of its annotation.")
        return cls(
            [cv2.cvtColor(frame, cv2.COLOR_BGR2RGB) for frame in frames],
            [{f"joint{number}": angle for number, angle in enumerate(row[:7], 1)} for row in rows],
            [row[7] > CLOSED for row in rows],
            np.array(json.loads(Path(__file__).with_name("franka_fingertips.json").read_bytes())["labels"][name]),
        )

    def teach(self, model: BodyModel) -> BodyModel:
        for index, (rgb, joints, touching) in enumerate(zip(self.frames, self.joints, self.touching, strict=True)):
            model.observe(index / FRAME_RATE, rgb, joints, ["hand"] * touching)
        return model

    def exam(self) -> Exam:
        return Exam(
            [self.joints[int(frame)] for frame in self.labels[:, 0]], self.labels[:, 1:], self.frames[0].shape[1]
        )

    def results(self, model: BodyModel) -> dict[str, Any]:
        """The score, and the correlation of peaks and labels: across, down, and both at once."""
        exam = self.exam()
        fields = [model.field(joints) for joints in exam.postures]
        pairs = np.array([(field.peak, pixel) for field, pixel in zip(fields, exam.pixels, strict=True) if field])
        results: dict[str, Any] = dict(vars(exam.score(model.field)))
        for name, axes in {"correlation_u": [0], "correlation_v": [1], "correlation": [0, 1]}.items():
            peaks, labels = (pairs - pairs.mean(axis=0))[..., axes].swapaxes(0, 1) if len(pairs) > 2 else (0, 0)
            lengths = np.linalg.norm(peaks) * np.linalg.norm(labels)
            results[name] = float(np.vdot(peaks, labels) / lengths) if lengths > 1e-9 else None
        return results

    def pictures(self, model: BodyModel) -> list[np.ndarray]:
        shown = self.labels[np.linspace(0, len(self.labels) - 1, SHOWN).astype(int)].tolist()
        return [
            drawing.with_truth(drawing.field_over(self.frames[int(frame)], model.field(self.joints[int(frame)])), pixel)
            for frame, *pixel in shown
        ]


def benchmark(folder: Path) -> tuple[list[dict[str, Any]], dict[str, list[np.ndarray]]]:
    """Rows of results, and the default learner's pictures."""
    rows, pictures = [], {}
    for learned, tested in PAIRS:
        lesson, test = Episode.read(folder, learned), Episode.read(folder, tested)
        models = {method: lesson.teach(BodyModel(method)) for method in ("extremity", "hebbian")}
        rows += [
            {"learned": learned, "tested": tested, "learner": name, **test.results(model)}
            for name, model in models.items()
        ]
        pictures[f"{learned} to {tested}"] = test.pictures(models["extremity"])
    return rows, pictures
