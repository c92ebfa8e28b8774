"""`bodyrep experiment body-words`: the three figures of Štěpánová et al. (2017), with the default learner beside."""

import functools
import itertools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from bodyrep.experiments import word_trials
from bodyrep.experiments.batch import in_parallel
from bodyrep.experiments.settings import BodyWordsSettings
from bodyrep.experiments.word_trials import BANDS, WordScore, WordTrial
from bodyrep.report import word_figures
from bodyrep.report.word_figures import Row
from bodyrep.settings import NAMING_METHODS
from bodyrep.touch.homunculus import load_homunculus

SIZES = (64, 319, 638, 3190, 6381, 63806)
FEW = 128  # The default alone also gets this size, to set against the published methods' largest.
NOISES = (0, 0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9, 1)  # the authors'
SHOWN_NOISES = (0, 0.3, 0.6, 0.8, 0.9)
REAL_SIZE, REAL_NOISES = 638, (0, 0.6, 0.8)
REAL_REPEATS = 20  # for each seed, of the default. A finger has 16 words, so one run says little.


def run(settings: BodyWordsSettings, out: Path) -> dict[str, Any]:
    if settings.homunculus:
        homunculus = load_homunculus(settings.homunculus)
    else:
        np.save(out / "homunculus.npy", homunculus := word_trials.own_homunculus(settings.masks, settings.seed))
    summary = {"real_skin": _real(settings)} if settings.icub else {}
    sizes = [size for size in SIZES if settings.full or size <= settings.largest]
    kinds = [*itertools.product(NAMING_METHODS, sizes), ("forest", FEW)]
    planned = [WordTrial(*kind, noise, seed) for seed in settings.all_seeds for noise in NOISES for kind in kinds]
    work = functools.partial(word_trials.on_virtual_skin, homunculus=homunculus, realistic=settings.realistic)
    rows = _rows(work, planned, settings.jobs)

    shown = [size for size in (638, 3190) if size in sizes] or sizes[-1:]
    drawn = {
        "accuracy": word_figures.accuracy_against_noise(rows, sizes),
        "parts": word_figures.accuracy_by_part(rows, shown),
        "homunculus": _homunculus_figure(homunculus, shown[-1], settings),
    }
    for name, figure in drawn.items():
        figure.savefig(out / f"{name}.png")
    _print("The paper's touches" if not settings.realistic else "Realistic touches", rows)
    if settings.icub:
        _print("Real touches", summary["real_skin"])
    return {"results": rows, **summary}


def _real(settings: BodyWordsSettings) -> list[Row]:
    many = range(settings.seed, settings.seed + REAL_REPEATS * settings.seeds)
    planned = [
        WordTrial(method, REAL_SIZE, noise, seed)
        for method, noise in itertools.product(NAMING_METHODS, REAL_NOISES)
        for seed in (many if method == "forest" else settings.all_seeds)
    ]
    work = functools.partial(word_trials.on_real_skin, folder=Path(settings.icub).expanduser())
    return _rows(work, planned, settings.jobs)


def _rows(work: Callable[[WordTrial], WordScore], planned: Sequence[WordTrial], jobs: int) -> list[Row]:
    """Means over the seeds."""
    groups: dict[tuple[int, str, float], list[WordScore]] = {}
    for trial, score in zip(planned, in_parallel(work, planned, jobs), strict=True):
        groups.setdefault((trial.size, trial.method, trial.noise), []).append(score)
    return [
        {
            **{"size": size, "method": method, "noise": noise, "runs": len(scores)},
            **{
                name: np.mean([vars(each)[name] for each in scores])
                for name in ("accuracy", "unanswered", "confidence")
            },
            "deviation": np.std([each.accuracy for each in scores]),
            "mean_over_parts": np.mean([list(each.by_part.values()) for each in scores]),
            "by_part": {part: np.mean([each.by_part[part] for each in scores]) for part in BANDS},
        }
        for (size, method, noise), scores in sorted(groups.items())
    ]


def _homunculus_figure(homunculus: np.ndarray, size: int, settings: BodyWordsSettings) -> word_figures.Figure:
    namings = {}
    for method in NAMING_METHODS:
        mapper, touches = word_trials.taught(WordTrial(method, size, 0, settings.seed), homunculus, settings.realistic)
        namings[method] = mapper.predict(touches.taxels)
    activations = touches.taxels @ homunculus.T
    return word_figures.named_homunculus(activations, {"true names": touches.parts, **namings}, list(BANDS))


def _print(title: str, rows: Sequence[Row]) -> None:
    shown = [row for row in rows if row["noise"] in SHOWN_NOISES]
    print(f"\n{title}: % of held-out touches named right (and the mean over the parts)")
    print(f"{'samples':>7} {'noise':16}", *(f"{noise:>13.0%}" for noise in sorted({row["noise"] for row in shown})))
    for (size, method), group in itertools.groupby(shown, lambda row: (row["size"], row["method"])):
        print(f"{size:7} {method:16}", *(f"{row['accuracy']:7.1f} ({row['mean_over_parts']:3.0f})" for row in group))
