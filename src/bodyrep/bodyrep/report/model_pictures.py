"""A body model in pictures. It stores no frames, so they show what it does keep."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from bodyrep.report import drawing
from bodyrep.report.page import Section
from bodyrep.schema.body_schema import BodySchema
from bodyrep.schema.extremity.learner import ExtremityLearner
from bodyrep.schema.field import Field

WIDTH, COLUMNS = 320, 4  # of a tile, and of a row of them
SHOWN, MAPPED = 8, 300  # postures
PAPER, INK = 235, (31, 102, 179)


def tiled(pictures: Sequence[np.ndarray]) -> np.ndarray:
    height = round(WIDTH * pictures[0].shape[0] / pictures[0].shape[1])
    rows = math.ceil(len(pictures) / COLUMNS)
    sheet = np.full((rows * (height + 4), min(len(pictures), COLUMNS) * (WIDTH + 4), 3), 255, np.uint8)
    for index, picture in enumerate(pictures):
        top, left = index // COLUMNS * (height + 4), index % COLUMNS * (WIDTH + 4)
        sheet[top : top + height, left : left + WIDTH] = cv2.resize(
            picture, (WIDTH, height), None, 0, 0, cv2.INTER_AREA
        )
    return sheet


def evenly(count: int, most: int) -> list[int]:
    return np.unique(np.linspace(0, count - 1, min(count, most)).astype(int)).tolist()


def stored_fields(schema: BodySchema, part: str) -> list[Field | None]:
    """At some of the postures that it has learned from."""
    rows = schema.learner.stored_rows()
    return [_field(schema, rows[index], part) for index in evenly(len(rows), MAPPED)]


def model_sections(schema: BodySchema) -> list[Section]:
    if schema.size is None:
        return []
    sections, scene, learner = [], _scene(schema), schema.learner
    for part in dict.fromkeys([schema.settings.working_part, *schema.touches]):
        if fields := list(filter(None, stored_fields(schema, part))):
            text = (
                "Each dot is the field's peak at a posture that it has learned from, and a few have their radius "
                "drawn. Grey marks the scene's steady edges, where the model keeps those."
            )
            sections.append(Section(f"Where {part} has been", text, _reach(scene, fields)))
    if isinstance(learner, ExtremityLearner) and (guise := learner.views.wardrobe.answering):
        seen, pictures = guise.sightings, []
        for index in evenly(len(seen), SHOWN):
            picture = scene.copy()
            for point in seen.outlines[index] * schema.size[0]:
                cv2.circle(picture, point.astype(int).tolist(), max(schema.size[0] // 320, 1), INK, cv2.FILLED)
            pictures.append(
                drawing.field_over(picture, _field(schema, seen.postures[index], schema.settings.working_part))
            )
        text = "The outline of what moved, in blue, and the field at that posture. It should lie on the fingertips."
        sections.append(Section("The body as it was seen", text, tiled(pictures)))
    if learner.codebook:
        text = f"Each unit as one bar for each of {', '.join(learner.codebook.names)}."
        sections.append(Section("The posture map", text, drawing.posture_map_picture(learner.codebook, -1)))
    return sections


def _field(schema: BodySchema, row: np.ndarray, part: str) -> Field | None:
    names = schema.space.names
    return schema.field(dict(zip(names, schema.space.select(row, names).tolist(), strict=True)), part)


def _scene(schema: BodySchema) -> np.ndarray:
    assert schema.size
    marks = schema.learner.views.landmarks.marks if isinstance(schema.learner, ExtremityLearner) else np.zeros((1, 1))
    grey = cv2.resize((PAPER - 70 * (marks < 0)).astype(np.uint8), schema.size, interpolation=cv2.INTER_LINEAR)
    return cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB)


def _reach(scene: np.ndarray, fields: Sequence[Field]) -> np.ndarray:
    scale = 2 * WIDTH / scene.shape[1]
    picture, ringed = cv2.resize(scene, None, fx=scale, fy=scale), evenly(len(fields), SHOWN)
    for index, field in enumerate(fields):
        centre = [round(value * scale) for value in field.peak]
        cv2.circle(picture, centre, 3, INK, cv2.FILLED, cv2.LINE_AA)
        if index in ringed:
            cv2.circle(picture, centre, round(field.radius * scale), drawing.BLACK, 1, cv2.LINE_AA)
    return picture
