"""A factorial experiment: each side mixes the levels of all factors, so that every run informs
every effect. One side for each setting would need several times as many runs."""

import random
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from descriptions import NAME, read_description
from inference import ALPHA
from results import Results, Trial

# By factor, the names of its levels. The first is the one that the others are compared with.
Levels = Mapping[str, Sequence[str]]
# By factor, one of its levels.
Mixture = Mapping[str, str]

SWAPS = 4000
MOST_SIDES = 256


def contrasts(levels: Levels) -> list[tuple[str, str]]:
    return [(factor, level) for factor, names in levels.items() for level in names[1:]]


def indicators(levels: Levels, mixtures: Sequence[Mixture]) -> NDArray[np.float64]:
    """A row for each mixture and a column for each contrast, less the column's mean."""
    table = np.array([[mixture[factor] == level for factor, level in contrasts(levels)]
                      for mixture in mixtures], dtype=float)
    return np.asarray(table - table.mean(axis=0))


def design(levels: Levels, count: int) -> list[dict[str, str]]:
    """Uses a factor's levels equally often, and swaps them between sides for as long as that
    makes the factors more independent (D-optimality). It is the same each time."""
    draws = random.Random(0)
    mixtures = [{factor: names[side % len(names)] for factor, names in levels.items()}
                for side in range(count)]

    def information() -> float:
        table = indicators(levels, mixtures)
        # The ridge gives a slope to climb while some factors are still confounded. Rounding keeps
        # one processor's last digits from choosing another design.
        ridge = 1e-3 * np.eye(table.shape[1])
        return round(float(np.linalg.slogdet(table.T @ table + ridge)[1]), 6)

    best = information()
    for _ in range(SWAPS):
        factor, (one, other) = draws.choice(list(levels)), draws.sample(mixtures, 2)
        one[factor], other[factor] = other[factor], one[factor]
        if (now := information()) >= best:
            best = now
        else:
            one[factor], other[factor] = other[factor], one[factor]
    return mixtures


class Factorial:
    def __init__(self, file: Path) -> None:
        top = read_description(file)
        self.fuzzer, count = top.text("fuzzer", "adarare"), top.count("sides", 1)
        self.words: dict[str, dict[str, str]] = {}
        for factor, table in top.tables("factors").items():
            self.words[factor] = {level: table.text(level) for level in table.values}
            if len(table.values) < 2:
                table.refuse("a factor needs two levels or more")
            if not all(re.fullmatch(NAME, name) for name in (factor, *table.values)):
                table.refuse("a name has letters, digits and _ . + - only")
        top.refuse_unread_keys()
        if not self.words:
            top.refuse("it needs a [factors.NAME] table")
        self.levels = {factor: list(words) for factor, words in self.words.items()}
        if not (fewest := len(contrasts(self.levels)) + 2) <= count <= MOST_SIDES:
            top.refuse(f"for these factors, sides must be from {fewest} to {MOST_SIDES}")
        self.mixtures = {f"mix{number}": mixture
                         for number, mixture in enumerate(design(self.levels, count), 1)}

    def sides(self) -> list[str]:
        """As --side takes them."""
        return [" ".join([f"{name}={self.fuzzer}",
                          *(self.words[factor][level] for factor, level in mixture.items())])
                for name, mixture in self.mixtures.items()]

    def identity(self) -> dict[str, object]:
        return {"factors": self.levels, "mixtures": self.mixtures}


@dataclass(frozen=True)
class Effect:
    """A ratio to the factor's first level, with its 95% interval."""

    ratio: float
    low: float
    high: float


def effects(results: Results, targets: Sequence[str],
            measure: Callable[[Trial], int]) -> dict[tuple[str, str], Effect]:
    """By factor and level, from a linear model of ln(1 + measure) with a mean for each target.

    Targets count alike, but differ much in their noise, so the errors are White's (HC2). One on
    which all runs are equal is left out. Empty while the runs are too few to part the factors.
    """
    from scipy.stats import t  # slow to load
    levels, mixtures = results.experiment["factors"], results.experiment["mixtures"]
    tables, outcomes, leverages = [], [], []
    for target in targets:
        trials = [trial for trial in results.trials if trial.target == target]
        logs = np.log1p([measure(trial) for trial in trials])
        if np.ptp(logs) > 0:
            tables.append(indicators(levels, [mixtures[trial.side] for trial in trials]))
            outcomes.append(logs - logs.mean())
            leverages.append(np.full(len(trials), 1 / len(trials)))
    if not tables:
        return {}
    table, outcome = np.vstack(tables), np.concatenate(outcomes)
    freedom = len(outcome) - len(tables) - table.shape[1]
    if freedom < 1 or np.linalg.matrix_rank(table) < table.shape[1]:
        return {}
    solution = np.linalg.pinv(table)
    slopes = solution @ outcome
    leverage = np.concatenate(leverages) + (table * solution.T).sum(axis=1)
    variances = (outcome - table @ slopes) ** 2 / np.maximum(1 - leverage, 1e-9)
    margins = t.ppf(1 - ALPHA / 2, freedom) * np.sqrt(solution ** 2 @ variances)
    return {contrast: Effect(*np.exp([slope, slope - margin, slope + margin]))
            for contrast, slope, margin in zip(contrasts(levels), slopes, margins)}
