"""One run in the MuJoCo test bed, with every learner that it compares."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np

from bodyrep.model import BodyModel
from bodyrep.report import drawing
from bodyrep.simulation.scoring import Score
from bodyrep.testbed.conditions import SCENES
from bodyrep.testbed.stage import Frame
from bodyrep.testbed.world import World

CHECKPOINTS = (2, 5, 10, 20, 50, 100, 200, 500, 1000)
SHORT = 20  # touches, for the ablations and the shuffled control
PUBLISHED_TOUCHES = 1000
ROAMING, DWELLING = 30, 150  # touches
CORNER = 0.25  # of the targets' region, each way


@dataclass(frozen=True)
class Trial:
    arm: str
    scene: str
    view: str
    seed: int
    touches: int
    long_runs: bool


@dataclass(frozen=True)
class Outcome:
    trial: Trial
    scores: dict[str, dict[int, Score]]
    """By learner, then by touches."""
    picture: np.ndarray

    def rows(self) -> list[dict[str, Any]]:
        run = {name: getattr(self.trial, name) for name in ("arm", "scene", "view", "seed")}
        return [
            {**run, "learner": learner, "touches": touches, **vars(score)}
            for learner, curve in self.scores.items()
            for touches, score in curve.items()
        ]


def teach(model: BodyModel, frames: Iterable[Frame]) -> BodyModel:
    for frame in frames:
        model.observe(**vars(frame))
    return model


def run(trial: Trial) -> Outcome:
    cv2.setNumThreads(1)
    with World(trial.arm, SCENES[trial.scene], trial.view, trial.seed) as world:
        exam = world.exam()
        models = {method: BodyModel(method, seed=trial.seed) for method in ("extremity", "hebbian")}
        scores: dict[str, dict[int, Score]] = {method: {} for method in models}
        early: list[Frame] = []
        for touches in range(1, trial.touches + 1):
            frames = list(world.tap())
            early += frames * (touches <= SHORT)
            for method, model in models.items():
                teach(model, frames)
                if touches in (*CHECKPOINTS, trial.touches):
                    scores[method][touches] = exam.score(model.field)
        touch = next(frame for frame in frames if frame.touched)
        picture = drawing.field_over(touch.rgb, models["extremity"].field(touch.joints))
        picture = drawing.with_truth(picture, world.true_pixel(touch.joints))

        short = min(SHORT, trial.touches)
        for cue in ("saliency", "touch"):
            scores[f"without {cue}"] = {short: exam.score(teach(BodyModel(ignore=[cue]), early).field)}
        order = np.random.default_rng(trial.seed).permutation(len(early))
        shuffled = [replace(frame, joints=early[other].joints) for frame, other in zip(early, order, strict=True)]
        scores["shuffled joints"] = {short: exam.score(teach(BodyModel(), shuffled).field)}

        if trial.long_runs:
            # The published model looks at nothing but the first frame of a touch, and the one before it.
            for touches in range(trial.touches + 1, PUBLISHED_TOUCHES + 1):
                teach(models["hebbian"], list(world.tap(only_onset=True)))
                if touches in CHECKPOINTS:
                    scores["hebbian"][touches] = exam.score(models["hebbian"].field)
            scores |= _after_dwelling(world)
    return Outcome(trial, scores, picture)


def _after_dwelling(world: World) -> dict[str, dict[int, Score]]:
    """The arm roams, then works in one corner until the store has turned over. The exam still covers the table."""
    models = {"after dwelling": BodyModel(), "after dwelling, without posture map": BodyModel(ignore=["posture_map"])}
    for touches in range(ROAMING + DWELLING):
        frames = list(world.tap(share=1 if touches < ROAMING else CORNER))
        for model in models.values():
            teach(model, frames)
    return {name: {ROAMING + DWELLING: world.exam().score(model.field)} for name, model in models.items()}
