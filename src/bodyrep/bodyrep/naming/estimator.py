"""`bodyrep.WordMapper`, a scikit-learn estimator."""

from typing import Any

from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from bodyrep.naming.atlas import Atlas
from bodyrep.naming.mapper import Mapper
from bodyrep.naming.words import phrase_of, text_of


class WordMapper(Mapper, ClassifierMixin, BaseEstimator):
    """Learns what the parts of a skin are called, from touches and what was said during them.

    `homunculus` (weights, or a file) and `layout` (a `SkinLayout`, or its files) say which taxels are neighbours; the
    default method needs neither. docs/settings.md lists the other arguments.
    """

    def score(self, taxels: Any, names: Any, sample_weight: Any = None) -> float:
        """The share that is named right, whatever the names' case."""
        return super().score(taxels, [text_of(phrase_of(name)) for name in names], sample_weight)

    def _atlas(self) -> Atlas | None:
        check_is_fitted(self, "knowledge_")
        return super()._atlas()
