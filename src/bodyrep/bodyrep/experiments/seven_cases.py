"""`bodyrep experiment seven-cases`: the paper's experiments, its figures, and a verdict on each finding."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from matplotlib.figure import Figure

from bodyrep.experiments.batch import in_parallel
from bodyrep.experiments.case_trials import CaseResult, Staging, run_cases
from bodyrep.experiments.findings import FINDINGS
from bodyrep.experiments.settings import SevenCasesSettings
from bodyrep.report import drawing, figures
from bodyrep.simulation.cases import CASES
from bodyrep.simulation.descriptions import read_scene
from bodyrep.simulation.palettes import PALETTES, REFERENCE

Run = Mapping[int, CaseResult]

WEIGHT_COLOUR = np.array([220, 20, 60], np.float32)  # Yellow would not show on this table.
TITLES = {number: f"{number}: {case.title}" for number, case in CASES.items()}


def run(settings: SevenCasesSettings, out: Path) -> dict[str, Any]:
    planned = [
        Staging(scene, seed, settings.touches, pictures=(scene, seed) == (REFERENCE, settings.seed))
        for scene in PALETTES
        for seed in settings.all_seeds[: None if scene == REFERENCE else settings.other_seeds]
    ]
    scenes: dict[str, list[Run]] = {}
    for staging, results in zip(planned, in_parallel(run_cases, planned, settings.jobs), strict=True):
        scenes.setdefault(staging.scene, []).append(results)
    measures = {
        scene: [{number: result.measures for number, result in results.items()} for results in runs]
        for scene, runs in scenes.items()
    }
    verdicts = {scene: [finding.judge(runs) for finding in FINDINGS] for scene, runs in measures.items()}
    _draw(scenes, out)
    _print(verdicts)
    return {"findings": verdicts[REFERENCE], "findings_by_scene": verdicts, "measures": measures}


def _print(verdicts: Mapping[str, Sequence[Mapping[str, Any]]]) -> None:
    for row in verdicts[REFERENCE]:
        low, high = row["range"]
        figure = f"{row['median']:.2f} ({low:.2f}-{high:.2f})"
        print(f"{row['finding']:37}{row['test']:39}{figure:20}{row['seeds']:6}{row['verdict']}")
    print(f"\n{'By scene; * marks a median that fails':37}", *(f"{scene:>19}" for scene in verdicts))
    for rows in zip(*verdicts.values(), strict=True):
        cells = (f"{row['median']:18.2f}{'*' if row['verdict'] == 'does not reproduce' else ' '}" for row in rows)
        print(f"{rows[0]['finding']:37}", *cells)


def _draw(scenes: Mapping[str, Sequence[Run]], out: Path) -> None:
    first, table = scenes[REFERENCE][0], read_scene()
    pictures = {number: result.picture for number, result in first.items() if result.picture}
    size = pictures[1].weights.size
    weights = {
        number: drawing.tinted(each.rgb, each.weights.density, WEIGHT_COLOUR) for number, each in pictures.items()
    }
    lights = {  # The arm is in the dark; a trace of it shows where.
        number: cv2.addWeighted(drawing.heat(each.responses, size), 0.75, each.rgb, 0.25, 0)
        for number, each in pictures.items()
    }
    views = {scene: [runs[0][number].salient[0] for number in (1, 6)] for scene, runs in scenes.items()}
    drawn = {
        "posture_map": figures.posture_map(first[1].codebook, table.hand, table.camera, size),
        "saliency": figures.saliency_channels(*first[1].salient),
        "spread": _spread_curves(scenes[REFERENCE]),
        "weights": _by_case(weights),
        "light_point": _by_case(lights),
        "touch_or_not": figures.picture_grid(
            {"weights": [weights[6], weights[7]], "response to a light point": [lights[6], lights[7]]},
            [[TITLES[6], TITLES[7]], ["", ""]],
            width=7,
        ),
        "scenes": figures.picture_grid(
            {name: [pair[column] for pair in views.values()] for column, name in enumerate(("hand", "tool"))},
            [list(views), [""] * len(views)],
        ),
    }
    for name, figure in drawn.items():
        figure.savefig(out / f"{name}.png")


def _by_case(pictures: Mapping[int, np.ndarray]) -> Figure:
    tiles, titles = list(pictures.values()), [TITLES[number] for number in pictures]
    return figures.picture_grid({"": tiles[:4], " ": tiles[4:]}, [titles[:4], titles[4:]])


def _spread_curves(runs: Sequence[Run]) -> Figure:
    figure = figures.new_figure(7.5, 4.2)
    axes = figure.subplots()
    for number in (number for number, case in CASES.items() if case.needs_touch):
        touches, spreads = list(runs[0][number].spreads), [list(run[number].spreads.values()) for run in runs]
        axes.plot(touches, np.median(spreads, axis=0), label=TITLES[number])
        axes.fill_between(touches, np.min(spreads, axis=0), np.max(spreads, axis=0), alpha=0.15)
    axes.set(xlabel="touches", ylabel="R, in attention cells: median and range")
    axes.grid(alpha=0.25)
    axes.legend()
    return figure
