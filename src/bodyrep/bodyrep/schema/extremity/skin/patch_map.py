"""Where one patch of skin appears at each posture: a smooth map through the places at which it was seen touched."""

from dataclasses import dataclass

import numpy as np

from bodyrep.posture.joints import MAX_JOINTS, Joints, JointSpace, vector
from bodyrep.schema.extremity.skin.limbs import Limbs, middles
from bodyrep.schema.extremity.skin.pokes import CANDIDATES, PLACE, WEIGHT, Poke
from bodyrep.schema.extremity.tracks.regression import LENGTH, Basis, Kernel, left_out, solve
from bodyrep.schema.field import RADIUS_IN_SIGMAS, Field
from bodyrep.schema.learner import Arrays, Size

CAPACITY = 200
FEWEST = 5
CENTRES = 40
ROUNDS, SNAPS = 4, 12
TO_TELL_JOINTS = 16  # pokes. With fewer, leaving out a joint that matters often fits them better.
SCATTER_WORTH = 2  # pokes, of the usual scatter
UNRESOLVED = 0.3  # Of the touches' doubt. An outline confirms a guess on the wrong limb too, so it cannot remove all.
STRAY = 0.15  # The share of pokes whose candidates are all wrong, however they look,
NONE_OF_THEM = 0.1  # and the weight of a candidate that was overlooked.
AGREEING = 0.4  # Unless so many pokes agree with the others, there is no field.

# In image widths.
IDLE_LEVER = 0.01
FIRST_SCATTER, LEAST_SCATTER, USUAL_SCATTER, MOST_SCATTER = 0.08, 0.012, 0.03, 0.08
OFF_MIDDLE = 0.02
VAGUEST = 0.08
VAGUEST_GUESS = 0.06  # A vaguer one is not drawn to a limb.
BEYOND_THE_BORDER = 0.02  # A patch whose middle is no farther out of the frame still shows at its border.


@dataclass(frozen=True)
class _Picks:
    """One candidate from each poke."""

    points: np.ndarray
    trust: np.ndarray
    scatter: float
    """Of the touches about the map, each way. It is mostly the patch's own size."""
    score: float = -np.inf


@dataclass(frozen=True)
class _Map:
    basis: Basis
    weights: np.ndarray
    covariance: np.ndarray
    middle: np.ndarray
    scatter: float


class PatchMap:
    def __init__(self, space: JointSpace) -> None:
        self._space = space
        self._rows, self._candidates = np.empty((0, MAX_JOINTS)), np.empty((0, CANDIDATES, 3))
        self._names: tuple[str, ...] = ()
        self._map: _Map | None = None

    def add(self, poke: Poke, limbs: Limbs) -> None:
        if poke.candidates[0, WEIGHT]:
            self._rows = np.vstack([self._rows[1 - CAPACITY :], poke.row])
            self._candidates = np.concatenate([self._candidates[1 - CAPACITY :], poke.candidates[None]])
            self._names = self._space.moving
            self._map = self._fitted(limbs) if len(self._rows) >= FEWEST and self._names else None

    def field(self, joints: Joints, size: Size) -> Field | None:
        if (fit := self._map) is None:
            return None
        features = fit.basis(vector(joints, self._names)[None])
        (variance,) = fit.basis.variances(features, fit.covariance)
        pixel = (fit.middle + features[0] @ fit.weights) * size[0] - 0.5
        u, v = np.clip(pixel, 0, np.subtract(size, 1)).tolist()
        if variance > VAGUEST**2 or np.abs(pixel - (u, v)).max() > BEYOND_THE_BORDER * size[0]:
            return None
        return Field((u, v), float(RADIUS_IN_SIGMAS * np.sqrt(fit.scatter**2 + variance) * size[0]), size)

    def _fitted(self, limbs: Limbs) -> _Map | None:
        """Joints beyond the patch do not move it. Each one's lever is cut back if the map then predicts better."""
        postures, candidates = self._space.select(self._rows, self._names), self._candidates
        picks = _Picks(candidates[:, 0, PLACE], _priors(candidates)[:, 0], FIRST_SCATTER)
        picks = _picked(postures, candidates, Kernel.even(len(self._names)), picks, ROUNDS)
        levers = np.maximum(Kernel.suiting(postures, picks.points).levers, IDLE_LEVER)
        picks = _picked(postures, candidates, Kernel(levers, LENGTH), picks)
        cut_back = np.maximum(levers * np.exp(-np.square(len(postures) / TO_TELL_JOINTS)), IDLE_LEVER)
        for joint in np.argsort(levers, kind="stable")[:-1]:
            shorter = np.where(np.arange(len(levers)) == joint, cut_back, levers)
            if (other := _picked(postures, candidates, Kernel(shorter, LENGTH), picks)).score > picks.score:
                picks, levers = other, shorter
        picks = _picked(postures, candidates, Kernel(levers, LENGTH), picks, ROUNDS)
        if picks.trust.mean() < AGREEING or picks.scatter > MOST_SCATTER:
            return None
        rows, depths = limbs.all_depths()
        return _along_the_limb(picks, Kernel(levers, LENGTH), postures, self._space.select(rows, self._names), depths)

    def to_arrays(self) -> Arrays:
        arrays = {"rows": self._rows, "candidates": self._candidates, "joints": np.array(self._names, str)}
        if self._map is None:
            return arrays
        fit = {name: np.asarray(value) for name, value in vars(self._map).items() if name != "basis"}
        return arrays | fit | self._map.basis.to_arrays()

    @classmethod
    def from_arrays(cls, space: JointSpace, arrays: Arrays) -> "PatchMap":
        patch = cls(space)
        patch._rows, patch._candidates = arrays["rows"], arrays["candidates"]
        patch._names = tuple(arrays["joints"].tolist())
        if "weights" in arrays:
            fit = arrays["weights"], arrays["covariance"], arrays["middle"], float(arrays["scatter"])
            patch._map = _Map(Basis.from_arrays(arrays), *fit)
        return patch


def _priors(candidates: np.ndarray) -> np.ndarray:
    return candidates[..., WEIGHT] / (candidates[..., WEIGHT].sum(axis=1, keepdims=True) + NONE_OF_THEM)


def _picked(postures: np.ndarray, candidates: np.ndarray, kernel: Kernel, picks: _Picks, rounds: int = 1) -> _Picks:
    """In each poke, pick the candidate that agrees with a map through the other pokes."""
    basis = Basis.spanning(postures, CENTRES, kernel)
    features, each = basis(postures), np.arange(len(postures))
    places, priors = candidates[..., PLACE], _priors(candidates)
    for _ in range(rounds):
        middle = np.average(picks.points, axis=0, weights=picks.trust + 1e-9)
        precisions = picks.trust / picks.scatter**2
        own = basis.variances(features, solve(features, picks.points - middle, precisions)[1])
        variances = (picks.scatter**2 + own / np.maximum(1 - own * precisions, 0.01))[:, None]
        expected = middle + left_out(features, picks.points - middle, precisions)
        misfits = np.square(places - expected[:, None]).sum(axis=2) / (2 * variances)
        likely = priors * np.exp(-misfits) / (2 * np.pi * variances)
        best, total = likely.argmax(axis=1), likely.sum(axis=1) + STRAY + 1 - priors.sum(axis=1)
        trust = likely[each, best] / total
        squares = picks.scatter**2 * (misfits[each, best] @ trust) + SCATTER_WORTH * USUAL_SCATTER**2
        scatter = float(np.sqrt(squares / (trust.sum() + SCATTER_WORTH)))
        picks = _Picks(places[each, best], trust, max(scatter, LEAST_SCATTER), float(np.log(total).sum()))
    return picks


def _along_the_limb(picks: _Picks, kernel: Kernel, touched: np.ndarray, seen: np.ndarray, depths: np.ndarray) -> _Map:
    """A few touches say which limb it is. Its outline at many more postures then says exactly how it moves."""
    basis = Basis.spanning(np.vstack([touched, seen]), CENTRES, kernel)
    known, features, middle = basis(touched), basis(seen), np.average(picks.points, axis=0, weights=picks.trust)
    precisions = picks.trust / picks.scatter**2
    weights, covariance = solve(known, picks.points - middle, precisions)
    unresolved = UNRESOLVED * covariance
    for _ in range(SNAPS if len(seen) else 0):
        guesses, variances = middle + features @ weights, basis.variances(features, covariance)
        points, at_body = middles(depths, guesses)
        misfits = np.square(points - guesses).sum(axis=1) / (OFF_MIDDLE**2 + variances)
        trust = at_body * (variances < VAGUEST_GUESS**2) / (1 + misfits / 4)
        both = np.vstack([known, features]), np.vstack([picks.points, points]) - middle
        weights, covariance = solve(*both, np.append(precisions, trust / OFF_MIDDLE**2))
    return _Map(basis, weights, covariance + unresolved, middle, picks.scatter)
