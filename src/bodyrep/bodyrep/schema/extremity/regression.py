"""A smooth map from postures to image points that knows how sure it is: a sparse Gaussian process."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

LENGTH = 2.0  # [rad] Over such a turn, a limb's image path is no longer straight.
AMPLITUDE = 0.6  # [image widths]
JITTER = 1e-8


def _kernel(postures: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return np.exp(cdist(postures, centres, "sqeuclidean") / (-2 * LENGTH**2))


@dataclass(frozen=True)
class Basis:
    """Features of a posture whose weights have a standard normal prior."""

    centres: np.ndarray
    whitening: np.ndarray

    @classmethod
    def spanning(cls, postures: np.ndarray, size: int) -> "Basis":
        picked, gaps = [0], np.full(len(postures), np.inf)
        for _ in range(min(size, len(postures)) - 1):
            np.minimum(gaps, cdist(postures, postures[picked[-1], None], "sqeuclidean")[:, 0], out=gaps)
            picked.append(int(gaps.argmax()))
        centres = postures[picked]
        factor = np.linalg.cholesky(_kernel(centres, centres) + JITTER * np.eye(len(centres)))
        return cls(centres, AMPLITUDE * np.linalg.inv(factor).T)

    def __call__(self, postures: np.ndarray) -> np.ndarray:
        return _kernel(postures, self.centres) @ self.whitening


def solve(features: np.ndarray, targets: np.ndarray, precisions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The posterior mean and covariance of the weights. `targets` and `precisions` may have leading batch axes."""
    weighted = features.T * precisions[..., None, :]
    covariance = np.linalg.inv(weighted @ features + np.eye(features.shape[1]))
    return covariance @ (weighted @ targets), covariance


def left_out(features: np.ndarray, targets: np.ndarray, precisions: np.ndarray) -> np.ndarray:
    """What a fit to all the other samples predicts for each."""
    weights, covariance = solve(features, targets, precisions)
    leverage = np.minimum(((features @ covariance) * features).sum(axis=-1) * precisions, 0.99)[..., None]
    return (features @ weights - leverage * targets) / (1 - leverage)


@dataclass(frozen=True)
class Regression:
    basis: Basis
    weights: np.ndarray
    covariance: np.ndarray

    def predict(self, postures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The outputs, and the variance of each. It grows away from the postures learned from."""
        features = self.basis(postures)
        unspanned = np.maximum(AMPLITUDE**2 - np.square(features).sum(axis=1), 0)
        return features @ self.weights, unspanned + ((features @ self.covariance) * features).sum(axis=1)
