"""Figures of word learning."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from bodyrep.report.figures import new_figure
from bodyrep.touch.homunculus import SHEET

Row = dict[str, Any]
"""The scores of one method at one size and noise."""

METHODS = {
    "one_step": ("one-step", "#8a8f98"),
    "sequential": ("sequential, the text", "#d9730d"),
    "sequential_code": ("sequential, the code", "#a3341f"),
    "forest": ("default (forest)", "#1f66b3"),
}
NOISE_LABEL = "words drawn again, %"
_CORNERS = np.radians(np.arange(30, 360, 60))
HEXAGON = np.column_stack([np.cos(_CORNERS), np.sin(_CORNERS)]) / np.sqrt(3)


def _curve(rows: Sequence[Row], method: str, size: int) -> tuple[list[float], list[Row]]:
    chosen = [row for row in rows if (row["method"], row["size"]) == (method, size)]
    return [100 * row["noise"] for row in chosen], chosen


def accuracy_against_noise(rows: Sequence[Row], sizes: Sequence[int]) -> Figure:
    columns = len(sizes) if len(sizes) < 5 else 3
    figure = new_figure(max(12 * columns / 4, 6) if columns != 3 else 12, 3.6 * -(-len(sizes) // columns))
    grid = figure.subplots(-(-len(sizes) // columns), columns, squeeze=False, sharey=True)
    for axes, size in zip(grid.flat, sizes, strict=False):
        for method, (title, colour) in METHODS.items():
            noises, chosen = _curve(rows, method, size)
            means, deviations = np.array([(row["accuracy"], row["deviation"]) for row in chosen]).T
            axes.plot(noises, means, "-o", color=colour, label=title, markersize=3)
            axes.fill_between(noises, means - deviations, means + deviations, color=colour, alpha=0.12, linewidth=0)
        axes.set(title=f"{size} samples", xlabel=NOISE_LABEL, ylim=(0, 102))
        axes.grid(alpha=0.25)
    figure.supylabel("held-out touches named right, %", fontsize="medium")
    grid.flat[min(len(sizes), columns) - 1].legend(loc="lower left")
    return figure


def accuracy_by_part(rows: Sequence[Row], sizes: Sequence[int]) -> Figure:
    figure = new_figure(13, 3.1 * len(sizes))
    grid = figure.subplots(len(sizes), len(METHODS), squeeze=False, sharey=True)
    for line, size in zip(grid, sizes, strict=True):
        for axes, (method, (title, _)) in zip(line, METHODS.items(), strict=True):
            noises, chosen = _curve(rows, method, size)
            image = axes.imshow(np.array([list(row["by_part"].values()) for row in chosen]).T, vmin=0, vmax=100)
            axes.set_xticks(range(len(noises)), [f"{noise:.0f}" for noise in noises], fontsize=8)
            axes.set_yticks(range(len(chosen[0]["by_part"])), list(chosen[0]["by_part"]))
            axes.set(title=f"{title}, {size}", xlabel=NOISE_LABEL)
    figure.colorbar(image, ax=grid, label="named right, %", shrink=0.8)
    return figure


def named_homunculus(activations: np.ndarray, namings: Mapping[str, np.ndarray], names: Sequence[str]) -> Figure:
    """Each unit mixes the colours of the names, by its activation summed over the touches that were given each."""
    figure, colours = new_figure(9, 2.2 * len(namings)), colormaps["tab10"](np.arange(len(names)) % 10)[:, :3]
    for axes, (method, given) in zip(figure.subplots(len(namings)), namings.items(), strict=True):
        sums = activations.clip(0).T @ (given[:, None] == np.array(names)) + 1e-9
        mixed = (sums / sums.sum(axis=1, keepdims=True) @ colours).clip(0, 1)
        axes.add_collection(PolyCollection(list(SHEET[:, None] + HEXAGON), facecolors=mixed, edgecolors="white"))
        axes.set(title=METHODS.get(method, (method,))[0], aspect="equal", xlim=(-1, 24.5), ylim=(6, -1))
        axes.set_axis_off()
    keys = [Patch(color=colour, label=name) for name, colour in zip(names, colours, strict=True)]
    figure.legend(handles=keys, loc="outside right center", frameon=False)
    return figure


def naming_curve(right: Sequence[bool], window: int = 25) -> Figure:
    figure = new_figure(9, 3)
    axes = figure.subplots()
    touches, lately = np.arange(1, len(right) + 1), np.convolve(right, np.ones(window))[: len(right)]
    axes.plot(touches, 100 * lately / np.minimum(touches, window), color=METHODS["forest"][1])
    axes.set(xlabel="touches", ylabel=f"named right, % of the last {window}", ylim=(0, 102))
    axes.grid(alpha=0.25)
    return figure
