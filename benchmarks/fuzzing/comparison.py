"""Sets each side against the baseline, which is the best of some sides on each target."""

import sys
from dataclasses import dataclass
from statistics import geometric_mean, median
from typing import Callable, Optional, Sequence

from inference import Contest
from results import Results, Trial

USUAL_BASELINES = ("aflpp", "aflpp-cmplog")


def choose_baselines(sides: Sequence[str], wanted: Sequence[str]) -> list[str]:
    for name in wanted:
        if name not in sides:
            sys.exit(f"the baseline {name} is not a side. The sides are {', '.join(sides)}")
    return list(wanted) or [side for side in sides if side in USUAL_BASELINES] or [sides[0]]


def edges(trials: Sequence[Trial]) -> list[int]:
    return [trial.score for trial in trials]


def for_ratio(trial: Trial) -> int:
    """A side that gains nothing from a plateau counts as gaining one edge."""
    return max(trial.score, 1)


@dataclass(frozen=True)
class Match:
    """One side on one target. `best` holds the trials of the baseline with the most edges."""

    ours: list[Trial]
    best: list[Trial]
    contest: Contest

    def ratio(self, measure: Callable[[Trial], int]) -> Optional[float]:
        ours, theirs = (median(map(measure, trials)) for trials in (self.ours, self.best))
        return ours / theirs if ours and theirs else None

    def share_of_time(self) -> Optional[float]:
        """How much of its trial our median curve takes to reach the baseline's final edges."""
        goal = median(trial.edges for trial in self.best)
        curve = [median(points) for points in zip(*(trial.curve for trial in self.ours))]
        return next((step / (len(curve) - 1) for step, count in enumerate(curve) if count >= goal),
                    None)


def matches(results: Results, side: str, baselines: Sequence[str]) -> dict[str, Match]:
    """By target, for those on which the side and a baseline have both run."""
    found = {}
    for target in results.targets:
        rivals = [trials for name in baselines if (trials := results.of(target, name))]
        if rivals and (ours := results.of(target, side)):
            found[target] = Match(ours, max(rivals, key=lambda trials: median(edges(trials))),
                                  (list(map(for_ratio, ours)),
                                   [list(map(for_ratio, trials)) for trials in rivals]))
    return found


def mean_ratio(found: Sequence[Match], measure: Callable[[Trial], int]) -> Optional[float]:
    ratios = [ratio for match in found if (ratio := match.ratio(measure))]
    return geometric_mean(ratios) if ratios else None
