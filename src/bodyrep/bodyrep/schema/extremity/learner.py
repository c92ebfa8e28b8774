"""The default learner. It answers from the view and the guise that agree with what it has lately seen."""

import numpy as np

from bodyrep.posture.joints import MAX_JOINTS, Joints, JointSpace, vector
from bodyrep.schema.events import Event
from bodyrep.schema.extremity.guise import Guise
from bodyrep.schema.extremity.seeing.landmarks import Sight
from bodyrep.schema.extremity.seeing.silhouette import Look
from bodyrep.schema.extremity.tracks.recall import posture_for
from bodyrep.schema.extremity.views import Views
from bodyrep.schema.field import RADIUS_IN_SIGMAS, Field
from bodyrep.schema.learner import Arrays, Learner, Learning, Size
from bodyrep.schema.pairing import Observation
from bodyrep.settings import SchemaSettings

VAGUEST = 0.2  # [image widths] A wider field says nothing.
EAGER_TOUCHES = 5
HURRIED = 2  # touches in a row


class ExtremityLearner(Learner):
    def __init__(self, settings: SchemaSettings, space: JointSpace) -> None:
        super().__init__(settings, space)
        self.views = Views(space)

    def observe(self, observation: Observation, row: np.ndarray, allowed: Learning) -> list[Event]:
        learning = Learning.WORKING_END in allowed
        views, look = self.views, Look.of(observation.percept.reduced)
        events = [views.watch(look, row, learning)]
        part, salience, ignored = self.settings.working_part, observation.percept.salience, self.settings.ignore
        if Learning.SKIN in allowed:
            views.skin.take(
                observation.percept.stamp, look, row, observation.touching - {part}, observation.onsets - {part}
            )
            if not views.astray:
                views.skin.confirm()
        if views.sight is Sight.BLOCKED:
            return []
        touching, onset, felt = part in observation.touching, part in observation.onsets, "touch" not in ignored
        if "saliency" in ignored:
            salience = np.ones_like(salience)
        views.wardrobe.touches += onset and learning
        for sighting in views.spotter.take(look, salience, row, touching and felt, onset and felt):
            events.append(views.add(sighting, learning))
        wardrobe = views.wardrobe
        if learning and wardrobe.guises:
            present = wardrobe.guises[-1]
            if (present.due or (onset and wardrobe.touches <= EAGER_TOUCHES)) and wardrobe.may_fit:
                present.store(None if "posture_map" in ignored else self.codebook)
                if wardrobe.touches:  # Touch is what makes a moving thing a part of the body.
                    present.fit(self.worker)
        return list(filter(None, events))

    def collect_fits(self, wait: bool = False) -> None:
        for guise in self.views.wardrobe.guises:
            guise.collect(wait)

    def stored_rows(self) -> np.ndarray:
        stores = (guise.sightings.postures for guise in self.views.wardrobe.guises)
        return np.vstack([np.empty((0, MAX_JOINTS)), *stores])

    def _answering(self, part: str) -> Guise | None:
        return self.views.wardrobe.answering if part == self.settings.working_part and not self.views.astray else None

    def field(self, joints: Joints, part: str, size: Size) -> Field | None:
        if part in self.views.skin.patches:
            return None if self.views.astray else self.views.skin.patches[part].field(joints, size)
        if (guise := self._answering(part)) is None or (tip := _pixel(guise, joints, size)) is None:
            return None
        (u, v), deviation = tip
        if not (0 <= u <= size[0] - 1 and 0 <= v <= size[1] - 1):
            return None
        bare = self.views.wardrobe.bare
        grip = _pixel(bare, joints, size) if bare and bare is not guise else None
        return Field((u, v), RADIUS_IN_SIGMAS * deviation, size, grip=grip and grip[0])

    def recall(self, pixel: np.ndarray, part: str, size: Size) -> dict[str, float] | None:
        if (guise := self._answering(part)) is None or guise.end is None:
            return None
        known = self.space.select(guise.sightings.postures, guise.names)
        seeds = self.codebook.prototypes if self.codebook and self.codebook.names == guise.names else known
        # The pixel was picked in the present picture, so the gaze must stay.
        turning = np.isin(guise.names, self.views.gaze.turning.names)
        gaze = np.where(turning, self.space.select(self.views.row, guise.names), np.nan)
        # A pixel is a whole line of sight. Where on it things were touched is the likeliest place to be meant.
        touched = known[guise.sightings.onsets]
        for postures, starts in [(touched, touched)] * (len(touched) > len(guise.names)) + [(known, seeds)]:
            if (posture := posture_for((pixel + 0.5) / size[0], guise.end, postures, starts, gaze)) is not None:
                return dict(zip(guise.names, posture.tolist(), strict=True))
        return None

    def facts(self) -> dict[str, str]:
        wardrobe = self.views.wardrobe
        return {
            "tool": "held" if wardrobe.bare and wardrobe.bare is not wardrobe.guises[-1] else "none",
            "gaze": ", ".join(self.views.gaze.turning.names) or "fixed",
        }

    def concern(self) -> str:
        views = self.views
        if views.sight is Sight.BLOCKED:
            return "It is dark, or the camera's view is blocked. Nothing is learned meanwhile."
        if views.astray:
            return "The camera's view is not the one learned from. Move the arm and touch, or put the camera back."
        if views.wardrobe.guises and views.wardrobe.answering is None:
            return "The working end is not where it was learned to be. It is hidden, or the hand holds something new."
        if views.skin.spotter.hurried > HURRIED:
            return "The arm moves while its skin is touched. Hold it still, from a moment before to a moment after."
        return "The camera has moved. Move the arm and touch again, or put the camera back." if views.just_moved else ""

    def to_arrays(self) -> Arrays:
        return self.views.to_arrays()

    def restore(self, arrays: Arrays) -> None:
        self.views.restore(arrays)


def _pixel(guise: Guise, joints: Joints, size: Size) -> tuple[tuple[float, float], float] | None:
    """The guise's tip, and its standard deviation."""
    if guise.end is None:
        return None
    (point,), (deviation,) = guise.end.locate(vector(joints, guise.names)[None])
    u, v = (point * size[0] - 0.5).tolist()
    return ((u, v), float(deviation * size[0])) if deviation <= VAGUEST else None
