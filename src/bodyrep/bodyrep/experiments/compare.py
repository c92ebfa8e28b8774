"""`bodyrep experiment compare`: the default learner beside the published one, on many arms and scenes."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from bodyrep.experiments import franka, trials
from bodyrep.experiments.batch import in_parallel
from bodyrep.experiments.settings import CompareSettings
from bodyrep.experiments.trials import Outcome, Trial
from bodyrep.report import figures
from bodyrep.simulation.scoring import Score
from bodyrep.testbed.conditions import ARMS, SCENES, VIEWS

LONG_RUN_SCENE = "plain"  # The kindest to the published model. Each seed has one long run, and the arms take turns.
FAILED = 4.0  # [% of the width]


def run(settings: CompareSettings, out: Path) -> dict[str, Any]:
    summary: dict[str, Any] = {}
    if settings.franka:
        summary["real_video"], pictures = franka.benchmark(Path(settings.franka).expanduser())
        figures.picture_grid(pictures).savefig(out / "real_video.png")
        for row in summary["real_video"]:
            print(
                ", ".join(
                    f"{name} {value:.2f}" if isinstance(value, float) else f"{name} {value}"
                    for name, value in row.items()
                )
            )
    if outcomes := _run_all(settings):
        groups = {name: _medians(members) for name, members in _groups(outcomes).items()}
        summary["medians"] = {
            group: {
                learner: {touches: vars(score) for touches, score in curve.items()} for learner, curve in curves.items()
            }
            for group, curves in groups.items()
        }
        errors = [outcome.scores["extremity"][settings.touches].error_percent for outcome in outcomes]
        summary["runs_above_4_percent"] = int(np.sum(np.array(errors) > FAILED))
        summary["runs"] = [row for outcome in outcomes for row in outcome.rows()]
        _draw(outcomes, groups, settings.touches, out)
        _print(groups, min(trials.SHORT, settings.touches), settings.touches)
        print(f"{summary['runs_above_4_percent']} of {len(outcomes)} runs ended above {FAILED:g}%.")
    return summary


def _run_all(settings: CompareSettings) -> list[Outcome]:
    arms = ARMS[settings.arms]
    planned = [
        Trial(
            arm,
            scene,
            VIEWS[(a + s + seed) % len(VIEWS)],
            seed,
            settings.touches,
            settings.long_runs and scene == LONG_RUN_SCENE and a == seed % len(arms),
        )
        for seed, (a, arm), (s, scene) in itertools.product(settings.all_seeds, enumerate(arms), enumerate(SCENES))
    ]
    return in_parallel(trials.run, planned, settings.jobs)


def _groups(outcomes: Sequence[Outcome]) -> dict[str, list[Outcome]]:
    groups = {"all": list(outcomes), "no shadows": [each for each in outcomes if not SCENES[each.trial.scene].shadows]}
    for factor, outcome in itertools.product(("scene", "arm", "view"), outcomes):
        groups.setdefault(f"{factor}: {getattr(outcome.trial, factor)}", []).append(outcome)
    if long_runs := [outcome for outcome in outcomes if outcome.trial.long_runs]:
        groups["long runs"] = long_runs
    return groups


def _medians(outcomes: Sequence[Outcome]) -> dict[str, dict[int, Score]]:
    """Medians of the errors and spreads; means of the shares. A checkpoint counts only if every run has it."""
    gathered: dict[str, dict[int, list[Score]]] = defaultdict(lambda: defaultdict(list))
    for outcome in outcomes:
        for learner, curve in outcome.scores.items():
            for touches, score in curve.items():
                gathered[learner][touches].append(score)
    return {
        learner: {touches: Score.of_many(scores) for touches, scores in curve.items() if len(scores) == len(outcomes)}
        for learner, curve in gathered.items()
    }


def _draw(outcomes: Sequence[Outcome], groups: dict[str, dict[str, dict[int, Score]]], touches: int, out: Path) -> None:
    figures.learning_curves({method: groups["all"][method] for method in figures.TITLES}).savefig(out / "learning.png")
    errors = {
        name: [each.scores["extremity"][touches].error_percent for each in members]
        for name, members in _groups(outcomes).items()
    }
    figures.error_strips(errors, touches).savefig(out / "errors.png")
    first = [outcome for outcome in outcomes if outcome.trial.seed == outcomes[0].trial.seed]
    rows = {
        arm: [outcome.picture for outcome in runs]
        for arm, runs in itertools.groupby(first, lambda each: each.trial.arm)
    }
    figures.picture_grid(rows, [list(SCENES)] * len(rows), width=20).savefig(out / "scenes.png")


def _print(groups: dict[str, dict[str, dict[int, Score]]], short: int, full: int) -> None:
    columns = [(method, touches) for method in figures.TITLES for touches in (short, full)]
    print(
        f"{'median error, % of width':26}",
        *(f"{f'{method} {touches}':>14}" for method, touches in columns),
        " within radius",
    )
    for name, curves in groups.items():
        errors = (f"{curves[method][touches].error_percent:14.2f}" for method, touches in columns)
        print(f"{name:26}", *errors, f"{curves['extremity'][full].within_radius_percent:13.0f}%")
    for name in [name for name in ("all", "long runs") if name in groups]:
        print(f"{name}:")
        for learner, curve in groups[name].items():
            results = (f"{score.error_percent:.2f}% after {touches}" for touches, score in curve.items())
            if curve:
                print(f"  {learner}: {', '.join(results)}; answers {curve[max(curve)].answered_percent:.1f}%")
