"""All of `WordMapper` but scikit-learn, which would cost the node 45 MB and over a second to start."""

import os
from typing import Any, Self

import numpy as np

from bodyrep.errors import SkinError, SpeechError
from bodyrep.naming.atlas import Atlas, WordLearner
from bodyrep.naming.forest.learner import ForestLearner
from bodyrep.naming.samples import Samples, pressed_taxels
from bodyrep.naming.words import phrase_of, text_of
from bodyrep.settings import MapperSettings
from bodyrep.threads import on_one_thread
from bodyrep.touch.homunculus import checked_homunculus, load_homunculus
from bodyrep.touch.layout import SkinLayout
from bodyrep.touch.layout_files import read_layout


class _Knowledge:
    """A learner, and its atlas, which is drawn again only when it is needed."""

    def __init__(self, learner: WordLearner) -> None:
        self._learner = learner
        self._atlas: Atlas | None = None
        self._worded = False

    def add(self, samples: Samples) -> None:
        self._learner.add(samples)
        self._atlas = None
        self._worded |= bool(samples.worded.any())

    @on_one_thread
    def atlas(self) -> Atlas | None:
        """None until a touch has come with words."""
        if self._atlas is None and self._worded:
            self._atlas = self._learner.atlas()
        return self._atlas


class Mapper:
    """Learns what the parts of a skin are called. `WordMapper` describes its arguments."""

    def __init__(
        self,
        method: str = MapperSettings.method,
        *,
        homunculus: Any = None,
        layout: Any = None,
        forgetting: float = MapperSettings.forgetting,
        min_confidence: float = MapperSettings.min_confidence,
        seed: int = MapperSettings.seed,
    ) -> None:
        self.method, self.homunculus, self.layout = method, homunculus, layout
        self.forgetting, self.min_confidence, self.seed = forgetting, min_confidence, seed

    def fit(self, taxels: Any, words: Any) -> Self:
        """`taxels` is (samples, taxels), 0 where not pressed, dense or sparse.

        `words` holds what was said at each sample: a name, a sentence, "" or {hypothesis: confidence}.
        """
        self._start(Samples.checked(taxels, words)).atlas()
        return self

    def partial_fit(self, taxels: Any, words: Any, classes: Any = None) -> Self:
        """`classes` is scikit-learn's custom, and is not needed."""
        samples = Samples.checked(taxels, words)
        if hasattr(self, "knowledge_"):
            self._check_width(samples.pressed.shape[1])
            self.knowledge_.add(samples)
        else:
            self._start(samples)
        return self

    def predict(self, taxels: Any) -> np.ndarray:
        """Each touch's most specific name, or "" where it does not know."""
        return self.name(taxels)[0]

    def name(self, taxels: Any) -> tuple[np.ndarray, np.ndarray]:
        """What `predict` gives, and the probability that each name is right; 0 for ""."""
        probabilities = self.predict_proba(taxels)
        best, confidences = probabilities.argmax(axis=1), probabilities.max(axis=1)
        best[confidences < self.min_confidence] = 0
        return self.classes_[best], confidences * (best > 0)

    def predict_proba(self, taxels: Any) -> np.ndarray:
        """(samples, classes_)"""
        atlas, pressed = self._atlas(), pressed_taxels(taxels)
        self._check_width(pressed.shape[1])
        if atlas is None or not pressed.shape[0]:
            return np.ones((pressed.shape[0], len(self.classes_)))
        return atlas.probabilities(pressed)

    def taxels_of(self, name: str) -> np.ndarray:
        """The indices of the taxels that `name` covers; none if it is not known."""
        return np.flatnonzero(self.coverage(name) > 0.5)

    def coverage(self, name: str) -> np.ndarray:
        """For each taxel, the probability that `name` covers it."""
        if not isinstance(name, str):
            raise SpeechError(f"A name is text, not {name!r}.")
        atlas = self._atlas()
        return atlas.coverage(phrase_of(name)) if atlas else np.zeros(self.n_features_in_)

    @property
    def classes_(self) -> np.ndarray:
        """The empty text, and then the names that were considered."""
        atlas = self._atlas()
        return np.array(["", *map(text_of, atlas.names if atlas else [])])

    @property
    def names_(self) -> list[str]:
        """The names that cover some skin."""
        return [name for name in self.classes_[1:].tolist() if len(self.taxels_of(name))]

    @property
    def synonyms_(self) -> list[list[str]]:
        """Groups of names for the same skin. `predict` gives the first of each."""
        atlas = self._atlas()
        return [list(map(text_of, group)) for group in atlas.synonyms()] if atlas else []

    def _atlas(self) -> Atlas | None:
        return self.knowledge_.atlas()

    def _check_width(self, width: int) -> None:
        if width != self.n_features_in_:
            raise SkinError(f"This mapper has learned a skin of {self.n_features_in_} taxels, not {width}.")

    def _start(self, samples: Samples) -> _Knowledge:
        settings = MapperSettings(**{name: getattr(self, name) for name in MapperSettings.declarations()})
        width, weights, layout = samples.pressed.shape[1], self.homunculus, self.layout
        if weights is not None:
            weights = (load_homunculus if isinstance(weights, str | os.PathLike) else checked_homunculus)(weights)
            if weights.shape[1] != width:
                raise SkinError(f"The homunculus has {weights.shape[1]} taxels, and the samples have {width}.")
        if layout is not None:
            layout = layout if isinstance(layout, SkinLayout) else read_layout(layout)
            if len(layout) != width:
                raise SkinError(f"The layout has {len(layout)} taxels, and the samples have {width}.")
        if settings.method == "forest":
            knowledge = _Knowledge(ForestLearner(settings, width, weights, layout))
        else:
            from bodyrep.naming.published import PublishedLearner

            knowledge = _Knowledge(PublishedLearner(settings, weights))
        knowledge.add(samples)
        self.knowledge_, self.n_features_in_ = knowledge, width
        return knowledge
