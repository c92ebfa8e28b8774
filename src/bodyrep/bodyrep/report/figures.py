"""The report's figures."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from bodyrep.posture.posture_map import Codebook
from bodyrep.report import drawing
from bodyrep.simulation.scene import Camera, Effector
from bodyrep.simulation.scoring import Score
from bodyrep.vision.percept import Percept

TITLES = {"extremity": "default (extremity)", "hebbian": "published (hebbian)"}
COLOURS = {"extremity": "#1f66b3", "hebbian": "#d9730d"}

Curve = Mapping[int, Score]


def new_figure(width: float, height: float) -> Figure:
    return Figure((width, height), dpi=110, layout="constrained")


def plain_ticks(*logarithmic: Axis) -> None:
    for axis in logarithmic:
        axis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_formatter=NullFormatter())


def picture_grid(
    rows: Mapping[str, Sequence[np.ndarray]], titles: Sequence[Sequence[str]] = (), width: float = 12
) -> Figure:
    """Each row of pictures beside its label."""
    first = next(iter(rows.values()))
    height = width / len(first) * first[0].shape[0] / first[0].shape[1] + (0.25 if titles else 0)
    figure = new_figure(width, height * len(rows))
    grid = figure.subplots(len(rows), len(first), squeeze=False)
    for row, (label, pictures) in enumerate(rows.items()):
        grid[row, 0].set_ylabel(label.strip())
        for unused in grid[row, len(pictures) :]:
            unused.set_axis_off()
        for column, picture in enumerate(pictures):
            grid[row, column].imshow(picture)
            grid[row, column].set(xticks=[], yticks=[], title=titles[row][column] if titles else "")
    return figure


def saliency_channels(rgb: np.ndarray, percept: Percept, conspicuity: Mapping[str, np.ndarray]) -> Figure:
    """Each channel is scaled to its own peak; its title gives that peak as a share of the sum's."""
    pictures = {"frame": rgb}
    for name, values in conspicuity.items():
        pictures[f"{name} ({values.max():.0%})"] = drawing.heat(values / (values.max() or 1), percept.size)
    pictures["sum"] = drawing.heat(percept.salience, percept.size)
    pictures["attended cell"] = drawing.with_cell(rgb, percept.attended_cell)
    tiles, names, half = list(pictures.values()), list(pictures), (len(pictures) + 1) // 2
    return picture_grid({"": tiles[:half], " ": tiles[half:]}, [names[:half], names[half:]])


def posture_map(codebook: Codebook, effector: Effector, camera: Camera, size: tuple[int, int]) -> Figure:
    """Each unit as a small arm, as the camera would see it. Only this drawing uses the kinematics."""
    figure = new_figure(7.5, 7.5 * size[1] / size[0])
    for axes, prototype in zip(figure.subplots(codebook.side, codebook.side).flat, codebook.prototypes, strict=True):
        joints = dict(zip(codebook.names, prototype, strict=True))
        frames = effector.chain.frames(np.array([joints.get(name, 0.0) for name in effector.chain.names]))
        u, v = camera.project(frames[:, :3, 3], size).T
        axes.plot(u, v, "-o", color="#6b7480", linewidth=2, markersize=2.5)
        axes.plot(u[-1], v[-1], "o", color=COLOURS["extremity"], markersize=4)
        axes.set(xlim=(-0.1 * size[0], size[0]), ylim=(size[1], 0), xticks=[], yticks=[], facecolor="#f4efe6")
        axes.spines[:].set_visible(False)
    return figure


def learning_curves(curves: Mapping[str, Curve]) -> Figure:
    figure = new_figure(12, 4)
    for axes, measure in zip(figure.subplots(1, 2), ("error", "spread"), strict=True):
        for method, curve in curves.items():
            known = {touches: score for touches, score in sorted(curve.items()) if score.answered_percent > 50}
            values = [getattr(score, f"{measure}_percent") for score in known.values()]
            axes.plot(list(known), values, "-o", color=COLOURS[method], label=TITLES[method], markersize=4)
        axes.set(xscale="log", yscale="log", xlabel="touches", ylabel=f"{measure}, % of image width")
        axes.set(xlim=(1, 1.2 * max(max(curve) for curve in curves.values())), ylim=(0.2, 70))
        plain_ticks(axes.xaxis, axes.yaxis)
        axes.grid(which="both", alpha=0.25)
    axes.legend()
    return figure


def error_strips(errors: Mapping[str, Sequence[float]], touches: int) -> Figure:
    """Every run's error as a dot, and each group's median as a bar."""
    figure = new_figure(9, 0.3 * len(errors) + 0.8)
    axes = figure.subplots()
    for row, values in enumerate(errors.values()):
        axes.plot(values, row + np.linspace(-0.25, 0.25, len(values)), ".", color=COLOURS["extremity"], alpha=0.5)
        axes.plot(np.median(values), row, "k|", markersize=14, markeredgewidth=2)
    axes.set(xscale="log", xlabel=f"error after {touches} touches, % of image width", ylim=(len(errors), -1))
    axes.set_yticks(range(len(errors)), list(errors))
    plain_ticks(axes.xaxis)
    axes.grid(which="both", axis="x", alpha=0.25)
    return figure
