"""The library's speed."""

import functools
import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import cv2
import numpy as np
import psutil
from minisom import MiniSom

import bodyrep
from bodyrep import som
from bodyrep.simulation.descriptions import read_scene
from bodyrep.testbed.conditions import SCENES
from bodyrep.testbed.world import Frame, World

SEED = 300
EQUAL = 1.01  # A quantisation error within this factor counts as equal.


def world(width: int) -> World:
    return World("panda", SCENES["cluttered"], "bystander", SEED, width)


def milliseconds(act: Callable[..., object], *arguments: Any) -> float:
    start = time.perf_counter()
    act(*arguments)
    return 1e3 * (time.perf_counter() - start)


def medians(acts: Sequence[Callable[[Any], object]], inputs: Sequence[Any], rounds: int) -> list[float]:
    """The contestants take turns, so that a busy moment slows them alike."""
    times = [[[milliseconds(act, given) for given in inputs] for act in acts] for _ in range(rounds)]
    return np.median(times, axis=(0, 2)).tolist()


def saliency() -> Iterator[str]:
    for width in (320, 640, 1920):
        with world(width) as scene:
            frames = [frame.rgb for frame in scene.tap()]
        ours, floor = medians([bodyrep.Saliency().compute, lambda rgb: cv2.pyrDown(cv2.pyrDown(rgb))], frames, 30)
        goal = "; the goal is at most 5.2" if width == 640 else ""
        times = f"{ours:.2f} ms; two pyrDown {floor:.2f} ms; ratio {ours / floor:.1f}"
        yield f"saliency, {width}x{scene.size[1]}: {times}{goal}"


def _minisom(samples: np.ndarray, sigma: float, updates: int) -> np.ndarray:
    rival = MiniSom(8, 8, samples.shape[1], sigma=sigma, learning_rate=0.5, random_seed=SEED)
    rival.pca_weights_init(samples - samples.mean(axis=0))
    rival.train(samples - samples.mean(axis=0), updates, random_order=True)
    return rival.get_weights().reshape(64, -1) + samples.mean(axis=0)


def posture_map() -> Iterator[str]:
    """MiniSom gets the width, and the fewest updates, with which it matches our error."""
    postures = np.array(read_scene().hand.touching_postures(12_000, np.random.default_rng(SEED)))
    samples, fresh = postures[:10_000], postures[10_000:]
    train = functools.partial(som.train, shape=(8, 8))
    error = som.quantisation_error(fresh, train(samples))
    for updates, sigma in itertools.product(np.geomspace(1000, 128_000, 15).astype(int), (0.5, 0.75, 1.0, 1.5)):
        rival = functools.partial(_minisom, sigma=sigma, updates=updates)
        if (rival_error := som.quantisation_error(fresh, rival(samples))) <= EQUAL * error:
            break
    ours, theirs = medians([train, rival], [samples], 7)
    yield (
        f"posture map, 8x8 on 10,000 postures: {ours:.1f} ms at error {error:.4f}; MiniSom {theirs:.0f} ms at "
        f"{rival_error:.4f} (sigma {sigma}, {updates} updates); {theirs / ours:.0f}x; the goal is at least 10x"
    )


def _observe(learner: bodyrep.BodyModel, frames: Sequence[Frame]) -> list[float]:
    return [milliseconds(learner.observe, *vars(frame).values()) for frame in frames]


def model() -> Iterator[str]:
    for width, method in ((320, "extremity"), (640, "extremity"), (640, "hebbian"), (1920, "extremity")):
        learner = bodyrep.BodyModel(method)
        with world(width) as scene:
            times = [each for _ in range(100) for each in _observe(learner, list(scene.tap()))]
            exam = scene.exam()
        (field,), (recall,) = (
            medians([learner.field], exam.postures, 3),
            medians([learner.recall], list(exam.pixels), 1),
        )
        yield (
            f"{method}, {width}x{scene.size[1]}, 100 touches: observe {np.mean(times):.2f} ms on average, "
            f"{max(times):.0f} ms at worst; field {field:.3f} ms; recall {recall:.2f} ms"
        )


def long_run() -> Iterator[str]:
    learner = bodyrep.BodyModel()
    with world(320) as scene:
        times = []
        for touches in range(1, 2001):
            times.append(sum(_observe(learner, list(scene.tap()))))
            if touches in (200, 2000):
                megabytes, error = (
                    psutil.Process().memory_info().rss / 1e6,
                    scene.exam().score(learner.field).error_percent,
                )
                cost = f"{np.mean(times[-100:]):.1f} ms a touch; {megabytes:.0f} MB"
                yield f"after {touches} touches: {cost}; error {error:.2f}%"
