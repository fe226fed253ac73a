"""Draws coverage.png and trials.png, each with a panel for every target."""

import math
from statistics import median
from typing import Any, Callable, Sequence

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from comparison import edges
from results import Results, Trial

COLUMNS = 3


def draw_curves(panel: Any, trials: Sequence[Trial], side: int) -> None:
    points = list(zip(*(trial.curve for trial in trials)))
    # The seeds' point is left out: it is far below the rest, and would flatten them.
    times = [trials[0].seconds * step / (len(points) - 1) for step in range(1, len(points))]
    panel.plot(times, list(map(median, points[1:])), color=f"C{side}")
    panel.fill_between(times, list(map(min, points[1:])), list(map(max, points[1:])),
                       color=f"C{side}", alpha=0.15, linewidth=0)
    panel.set_xlabel("seconds")


def draw_trials(panel: Any, trials: Sequence[Trial], side: int) -> None:
    panel.scatter([side] * len(trials), edges(trials), color=f"C{side}", alpha=0.6)
    panel.hlines(median(edges(trials)), side - 0.3, side + 0.3, color=f"C{side}")
    panel.set_xticks([])


def save(results: Results, name: str, title: str,
         draw: Callable[[Any, Sequence[Trial], int], None]) -> None:
    columns = min(COLUMNS, len(results.targets))
    rows = math.ceil(len(results.targets) / columns)
    figure = Figure(figsize=(4 * columns + 2, 3 * rows + 0.5), layout="constrained")
    for index, target in enumerate(results.targets):
        panel = figure.add_subplot(rows, columns, index + 1, title=target, ylabel="edges")
        for number, side in enumerate(results.sides):
            if trials := results.of(target, side):
                draw(panel, trials, number)
    figure.axes[columns - 1].legend(
        [Line2D([], [], color=f"C{number}") for number in range(len(results.sides))],
        results.sides, loc="upper left", bbox_to_anchor=(1.02, 1))
    figure.suptitle(title)
    figure.savefig(results.folder / name, dpi=90)


def save_plots(results: Results) -> None:
    save(results, "coverage.png", "Edges over time: median and range", draw_curves)
    save(results, "trials.png", "Edges of each trial, and the median", draw_trials)
