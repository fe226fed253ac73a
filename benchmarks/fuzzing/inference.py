"""The statistics. Trials are treated as independent, which ignores what pairing gains."""

import math
import random
from statistics import geometric_mean, median
from typing import Sequence

ALPHA = 0.05
RESAMPLES = 2000
LARGEST_EXACT = 12

Sample = Sequence[float]
# A side's trials on one target, and those of each side that may be the baseline there.
Contest = tuple[Sample, Sequence[Sample]]


def median_interval(sample: Sample) -> tuple[float, float]:
    """The narrowest pair of order statistics with 95% confidence. Below six trials, the range."""
    ordered, size = sorted(sample), len(sample)
    skipped = 0
    while 2 * sum(math.comb(size, k) for k in range(skipped + 2)) <= ALPHA * 2 ** size:
        skipped += 1
    return ordered[skipped], ordered[-1 - skipped]


def a12(ours: Sample, theirs: Sample) -> float:
    """Vargha and Delaney: the chance that one of our trials beats one of theirs, ties as half."""
    return sum((a > b) + (a == b) / 2 for a in ours for b in theirs) / (len(ours) * len(theirs))


def mann_whitney(ours: Sample, theirs: Sample) -> float:
    """The two-sided p. SciPy's own choice would approximate a small sample that has a tie."""
    from scipy.stats import mannwhitneyu  # slow to load, and the summary needs none of it
    method = "exact" if max(len(ours), len(theirs)) <= LARGEST_EXACT else "asymptotic"
    return float(mannwhitneyu(ours, theirs, alternative="two-sided", method=method).pvalue)


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted = [0.0] * len(p_values)
    highest = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = highest
    return adjusted


def can_tell(ours: int, theirs: int, comparisons: int) -> bool:
    """Whether samples of these sizes would be significant if they did not overlap at all."""
    return 2 * comparisons / math.comb(ours + theirs, ours) <= ALPHA


def trials_needed(comparisons: int) -> int:
    trials = 1
    while not can_tell(trials, trials, comparisons):
        trials += 1
    return trials


def overall_ratio(contests: Sequence[Contest]) -> float:
    """The geometric mean of our median over the best baseline's median."""
    return geometric_mean(median(ours) / max(median(each) for each in baselines)
                          for ours, baselines in contests)


def ratio_interval(contests: Sequence[Contest]) -> tuple[float, float]:
    """A 95% bootstrap of the trials, with the best baseline chosen afresh each time."""
    draws = random.Random(0)

    def resample(sample: Sample) -> Sample:
        return draws.choices(sample, k=len(sample))

    ratios = sorted(overall_ratio([(resample(ours), [resample(each) for each in baselines])
                                   for ours, baselines in contests]) for _ in range(RESAMPLES))
    tail = int(RESAMPLES * ALPHA / 2)
    return ratios[tail], ratios[-1 - tail]
