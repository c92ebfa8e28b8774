"""Where the camera is. What was learned belongs to one place of it, and is withheld when it may have moved."""

from dataclasses import dataclass

import cv2
import numpy as np

from bodyrep.posture.joints import MAX_JOINTS, JointSpace, distances
from bodyrep.schema.events import Event
from bodyrep.schema.extremity.seeing.gaze import Gaze
from bodyrep.schema.extremity.seeing.landmarks import Landmarks, Sight, edges_of
from bodyrep.schema.extremity.seeing.sightings import Sightings
from bodyrep.schema.extremity.seeing.silhouette import Look
from bodyrep.schema.extremity.seeing.spotter import STEP, Spotter
from bodyrep.schema.extremity.skin.skin_view import SkinView
from bodyrep.schema.extremity.wardrobe import Wardrobe
from bodyrep.schema.learner import Arrays, nested, within

SHIFTED_FRAMES = 4  # Fewer could be a jolt, after which the camera is back in its place.
STRANGE_SIGHTINGS = 24  # In a strange scene, so many tell whether the hand is still where it was.
BLOCKED_STEPS = 60  # If the arm works on for longer, nobody is standing in the way: the scene is barer now.
GAZE_SLACK = 2  # pixels of the landmarks. A camera on a neck also moves as it turns, which no warp undoes.


@dataclass(frozen=True)
class _View:
    landmarks: Landmarks
    wardrobe: Wardrobe
    skin: SkinView


class Views:
    def __init__(self, space: JointSpace) -> None:
        self.gaze = Gaze(space)
        self.spotter = Spotter(self.gaze)
        self.row = self._stepped = np.full(MAX_JOINTS, np.nan)
        """The latest posture."""
        self.astray = 0
        """For how many frames the landmarks have not been in their places."""
        self.sight = Sight.BLANK
        self._space = space
        self._present, self._former = self._new_view(), self._new_view()
        self._sightings_astray = self._blocked = 0

    @property
    def wardrobe(self) -> Wardrobe:
        return self._present.wardrobe

    @property
    def landmarks(self) -> Landmarks:
        return self._present.landmarks

    @property
    def skin(self) -> SkinView:
        return self._present.skin

    @property
    def just_moved(self) -> bool:
        return bool(self._former.wardrobe.guises) and not self.wardrobe.guises

    def watch(self, look: Look, row: np.ndarray, learning: bool) -> Event | None:
        """Sets `sight`. While that is `BLOCKED`, the frame teaches nothing and refutes nothing."""
        self.row = row
        if stepped := bool(np.isnan(self._stepped[0]) or distances(self._stepped, row) > STEP):
            self._stepped = row
        edges = edges_of(look.grey)
        self.sight = Sight.BLOCKED if look.is_black else self._judge(self._present, edges)
        self._blocked = self._blocked + (stepped and not look.is_black) if self.sight is Sight.BLOCKED else 0
        if self.sight is Sight.BLOCKED:
            if look.is_black or self._blocked < BLOCKED_STEPS:
                return None
            self.sight = Sight.STRANGE
        steady = self.sight is Sight.STEADY
        if learning and self.gaze.watch(look.grey, row, steady):
            # What was seen while the picture slid about unexplained is worth nothing.
            self._go_on_with(self._present if self.wardrobe.confirmed else self._new_view())
            return None
        if steady or (self.sight is Sight.BLANK and not self.astray):
            self.astray = self._sightings_astray = 0
        else:
            self.astray += 1

        if not steady and self._judge(self._former, edges, strict=True) is Sight.STEADY:
            return self._move_to(self._former)
        judged = self._sightings_astray >= STRANGE_SIGHTINGS
        if (self.sight is Sight.SHIFTED and self.astray >= SHIFTED_FRAMES) or (judged and not self.wardrobe.confirmed):
            return self._move_to(self._new_view())
        if judged:  # The hand is where it was, so only the scene has changed.
            self._present, self.astray = _View(Landmarks(row), self.wardrobe, self.skin), 0
        elif stepped and not self.astray:
            self._present.landmarks.remember(self._as_seen_from(self._present, edges))
        return None

    def add(self, sighting: Sightings, learning: bool) -> Event | None:
        self._sightings_astray += bool(self.astray)
        event = self.wardrobe.add(sighting, learning, bool(self.astray), anchored=self.sight is Sight.STEADY)
        return self._move_to(self._new_view()) if event is Event.CAMERA_MOVED else event

    def _new_view(self) -> _View:
        return _View(Landmarks(self.row), Wardrobe(self._space), SkinView(self._space, self.gaze))

    def _judge(self, view: _View, edges: np.ndarray, strict: bool = False) -> Sight:
        slack = GAZE_SLACK if self.gaze.turning.names else 0
        return view.landmarks.judge(self._as_seen_from(view, edges), slack, strict)

    def _as_seen_from(self, view: _View, edges: np.ndarray) -> np.ndarray:
        if (warp := self.gaze.warp(self.row, view.landmarks.row, edges.shape)) is None:
            return edges
        return cv2.warpPerspective(edges, warp, edges.shape[::-1], flags=cv2.INTER_NEAREST, borderValue=np.nan)

    def _move_to(self, view: _View) -> Event:
        """The view that is left is kept, for a camera that is put back, if anything was learned in it."""
        if self.wardrobe.touches or self.skin.patches or view is self._former:
            self._former = self._present
        self._go_on_with(view)
        return Event.CAMERA_MOVED

    def _go_on_with(self, view: _View) -> None:
        self._present, self.spotter = view, Spotter(self.gaze)
        self.astray = self._sightings_astray = 0
        view.wardrobe.forget_checks()
        view.skin.start_again()
        self.gaze.start_again()

    def to_arrays(self) -> Arrays:
        arrays = {"astray": np.array(self.astray), "row": self.row, **nested("gaze", self.gaze.to_arrays())}
        for name, view in {"present": self._present, "former": self._former}.items():
            arrays |= nested(f"{name}.landmarks", view.landmarks.to_arrays())
            arrays |= nested(f"{name}.wardrobe", view.wardrobe.to_arrays())
            arrays |= nested(f"{name}.skin", view.skin.to_arrays())
        return arrays

    def restore(self, arrays: Arrays) -> None:
        self.astray, self.row = int(arrays["astray"]), arrays["row"]
        self.gaze.restore(within("gaze", arrays))
        self._present, self._former = (
            _View(
                Landmarks.from_arrays(within(f"{name}.landmarks", arrays)),
                Wardrobe.from_arrays(self._space, within(f"{name}.wardrobe", arrays)),
                SkinView(self._space, self.gaze).restore(within(f"{name}.skin", arrays)),
            )
            for name in ("present", "former")
        )
