"""The default learner. It answers from the view and the guise that agree with what it has lately seen."""

from dataclasses import dataclass

import cv2
import numpy as np

from bodyrep.posture.joints import MAX_JOINTS, Joints, JointSpace, distances, vector
from bodyrep.schema.events import Event
from bodyrep.schema.extremity.gaze import Gaze
from bodyrep.schema.extremity.guise import Guise
from bodyrep.schema.extremity.landmarks import Landmarks, Sight, edges_of
from bodyrep.schema.extremity.recall import posture_for
from bodyrep.schema.extremity.silhouette import Look
from bodyrep.schema.extremity.spotter import STEP, Spotter
from bodyrep.schema.extremity.wardrobe import Wardrobe
from bodyrep.schema.field import RADIUS_IN_SIGMAS, Field
from bodyrep.schema.learner import Arrays, Learner, Size, nested, within
from bodyrep.schema.pairing import Observation
from bodyrep.settings import SchemaSettings

VAGUEST = 0.2  # [image widths] A wider field says nothing.
EAGER_TOUCHES = 5
SHIFTED_FRAMES = 4  # Fewer could be a jolt, after which the camera is back in its place.
GAZE_SLACK = 2  # pixels of the landmarks
STRANGE_SIGHTINGS = 24  # In a strange scene, so many tell whether the hand is still where it was.


@dataclass(frozen=True)
class _View:
    """One place of the camera."""

    landmarks: Landmarks
    wardrobe: Wardrobe


class ExtremityLearner(Learner):
    def __init__(self, settings: SchemaSettings, space: JointSpace) -> None:
        super().__init__(settings, space)
        self.gaze = Gaze(space)
        self._spotter = Spotter(self.gaze)
        self._views: list[_View] = []
        """The present one last. The one before is kept, for a camera that is put back."""
        self._astray = 0
        """For how many frames the landmarks have not been in their places."""
        self._sightings_astray = 0
        self._row = self._remembered = np.full(MAX_JOINTS, np.nan)

    @property
    def guises(self) -> list[Guise]:
        return self._views[-1].wardrobe.guises if self._views else []

    def observe(self, observation: Observation, row: np.ndarray, learning: bool) -> list[Event]:
        look, self._row = Look.of(observation.percept.reduced), row
        if not self._views:
            self._views.append(self._new_view())
        edges = self._edges_for(self._views[-1], look)
        sight = self._views[-1].landmarks.judge(edges, self._slack)
        if sight is Sight.DARK or look.is_black:  # Nothing can be learned, and nothing has been refuted.
            return []
        events = self._mind_the_camera(look, edges, sight, learning)

        part, salience = self.settings.working_part, observation.percept.salience
        touching, onset = part in observation.touching, part in observation.onsets
        if "saliency" in self.settings.ignore:
            salience = np.ones_like(salience)
        felt, wardrobe = "touch" not in self.settings.ignore, self._views[-1].wardrobe
        wardrobe.touches += onset and learning
        for sighting in self._spotter.take(look, salience, row, touching and felt, onset and felt):
            self._sightings_astray += bool(self._astray)
            event = wardrobe.add(sighting, learning, bool(self._astray), anchored=sight is Sight.STEADY)
            events += filter(None, [event])
            if event is Event.CAMERA_MOVED:
                self._change_view(self._new_view(), keep=True)
                return events
        if learning and wardrobe.may_fit:
            present = wardrobe.guises[-1]
            if present.due or (onset and wardrobe.touches <= EAGER_TOUCHES):
                present.store(None if "posture_map" in self.settings.ignore else self.codebook)
                if wardrobe.touches:  # Touch is what makes a moving thing a part of the body.
                    present.fit()
        return events

    def _new_view(self) -> _View:
        return _View(Landmarks(self._row), Wardrobe(self.space))

    @property
    def _slack(self) -> int:
        """A camera on a neck also moves as it turns, which no warp undoes."""
        return GAZE_SLACK if self.gaze.turning.names else 0

    def _edges_for(self, view: _View, look: Look) -> np.ndarray:
        edges = edges_of(look.grey)
        if (warp := self.gaze.warp(self._row, view.landmarks.row, edges.shape)) is None:
            return edges
        return cv2.warpPerspective(edges, warp, edges.shape[::-1], flags=cv2.INTER_NEAREST, borderValue=np.nan)

    def _mind_the_camera(self, look: Look, edges: np.ndarray, sight: Sight, learning: bool) -> list[Event]:
        view = self._views[-1]
        if learning and self.gaze.watch(look.grey, self._row, sight is Sight.STEADY):
            # What was seen while the picture slid about unexplained is worth nothing.
            self._change_view(view if view.wardrobe.confirmed else self._new_view(), keep=False)
            return []
        if sight is Sight.STEADY or (sight is Sight.BLANK and not self._astray):
            self._astray = self._sightings_astray = 0
        else:
            self._astray += 1
        if sight is not Sight.STEADY and len(self._views) > 1:
            former = self._views[0]
            if former.landmarks.judge(self._edges_for(former, look), self._slack, strict=True) is Sight.STEADY:
                self._change_view(former, keep=True)
                return [Event.CAMERA_MOVED]

        judged = self._sightings_astray >= STRANGE_SIGHTINGS
        if (sight is Sight.SHIFTED and self._astray >= SHIFTED_FRAMES) or (judged and not view.wardrobe.confirmed):
            self._change_view(self._new_view(), keep=view.wardrobe.answering is not None or len(self._views) == 1)
            return [Event.CAMERA_MOVED]
        if judged:  # The hand is where it was, so only the scene has changed.
            self._views[-1], self._astray = _View(Landmarks(self._row), view.wardrobe), 0
        elif not (self._astray or distances(self._remembered, self._row) <= STEP) or np.isnan(self._remembered[0]):
            view.landmarks.remember(edges)
            self._remembered = self._row
        return []

    def _change_view(self, view: _View, keep: bool) -> None:
        """`keep` the present view as the one before."""
        self._views = [*(self._views[-1:] if keep else self._views[:-1]), view]
        view.wardrobe.forget_checks()
        self._spotter, self._astray, self._sightings_astray = Spotter(self.gaze), 0, 0
        self.gaze.start_again()

    def stored_rows(self) -> np.ndarray:
        return np.vstack([np.empty((0, MAX_JOINTS)), *(guise.sightings.postures for guise in self.guises)])

    def _answering(self, part: str) -> Guise | None:
        if part != self.settings.working_part or self._astray or not self._views:
            return None
        return self._views[-1].wardrobe.answering

    def field(self, joints: Joints, part: str, size: Size) -> Field | None:
        if (guise := self._answering(part)) is None or (tip := _pixel(guise, joints, size)) is None:
            return None
        (u, v), deviation = tip
        if not (0 <= u <= size[0] - 1 and 0 <= v <= size[1] - 1):
            return None
        bare = self._views[-1].wardrobe.bare
        grip = _pixel(bare, joints, size) if bare and bare is not guise else None
        return Field((u, v), RADIUS_IN_SIGMAS * deviation, size, grip=grip and grip[0])

    def recall(self, pixel: np.ndarray, part: str, size: Size) -> dict[str, float] | None:
        if (guise := self._answering(part)) is None or guise.end is None:
            return None
        known = self.space.select(guise.sightings.postures, guise.names)
        seeds = self.codebook.prototypes if self.codebook and self.codebook.names == guise.names else known
        # The pixel was picked in the present picture, so the gaze must stay.
        gaze = np.where(
            np.isin(guise.names, self.gaze.turning.names), self.space.select(self._row, guise.names), np.nan
        )
        # A pixel is a whole line of sight. Where on it things were touched is the likeliest place to be meant.
        touched = known[guise.sightings.onsets]
        for postures, starts in [(touched, touched)] * (len(touched) > len(guise.names)) + [(known, seeds)]:
            if (posture := posture_for((pixel + 0.5) / size[0], guise.end, postures, starts, gaze)) is not None:
                return dict(zip(guise.names, posture.tolist(), strict=True))
        return None

    def facts(self) -> dict[str, str]:
        holding = self.guises and self._views[-1].wardrobe.bare not in (None, self.guises[-1])
        return {
            "tool": "held" if holding else "none",
            "gaze": ", ".join(self.gaze.turning.names) or "fixed",
        }

    def concern(self) -> str:
        if self._astray:
            return "The camera's view is not the one learned from. Move the arm and touch, or put the camera back."
        if self.guises and self._views[-1].wardrobe.answering is None:
            return "The working end is not where it was learned to be. It is hidden, or the hand holds something new."
        return "" if self.guises or len(self._views) < 2 else "The camera has moved. Move the arm and touch again."

    def to_arrays(self) -> Arrays:
        arrays = {"state": np.array([len(self._views), self._astray]), "row": self._row}
        for index, view in enumerate(self._views):
            arrays |= nested(f"view{index}.landmarks", view.landmarks.to_arrays())
            arrays |= nested(f"view{index}.wardrobe", view.wardrobe.to_arrays())
        return arrays | nested("gaze", self.gaze.to_arrays())

    def restore(self, arrays: Arrays) -> None:
        count, self._astray = arrays["state"].tolist()
        self._row = arrays["row"]
        self.gaze.restore(within("gaze", arrays))
        self._views = [
            _View(
                Landmarks.from_arrays(within(f"view{index}.landmarks", arrays)),
                Wardrobe.from_arrays(self.space, within(f"view{index}.wardrobe", arrays)),
            )
            for index in range(count)
        ]


def _pixel(guise: Guise, joints: Joints, size: Size) -> tuple[tuple[float, float], float] | None:
    """The guise's tip, and its standard deviation."""
    if guise.end is None:
        return None
    (point,), (deviation,) = guise.end.locate(vector(joints, guise.names)[None])
    u, v = (point * size[0] - 0.5).tolist()
    return ((u, v), float(deviation * size[0])) if deviation <= VAGUEST else None
