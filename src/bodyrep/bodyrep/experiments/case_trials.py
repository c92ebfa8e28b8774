"""The published model in the paper's seven cases, for one scene and one seed."""

from dataclasses import astuple, dataclass

import cv2
import numpy as np

from bodyrep import som
from bodyrep.posture.posture_map import Codebook
from bodyrep.schema.bimodal import BimodalNeuron
from bodyrep.schema.body_schema import BodySchema
from bodyrep.schema.field import Field, cell_centres
from bodyrep.schema.hebbian import HebbianLearner
from bodyrep.schema.pairing import Observation
from bodyrep.settings import ModelSettings
from bodyrep.simulation.cases import CASES, Case
from bodyrep.simulation.palettes import PALETTES
from bodyrep.testbed.paper_table import PaperTable
from bodyrep.vision.attention import GRID
from bodyrep.vision.percept import Perceiver, Percept

PART = "hand"
POSTURES = 300
CURVE_POINTS = 20
LIGHT_GRID = (10, 10)
GLANCES = 5  # at each light, since attention is random

# Zones, in image widths. The others leave out the hand's.
HAND, LIMB, TARGET = 0.125, 0.075, 0.094


@dataclass(frozen=True)
class Picture:
    """One typical posture."""

    rgb: np.ndarray
    weights: Field
    """Of its unit of the posture map."""
    responses: np.ndarray
    """Of the integration layer, to a light point at each place in the dark."""


@dataclass(frozen=True)
class CaseResult:
    measures: dict[str, float]
    spreads: dict[int, float]
    """The paper's R in attention cells, by touches."""
    codebook: Codebook
    picture: Picture | None
    salient: tuple[np.ndarray, Percept, dict[str, np.ndarray]]
    """The last frame learned from, its percept, and its channels."""


@dataclass(frozen=True)
class Staging:
    scene: str
    seed: int
    touches: int
    pictures: bool


def run_cases(staging: Staging) -> dict[int, CaseResult]:
    """Cases with the same working end share their movements, and those that look alike their frames."""
    cv2.setNumThreads(1)
    scene, seed, touches, pictures = astuple(staging)
    results: dict[int, CaseResult] = {}
    for tool in (False, True):
        with PaperTable(PALETTES[scene], tool, seed) as table:
            taps = [table.plan_tap() for _ in range(touches)]
            # The paper's hand slides over the table, so its map holds only postures at that height.
            prototypes = som.train(np.array([tap.postures[tap.onset] for tap in taps]), (ModelSettings.map_side,) * 2)
            codebook = Codebook(1, table.effector.chain.names, prototypes)
            pupils = {number: _Pupil(case, codebook, seed) for number, case in CASES.items() if case.tool == tool}
            rng = np.random.default_rng(seed)
            for count, tap in enumerate(taps, 1):
                frames: dict[tuple[bool, ...], list[np.ndarray]] = {}
                for pupil in pupils.values():
                    case, target, index = pupil.case, tap.target, tap.onset
                    if not case.needs_touch:  # Nor does it aim, so at most moments the target is somewhere else.
                        target = table.effector.random_target(rng)
                    look = case.hidden_target, case.fixed_targets, case.needs_touch
                    frames[look] = frames.get(look) or _draw(table, case, target, tap.postures[index - 1 : index + 1])
                    pupil.learn(frames[look], table.joints(tap.postures[index]), case.needs_touch)
                    if count % max(touches // CURVE_POINTS, 1) == 0 or count == touches:
                        pupil.spreads[count] = pupil.spread()
            postures = table.effector.touching_postures(POSTURES, np.random.default_rng([seed, 2]))
            results |= {number: pupil.result(table, postures, pictures) for number, pupil in pupils.items()}
    return results


def _draw(table: PaperTable, case: Case, target: np.ndarray, postures: np.ndarray) -> list[np.ndarray]:
    """The frame, after the one before it, which the motion channels need."""
    table.stage(case)
    table.place("target", target)
    return [table.draw(angles) for angles in postures]


class _Pupil:
    def __init__(self, case: Case, codebook: Codebook, seed: int) -> None:
        ignore = () if case.needs_touch else ("touch",)
        self.settings = ModelSettings(method="hebbian", channels=case.channels, ignore=ignore, seed=seed)
        self.case, self._codebook = case, codebook
        self._perceiver, self._schema = Perceiver(self.settings), BodySchema(self.settings)
        self.spreads = {0: Field.of_cells(np.ones((GRID, GRID)), (GRID, GRID)).spread}

    def learn(self, frames: list[np.ndarray], joints: dict[str, float], touching: bool) -> None:
        self._perceiver.saliency.remember(frames[0])
        percept, parts = self._perceiver.perceive(0.0, frames[1]), frozenset([PART] * touching)
        self._schema.observe(Observation(percept, joints, parts, parts), self._codebook)
        self._salient = frames[1], percept, self._perceiver.saliency.conspicuity

    @property
    def _weights(self) -> np.ndarray:
        assert isinstance(self._schema.learner, HebbianLearner)
        return self._schema.learner.weights[PART].reshape(-1, GRID, GRID)

    def spread(self) -> float:
        return float(np.mean([Field.of_cells(row, (GRID, GRID)).spread for row in self._weights]))

    def result(self, table: PaperTable, postures: list[np.ndarray], pictures: bool) -> CaseResult:
        fields = [(angles, self._schema.field(table.joints(angles), PART)) for angles in postures]
        rows = [_measure(table, angles, field) for angles, field in fields if field]
        measures = {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}
        measures |= {"peak error": float(np.median([row["peak error"] for row in rows])), "R": self.spread()}
        picture = self._picture(table, postures) if pictures else None
        return CaseResult(measures, self.spreads, self._codebook, picture, self._salient)

    def _picture(self, table: PaperTable, postures: list[np.ndarray]) -> Picture:
        """Of the unit that wins most often at a touch."""
        winners = np.array([self._codebook.winner(table.joints(angles)) for angles in postures])
        unit = np.bincount(winners).argmax()
        angles = min(postures, key=lambda angles: float(np.linalg.norm(angles - self._codebook.prototypes[unit])))
        table.stage(self.case)
        table.place("target", table.effector.chain.tip(angles))
        field, neuron = self._schema.field(table.joints(angles), PART), BimodalNeuron(self.settings.gamma)
        eye, responses = Perceiver(ModelSettings()), []
        for pixel in cell_centres(LIGHT_GRID[::-1], table.size):
            rgb = table.draw_light_point(angles, pixel)
            eye.saliency.remember(rgb)
            glances = [neuron.attend(eye.perceive(0.0, rgb), field) for _ in range(GLANCES)]
            responses.append(np.mean([glance.response if glance else 0 for glance in glances]))
        weights = Field.of_cells(self._weights[unit], table.size)
        return Picture(table.draw(angles), weights, np.reshape(responses, LIGHT_GRID[::-1]))


def _measure(table: PaperTable, angles: np.ndarray, field: Field) -> dict[str, float]:
    """The peak's distance from the palm in % of the width, and the field's share in each zone."""
    assert field.cells is not None
    width, links = table.size[0], table.scene.hand.chain.frames(angles)[:, :3, 3]
    elbow, wrist, fingertips, rake = table.camera.project(
        np.array([links[2], links[4], links[5], table.scene.tool.chain.tip(angles)]), table.size
    )
    palm, (u, v) = (wrist + fingertips) / 2, cell_centres(field.cells.shape, table.size).T

    def near(start: np.ndarray, end: np.ndarray, radius: float) -> np.ndarray:
        return Field(tuple(start), 0, table.size, grip=tuple(end)).from_body(u, v)[0] < radius * width

    hand, fixed = near(palm, palm, HAND), table.camera.project(table.scene.fixed_targets, table.size)
    zones = {
        "hand": hand,
        "forearm": near(elbow, wrist, LIMB) & ~hand,
        "tool": near(fingertips, rake, LIMB) & ~hand,
        "fixed targets": np.any([near(place, place, TARGET) for place in fixed], axis=0) & ~hand,
    }
    shares = {name: float(field.cells.ravel() @ zone) for name, zone in zones.items()}
    return {"peak error": float(100 * np.linalg.norm(palm - field.peak) / width), **shares}
