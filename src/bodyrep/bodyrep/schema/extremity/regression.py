"""A smooth map from postures to image points that knows how sure it is: a sparse Gaussian process."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

CENTRES = 80
LENGTH = 1.5  # [rad]
AMPLITUDE = 0.6  # [image widths]
NOISE_FLOOR = 0.004


def _kernel(postures: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return np.exp(cdist(postures, centres, "sqeuclidean") / (-2 * LENGTH**2))


def _spread_out(postures: np.ndarray, count: int) -> np.ndarray:
    picked, gaps = [0], np.full(len(postures), np.inf)
    for _ in range(min(count, len(postures)) - 1):
        gaps = np.minimum(gaps, np.square(postures - postures[picked[-1]]).sum(axis=1))
        picked.append(int(gaps.argmax()))
    return postures[picked]


@dataclass(frozen=True)
class Regression:
    centres: np.ndarray
    mean: np.ndarray
    coefficients: np.ndarray
    explained: np.ndarray
    noise: np.ndarray

    def predict(self, postures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        kernel = _kernel(postures, self.centres)
        variance = AMPLITUDE**2 - ((kernel @ self.explained) * kernel).sum(axis=1)
        return self.mean + kernel @ self.coefficients, np.sqrt(np.maximum(variance, 0) + self.noise**2)

    @classmethod
    def fit(cls, postures: np.ndarray, points: np.ndarray, weights: np.ndarray) -> "Regression":
        centres, mean = _spread_out(postures, CENTRES), np.median(points, axis=0)
        whitening = (
            AMPLITUDE
            * np.linalg.inv(np.linalg.cholesky(_kernel(centres, centres) + 1e-7 * np.eye(len(centres)))).T
        )
        features, trust = _kernel(postures, centres) @ whitening, weights
        for scale in np.geomspace(0.15, 0.015, 8):
            weighted = features.T * (trust / scale**2)
            covariance = np.linalg.inv(weighted @ features + np.eye(len(centres)))
            solution = covariance @ (weighted @ (points - mean))
            misses = np.linalg.norm(features @ solution + mean - points, axis=1)
            trust = weights / (1 + (misses / scale) ** 2) ** 2
        explained = whitening @ (np.eye(len(centres)) - covariance) @ whitening.T
        return cls(
            centres, mean, whitening @ solution, explained, np.array(max(np.median(misses), NOISE_FLOOR))
        )
