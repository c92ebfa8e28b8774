"""`bodyrep experiment changes`: what the paper left open, for the default learner."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from bodyrep.experiments.batch import in_parallel
from bodyrep.experiments.settings import STORIES, ChangesSettings
from bodyrep.experiments.stories import Record, Story, tell
from bodyrep.report import figures
from bodyrep.testbed.conditions import ARMS, VIEWS

CLUTTERED_ONLY = ("swaps", "tools", "quiet")
IN_TURN = ("cluttered", "plain", "shadows", "lighting")
SHOWN = 4  # runs


def run(settings: ChangesSettings, out: Path) -> dict[str, Any]:
    arms = ARMS[settings.arms]
    planned = [
        Story(
            kind,
            arm,
            "cluttered" if kind in CLUTTERED_ONLY else IN_TURN[(index + seed) % len(IN_TURN)],
            VIEWS[(index + seed) % len(VIEWS)],
            seed,
        )
        for kind in STORIES[::-1]  # The longest first, so that no core is left with one at the end.
        for seed, (index, arm) in itertools.product(settings.all_seeds, enumerate(arms))
        if settings.story in ("all", kind) and (kind != "quiet" or index == seed % len(arms))
    ]
    records = in_parallel(tell, planned, settings.jobs)
    summary = {}
    for kind in STORIES:
        if told := [record for record in records if record.story.kind == kind]:
            summary[kind] = _summarise(told)
            _draw(told, out)
    return summary


def _summarise(records: Sequence[Record]) -> dict[str, Any]:
    values: dict[str, list[float]] = defaultdict(list)
    events: dict[str, Counter[str]] = defaultdict(Counter)
    for record in records:
        for name, value in record.figures.items():
            values[name].append(value)
        for part, noticed in record.events.items():
            events[part][", ".join(noticed) or "nothing"] += 1
    print(f"{records[0].story.kind}, {len(records)} runs: median (range)")
    for name, each in values.items():
        print(f"  {name:60}{np.median(each):6.2f} ({min(each):.2f}-{max(each):.2f})")
    for part, counts in events.items():
        print(f"  noticed in '{part}':", "; ".join(f"{what} in {count}" for what, count in counts.most_common()))
    return {
        "medians": {name: float(np.median(each)) for name, each in values.items()},
        "noticed": events,
        "runs": [{**asdict(record.story), "figures": record.figures, "events": record.events} for record in records],
    }


def _draw(records: Sequence[Record], out: Path) -> None:
    kind, shown = records[0].story.kind, records[:SHOWN]
    parts = list(shown[0].pictures)
    if len(parts) > 1:
        rows = {f"{each.story.arm}, seed {each.story.seed}": list(each.pictures.values()) for each in shown}
        grid = figures.picture_grid(rows, [parts] + [[""] * len(parts)] * len(rows), width=3 * len(parts))
    else:
        pictures, arms = [each.pictures[parts[0]] for each in shown], [each.story.arm for each in shown]
        grid = figures.picture_grid({parts[0]: pictures}, [arms], width=3 * len(shown))
    grid.savefig(out / f"{kind}.png")
    _curves(records).savefig(out / f"{kind}_errors.png")


def _curves(records: Sequence[Record]) -> Figure:
    figure = figures.new_figure(10, 3.8)
    axes = figure.subplots()
    touches, errors = list(records[0].curve), np.array([list(record.curve.values()) for record in records])
    axes.plot(touches, errors.T, color=figures.COLOURS["extremity"], alpha=0.2, linewidth=0.8)
    axes.plot(touches, np.median(errors, axis=0), color=figures.COLOURS["extremity"], linewidth=2.2)
    for part, start in records[0].starts.items():
        axes.axvline(start, color="grey", linewidth=0.8)
        axes.annotate(f" {part}", (start, 0.03), xycoords=("data", "axes fraction"), rotation=90, fontsize=9)
    axes.set(yscale="log", xlabel="touches", ylabel="error, % of image width (100: no answer)", ylim=(0.1, 130))
    figures.plain_ticks(axes.yaxis)
    axes.grid(which="both", axis="y", alpha=0.25)
    return figure
