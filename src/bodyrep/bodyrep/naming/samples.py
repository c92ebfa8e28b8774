"""Checks what `WordMapper` is given, and brings it into one form."""

import math
import numbers
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from bodyrep.errors import SkinError, SpeechError
from bodyrep.naming.words import Phrase, affirmed, phrase_of
from bodyrep.touch.layout import MAX_TAXELS

FAINT = 0.2  # of a sample's highest pressure; less is noise
MAX_HYPOTHESES = 32
BLOCK = 2**18  # values; what fits in the cache


@dataclass(frozen=True)
class Samples:
    pressed: sparse.csr_array
    """(samples, taxels), 1 where pressed."""
    phrases: list[Phrase]
    said: sparse.csr_array
    """(samples, phrases): how likely it is that each was said."""

    @classmethod
    def checked(cls, taxels: Any, words: Any) -> "Samples":
        pressed = pressed_taxels(taxels)
        if isinstance(words, str | Mapping) or not isinstance(words, Iterable):
            raise SpeechError(f"`words` is a list of what was said at each sample, not {type(words).__name__}.")
        listed = words.tolist() if isinstance(words, np.ndarray) else list(words)
        if len(listed) != pressed.shape[0]:
            raise SpeechError(f"Got {pressed.shape[0]} samples of taxels, but words for {len(listed)}.")
        keys = listed if set(map(type, listed)) <= {str} else list(map(_hypotheses, listed))
        distinct = {key: index for index, key in enumerate(dict.fromkeys(keys))}
        phrases: dict[Phrase, int] = {}
        votes = [
            (row, phrases.setdefault(phrase, len(phrases)), confidence)
            for key, row in distinct.items()
            for text, confidence in ([(key, 1.0)] if isinstance(key, str) else key)
            if confidence and (phrase := affirmed(phrase_of(text)))
        ]
        rows, columns, confidences = np.reshape(votes, (-1, 3)).T
        said = sparse.csr_array((confidences, (rows.astype(int), columns.astype(int))), (len(distinct), len(phrases)))
        return cls(pressed, list(phrases), said[np.fromiter(map(distinct.__getitem__, keys), int, len(keys))])

    @property
    def worded(self) -> np.ndarray:
        """Which samples have both a touch and words."""
        return (np.diff(self.said.indptr) > 0) & (np.diff(self.pressed.indptr) > 0)


def _hypotheses(said: Any) -> tuple[tuple[str, float], ...]:
    if isinstance(said, str):
        return ((said, 1.0),)
    if said is None or (isinstance(said, float) and math.isnan(said)):  # An empty cell of a table.
        return ()
    if not isinstance(said, Mapping):
        raise SpeechError(f"What was said is text, or maps texts to their confidences; not {said!r}.")
    return tuple(checked_hypotheses(said).items())


def checked_hypotheses(said: Mapping[str, float]) -> dict[str, float]:
    """Together they are at most one vote."""
    if len(said) > MAX_HYPOTHESES:
        raise SpeechError(f"An utterance has {len(said)} hypotheses; the limit is {MAX_HYPOTHESES}.")
    for text, confidence in said.items():
        if not (isinstance(text, str) and isinstance(confidence, numbers.Real) and 0 <= confidence <= 1):
            raise SpeechError(f"A hypothesis is text with a confidence from 0 to 1, not {text!r} with {confidence!r}.")
    total = max(sum(said.values()), 1.0)
    return {text: float(confidence / total) for text, confidence in said.items()}


def pressed_taxels(taxels: Any) -> sparse.csr_array:
    try:
        given = taxels if sparse.issparse(taxels) else np.asarray(taxels)
    except ValueError:
        raise SkinError("`taxels` must have as many values in each sample.") from None
    if given.ndim != 2 or given.dtype.kind not in "biuf" or not given.shape[1]:
        raise SkinError(f"`taxels` is a (samples, taxels) array of numbers, not {given.dtype} of shape {given.shape}.")
    if given.shape[1] > MAX_TAXELS:
        raise SkinError(f"A sample has {given.shape[1]} taxels; the limit is {MAX_TAXELS}.")
    pressed = sparse.csr_array(given, dtype=float, copy=True) if sparse.issparse(given) else _sparse(given)
    pressed.sum_duplicates()
    lowest, highest = pressed.data.min(initial=math.inf), pressed.data.max(initial=0)
    if not (lowest >= 0 and highest < math.inf):
        raise SkinError("A taxel's pressure is 0 at rest and rises from there; it cannot be negative, infinite or NaN.")
    if lowest <= FAINT * highest:
        peaks = np.repeat(pressed.max(axis=1).toarray().ravel(), np.diff(pressed.indptr))
        pressed.data[pressed.data <= FAINT * peaks] = 0
        pressed.eliminate_zeros()
    pressed.data[:] = 1
    return pressed


def _sparse(dense: np.ndarray) -> sparse.csr_array:
    """Ten times quicker than SciPy's own conversion, which would be most of a large fit."""
    count, width = dense.shape
    step = BLOCK // width
    blocks = (start * width + np.flatnonzero(dense[start : start + step] != 0) for start in range(0, count, step))
    rows, columns = divmod(np.concatenate([np.empty(0, int), *blocks]), width)
    starts = np.searchsorted(rows, np.arange(count + 1))
    return sparse.csr_array((dense[rows, columns].astype(float), columns, starts), dense.shape)
