"""Markdown: the whole report, and a summary for quick rounds."""

import re
from operator import attrgetter
from statistics import median
from typing import Callable, Optional, Sequence

from comparison import Match, edges, for_ratio, matches, mean_ratio
from factors import Effect, contrasts, effects
from inference import (ALPHA, a12, can_tell, holm, mann_whitney, median_interval, overall_ratio,
                       ratio_interval, trials_needed)
from results import Results, Trial
from stages import shares, stage_of

Measure = Callable[[Trial], int]

EDGES: Measure = for_ratio
EXECUTIONS: Measure = attrgetter("executions")
QUEUE: Measure = attrgetter("queue")
# A bootstrap of fewer trials has too few distinct outcomes to mean anything.
FEWEST_TO_RESAMPLE = 4


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the heading. Cells are padded, to be read in a terminal too."""
    widths = [max(3, *map(len, column)) for column in zip(*rows)]
    lines = [" | ".join(cell.ljust(width) for cell, width in zip(row, widths)) for row in rows]
    lines.insert(1, " | ".join("-" * width for width in widths))
    return "\n".join(f"| {line} |" for line in lines)


def show(ratio: Optional[float], digits: int = 3) -> str:
    return "" if ratio is None else f"{ratio:.{digits}f}"


def baseline_name(baselines: Sequence[str]) -> str:
    if len(baselines) == 1:
        return baselines[0]
    return f"the better of {' and '.join(baselines)} on each target"


def count_bugs(results: Results, side: str) -> int:
    return len({(trial.target, bug) for trial in results.trials if trial.side == side
                for bug in trial.bugs or []})


def summary(results: Results, baselines: Sequence[str]) -> str:
    found = {side: matches(results, side, baselines) for side in results.sides}

    def cell(target: str, side: str) -> str:
        counts = edges(results.of(target, side))
        if not counts:
            return ""
        match = found[side].get(target)
        spread = f"±{(max(counts) - min(counts)) / 2:.0f} " * (len(counts) > 1)
        return f"{median(counts):.0f} {spread}{show(match.ratio(EDGES)) if match else ''}"

    def trials(target: str) -> str:
        counts = {len(results.of(target, side)) for side in results.sides} - {0}
        return "-".join(map(str, sorted(counts)))

    rows = [["Target", "Trials", *results.sides]]
    rows += [[target, trials(target), *(cell(target, side) for side in results.sides)]
             for target in results.targets]
    rows += [[f"mean: {name}", "", *(show(mean_ratio(list(found[side].values()), measure))
                                     for side in results.sides)]
             for name, measure in (("edges", EDGES), ("executions", EXECUTIONS), ("queue", QUEUE))]
    rows.append(["distinct bugs", "", *(str(count_bugs(results, side)) for side in results.sides)])
    counted = "new edges from the plateau" if "plateaus" in results.experiment else "edges"
    return (f"Median {counted} after {results.experiment['seconds']} s, ± half the range, and the "
            f"ratio to {baseline_name(baselines)}. Means are geometric.\n\n{table(rows)}")


def effects_of_factors(results: Results) -> str:
    def with_interval(effect: Effect) -> str:
        return f"{effect.ratio:.2f} ({effect.low:.2f}–{effect.high:.2f})"

    def hit_bugs(trial: Trial) -> int:
        return len(trial.bugs or []) + trial.known_bugs

    score: Measure = attrgetter("score")
    columns = {name: {key: with_interval(effect)
                      for key, effect in effects(results, results.targets, measure).items()}
               for name, measure in (("Edges", score), ("Bugs", hit_bugs))}
    columns |= {target: {key: show(effect.ratio, 2)
                         for key, effect in effects(results, [target], score).items()}
                for target in results.targets}
    levels = results.experiment["factors"]
    rows = [[factor, level, levels[factor][0],
             *(column.get((factor, level), "") for column in columns.values())]
            for factor, level in contrasts(levels)]
    counted = "new edges from the plateau" if "plateaus" in results.experiment else "edges"
    return (f"Ratios of 1 + the {counted}, and of 1 + the bugs that a run hit, with 95% intervals, "
            f"from {len(results.trials)} runs of {results.experiment['seconds']} s. Then those of "
            "the edges on each target. A cell is empty if the runs are too few, or all equal.\n\n"
            + table([["Factor", "Level", "Against", *columns], *rows]))


def stages_section(results: Results, title: str, sides: Sequence[str]) -> list[str]:
    def cell(target: str, stage: str) -> str:
        trials = [trial for side in sides for trial in results.of(target, side)]
        time = shares(trial.stage_seconds or {} for trial in trials).get(stage, 0)
        found = shares(trial.edges_by_method or {} for trial in trials)
        share = sum(part for method, part in found.items() if stage_of(method) == stage)
        return f"{share:.0%} in {time:.0%}"

    stages = {stage: None for trial in results.trials if trial.side in sides
              for stage in trial.stage_seconds or {}}
    rows = [[stage, *(cell(target, stage) for target in results.targets)] for stage in stages]
    return [f"## The stages of {title}",
            "Each one's share of a run's new edges, in its share of the time.",
            table([["Stage", *results.targets], *rows])] * bool(rows)


def ratio_with_interval(found: Sequence[Match]) -> str:
    contests = [match.contest for match in found]
    text = show(overall_ratio(contests))
    if all(len(sample) >= FEWEST_TO_RESAMPLE
           for ours, baselines in contests for sample in (ours, *baselines)):
        text += " ({:.3f}–{:.3f})".format(*ratio_interval(contests))
    return text


def comparison(side: str, found: dict[str, Match], baselines: Sequence[str]) -> str:
    p_values = [mann_whitney(edges(match.ours), edges(match.best)) for match in found.values()]
    rows = [["Target", "Against", "Edges", "Â12", "p", "Holm's p", "Verdict", "Executions",
             "Queue", "Time to its edges"]]
    note = ""
    for (target, match), p, adjusted in zip(found.items(), p_values, holm(p_values)):
        effect = a12(edges(match.ours), edges(match.best))
        if adjusted <= ALPHA:
            verdict = "better" if effect > 0.5 else "worse"
        elif can_tell(len(match.ours), len(match.best), len(found)):
            verdict = "no clear difference"
        else:
            verdict = "too few trials"
            note = (f"\n\nThe trials are too few to tell: over {len(found)} target(s), the test "
                    f"needs at least {trials_needed(len(found))} a side, however large the gap.")
        rows.append([target, match.best[0].side, ratio_with_interval([match]), f"{effect:.2f}",
                     f"{p:.3f}", f"{adjusted:.3f}", verdict, show(match.ratio(EXECUTIONS), 2),
                     show(match.ratio(QUEUE), 2), show(match.share_of_time(), 2) or "never"])
    every = list(found.values())
    rows.append(["Geometric mean", "", ratio_with_interval(every), "", "", "", "",
                 show(mean_ratio(every, EXECUTIONS), 2), show(mean_ratio(every, QUEUE), 2), ""])
    return f"## {side} against {baseline_name(baselines)}\n\n{table(rows)}{note}"


def trials_row(trials: Sequence[Trial]) -> list[str]:
    low, high = median_interval(edges(trials))
    bugs = {bug for trial in trials for bug in trial.bugs or []}
    counts = " ".join("?" if trial.bugs is None else str(len(trial.bugs)) for trial in trials)
    return [trials[0].target, trials[0].side, " ".join(map(str, edges(trials))),
            f"{median(edges(trials)):,.0f}", f"{low:,}–{high:,}",
            f"{median(trial.executions / trial.seconds for trial in trials):,.0f}",
            f"{median(map(QUEUE, trials)):,.0f}", counts, str(len(bugs))]


def time_to_bug(trials: Sequence[Trial], bug: str) -> str:
    times = [trial.bug_seconds[bug] for trial in trials
             if trial.bug_seconds and bug in trial.bug_seconds]
    return f"{median(times):.1f} ({len(times)}/{len(trials)})" if times else ""


def bugs_section(results: Results) -> list[str]:
    bugs = sorted({(trial.target, bug) for trial in results.trials
                   for bug in trial.bug_seconds or {}})
    rows = [[target, re.sub(r"([\\`*_<>|\[\]&])", r"\\\1", bug),
             *(time_to_bug(results.of(target, side), bug) for side in results.sides)]
            for target, bug in bugs]
    return ["## Bugs", "The median seconds to each, over the trials that hit it, and how many did.",
            table([["Target", "Bug", *results.sides], *rows])] * bool(rows)


def report(results: Results, baselines: Sequence[str]) -> str:
    experiment = results.experiment
    parts = ["# Benchmark results",
             f"Processor: {experiment['processor']}. Edges are counted on one plain build by AFL++ "
             f"{experiment['counted_with']}, and bugs on "
             f"{'a build with ASan' if experiment['asan'] else 'the same build'}.",
             summary(results, baselines), "![Edges over time](coverage.png)"]
    parts += [comparison(side, found, baselines) for side in results.sides
              if side not in baselines and (found := matches(results, side, baselines))]
    parts += bugs_section(results)
    parts += [part for side in results.sides for part in stages_section(results, side, [side])]
    parts += [
        "## Every trial", "![Edges of each trial](trials.png)",
        table([["Target", "Side", "Edges", "Median", "Interval", "Executions/s", "Queue", "Bugs",
                "Bugs in all"],
               *(trials_row(trials) for target in results.targets for side in results.sides
                 if (trials := results.of(target, side)))]),
        "A median's interval has at least 95% confidence from six trials on; with fewer it is the "
        "range. Ratios are of medians, with a 95% bootstrap interval from "
        f"{FEWEST_TO_RESAMPLE} trials on. p is from a two-sided Mann–Whitney U test, and Holm's "
        "correction is over one side's targets."]
    return "\n\n".join(parts) + "\n"
