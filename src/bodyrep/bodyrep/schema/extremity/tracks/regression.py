"""A smooth map from postures to image points that knows how sure it is: a sparse Gaussian process."""

import math
from dataclasses import dataclass

import numpy as np

LENGTH = 2.0  # [rad] Over such a turn, a limb's image path is no longer straight.
EVEN_LEVER = 0.6  # [image widths] A stiff prior, for when it is not yet known what is followed.
LONGEST_LEVER = 2.0  # [image widths]
LEVERS_KNOWN = (15, 50)  # samples: not at all, and fully
RIDGE = 0.01  # [rad²]
SHORTEST_LEVER = 0.08  # of the longest
JITTER = 1e-8
FOLDS = 4
BLOCK = 6  # samples


@dataclass(frozen=True)
class Kernel:
    """As in a chain of links, a joint with a short lever moves the point little, whatever the other joints do."""

    levers: np.ndarray
    """For each joint, in image widths."""
    length: float

    @classmethod
    def even(cls, joints: int) -> "Kernel":
        return cls(np.full(joints, EVEN_LEVER), LENGTH)

    @classmethod
    def suiting(cls, postures: np.ndarray, points: np.ndarray) -> "Kernel":
        varying = postures - postures.mean(axis=0)
        slopes = np.linalg.solve(varying.T @ varying + RIDGE * np.eye(postures.shape[1]), varying.T @ points)
        lengths = np.linalg.norm(slopes, axis=1) + 1e-9
        known = np.interp(len(postures), LEVERS_KNOWN, (0, 1))
        suited = LONGEST_LEVER * np.maximum(lengths / lengths.max(), SHORTEST_LEVER)
        return cls(suited**known * EVEN_LEVER ** (1 - known), LENGTH)

    def __call__(self, postures: np.ndarray, centres: np.ndarray) -> np.ndarray:
        """A sum of bells: over the joint with the longest lever, over the two longest, and so on."""
        order = np.argsort(-self.levers)
        shares = -np.diff(np.square(self.levers[order]), append=0)
        ours, theirs = ((each - centres[0])[:, order] / self.length for each in (postures, centres))
        our_squares, their_squares = (np.square(each).cumsum(axis=1) / 2 for each in (ours, theirs))
        total = np.zeros((len(postures), len(centres)))
        for last in np.flatnonzero(shares).tolist():
            exponent = ours[:, : last + 1] @ theirs[:, : last + 1].T  # Ten times quicker than taking the differences.
            exponent -= our_squares[:, last, None]
            exponent -= their_squares[:, last] - math.log(shares[last])
            total += np.exp(exponent, out=exponent)
        return total


@dataclass(frozen=True)
class Basis:
    """Features of a posture whose weights have a standard normal prior."""

    kernel: Kernel
    centres: np.ndarray
    whitening: np.ndarray

    @classmethod
    def spanning(cls, postures: np.ndarray, size: int, kernel: Kernel) -> "Basis":
        picked, gaps = [0], np.full(len(postures), np.inf)
        for _ in range(min(size, len(postures)) - 1):
            np.minimum(gaps, np.square(postures - postures[picked[-1]]).sum(axis=1), out=gaps)
            picked.append(int(gaps.argmax()))
        centres = postures[picked]
        factor = np.linalg.cholesky(kernel(centres, centres) + JITTER * np.eye(len(centres)))
        return cls(kernel, centres, np.linalg.inv(factor).T)

    def __call__(self, postures: np.ndarray) -> np.ndarray:
        return self.kernel(postures, self.centres) @ self.whitening

    def to_arrays(self) -> dict[str, np.ndarray]:
        kernel = {"levers": self.kernel.levers, "length": np.array(self.kernel.length)}
        return kernel | {"centres": self.centres, "whitening": self.whitening}

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "Basis":
        return cls(Kernel(arrays["levers"], float(arrays["length"])), arrays["centres"], arrays["whitening"])

    def variances(self, features: np.ndarray, covariance: np.ndarray) -> np.ndarray:
        """Of predictions from weights with this covariance. They grow away from the postures learned from."""
        unspanned = np.maximum(self.kernel.levers.max() ** 2 - np.square(features).sum(axis=1), 0)
        return unspanned + ((features @ covariance) * features).sum(axis=1)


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


def held_out(features: np.ndarray, targets: np.ndarray, precisions: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """Each row's prediction from a fit without its sample and that sample's neighbours, which would vouch for it."""
    fold = samples // max(min(BLOCK, (samples.max() + 1) // (2 * FOLDS)), 1) % FOLDS
    weights, _ = solve(features, targets, precisions * (fold != np.arange(FOLDS)[:, None]))
    return (features @ weights)[fold, np.arange(len(features))]
