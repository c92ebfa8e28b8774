"""The published mappings (Štěpánová et al. 2017): a Gaussian mixture on the homunculus, whose clusters take words."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from bodyrep.errors import SpeechError
from bodyrep.naming.atlas import Atlas, WordLearner, fading
from bodyrep.naming.samples import Samples
from bodyrep.naming.words import Phrase
from bodyrep.settings import MapperSettings
from bodyrep.touch.homunculus import train_homunculus

REGULARISER = 1.0  # The authors add this to each covariance's diagonal,
NEGLIGIBLE = 0.01  # beside which directions that together hold this share of the variance make no difference.
PASSES = 5
MAX_CLUSTERED = 4000  # A mixture is fitted to at most so many samples. All of them are then counted.
MAX_WORDS = 64
MAX_SAMPLES = 1_000_000


def mixture(components: int, seed: int) -> GaussianMixture:
    """With Matlab's defaults: full covariances, and one start from random samples."""
    return GaussianMixture(components, reg_covar=REGULARISER, init_params="random_from_data", random_state=seed)


@dataclass(frozen=True)
class _Gaussians:
    log_weights: np.ndarray
    means: np.ndarray
    covariances: np.ndarray

    @classmethod
    def clustering(cls, points: np.ndarray, count: int, rng: np.random.Generator) -> "_Gaussians":
        if min(count, len(points)) == 1:
            return cls.around([points])
        points = points[rng.permutation(len(points))[:MAX_CLUSTERED]]
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fit = mixture(min(count, len(points)), int(rng.integers(2**31))).fit(points)
        return cls(np.log(fit.weights_), fit.means_, fit.covariances_)

    @classmethod
    def around(cls, groups: list[np.ndarray], power: int = 1) -> "_Gaussians":
        """One for each group of points, weighted by its size to the `power`."""
        means = np.array([group.mean(axis=0) for group in groups])
        scatters = np.array([(group - mean).T @ (group - mean) for group, mean in zip(groups, means, strict=True)])
        sizes = np.array(list(map(len, groups)))
        return cls(power * np.log(sizes), means, scatters / sizes[:, None, None] + REGULARISER * np.eye(means.shape[1]))

    def scores(self, points: np.ndarray) -> np.ndarray:
        whitenings = np.linalg.inv(np.linalg.cholesky(self.covariances))
        pairs = zip(self.means, whitenings, strict=True)
        squares = np.column_stack([np.square((points - mean) @ each.T).sum(axis=1) for mean, each in pairs])
        return self.log_weights + np.log(whitenings.diagonal(axis1=1, axis2=2)).sum(axis=1) - squares / 2

    def counts(self, points: np.ndarray, words: np.ndarray, gains: np.ndarray, size: int) -> tuple[np.ndarray, ...]:
        """Each point's cluster, and the (clusters, words) co-occurrences."""
        clusters, counts = self.scores(points).argmax(axis=1), np.zeros((len(self.means), size))
        np.add.at(counts, (clusters, words), gains)
        return clusters, counts


@dataclass
class _Clusters(Atlas):
    names: list[Phrase]
    projection: np.ndarray
    """(taxels, features)"""
    gaussians: _Gaussians
    words: np.ndarray
    """Each cluster's."""
    touched: sparse.csr_array
    """What was learned from."""

    def probabilities(self, pressed: sparse.csr_array) -> np.ndarray:
        """As published, the likeliest cluster alone names a touch, and there is no doubt."""
        clusters = self.gaussians.scores(pressed @ self.projection).argmax(axis=1)
        return np.eye(1 + len(self.names))[np.where(np.diff(pressed.indptr) > 0, 1 + self.words[clusters], 0)]

    def coverage(self, phrase: Phrase) -> np.ndarray:
        if phrase not in self.names:
            return np.zeros(len(self.projection))
        named = self.probabilities(self.touched).argmax(axis=1) == 1 + self.names.index(phrase)
        return (self.touched.T @ named) / np.maximum(self.touched.sum(axis=0), 1)


class PublishedLearner(WordLearner):
    """Takes each utterance whole, and only its likeliest hypothesis. It keeps every sample, and fits afresh."""

    def __init__(self, settings: MapperSettings, homunculus: np.ndarray | None) -> None:
        self._settings, self._homunculus = settings, homunculus
        self._names: dict[Phrase, int] = {}
        self._pressed: list[sparse.csr_array] = []
        self._words = np.empty(0, int)

    def add(self, samples: Samples) -> None:
        names, worded = dict(self._names), samples.worded
        likeliest = np.ravel(samples.said[worded].argmax(axis=1)).tolist() if worded.any() else []
        words = np.full(len(worded), -1)
        words[worded] = [names.setdefault(samples.phrases[index], len(names)) for index in likeliest]
        if len(names) > MAX_WORDS or len(self._words) + len(words) > MAX_SAMPLES:
            raise SpeechError(
                f"'{self._settings.method}' takes at most {MAX_WORDS} different utterances and {MAX_SAMPLES} samples. "
                "The default method takes sentences."
            )
        self._names, self._words = names, np.append(self._words, words)
        self._pressed.append(samples.pressed)

    def atlas(self) -> Atlas:
        self._pressed = [sparse.csr_array(sparse.vstack(self._pressed))]
        weights = self._homunculus
        if weights is None:
            weights = train_homunculus(self._pressed[0], seed=self._settings.seed)
        pressed, words = self._pressed[0][self._words >= 0], self._words[self._words >= 0]
        centred = (outputs := pressed @ weights.T) - outputs.mean(axis=0)
        variances, axes = np.linalg.eigh(centred.T @ centred)
        projection = weights.T @ axes[:, np.cumsum(variances) >= min(NEGLIGIBLE * variances.sum(), variances.sum())]
        evidence = pressed @ projection, words, fading(len(words), self._settings.forgetting), len(self._names)
        rng, method = np.random.default_rng(self._settings.seed), self._settings.method
        if method == "sequential":
            gaussians, names = _one_pass(*evidence, rng)
        else:
            gaussians = _Gaussians.clustering(evidence[0], len(self._names), rng)
            for _ in range(PASSES if method == "sequential_code" else 0):
                gaussians, _ = _one_pass(*evidence, rng, gaussians)
            names = gaussians.counts(*evidence)[1].argmax(axis=1)
        return _Clusters(list(self._names), projection, gaussians, names, pressed)


def _one_pass(
    points: np.ndarray,
    words: np.ndarray,
    gains: np.ndarray,
    size: int,
    rng: np.random.Generator,
    first: _Gaussians | None = None,
) -> tuple[_Gaussians, np.ndarray]:
    """Fix the strongest pair of cluster and word, drop its samples, and cluster the rest again.

    With a `first` clustering it follows the authors' code, in which a word can be taken twice, and a Gaussian's weight
    is inverse to its size. Without, it follows their text.
    """
    groups: list[np.ndarray] = []
    taken: list[int] = []
    while len(points) and len(taken) < size:
        gaussians = first if first and not taken else _Gaussians.clustering(points, size - len(taken), rng)
        clusters, counts = gaussians.counts(points, words, gains, size)
        counts[:, [] if first else taken] = 0
        if not counts.any():
            break
        cluster, word = np.unravel_index(counts.argmax(), counts.shape)
        both = (clusters == cluster) & (words == word)
        groups.append(points[both])
        taken.append(int(word))
        points, words, gains = points[~both], words[~both], gains[~both]
    return _Gaussians.around(groups, -1 if first else 1), np.array(taken)
