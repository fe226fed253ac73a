"""Decides which runs share the machine, and on which cores."""

from dataclasses import dataclass
from typing import Callable, Mapping, Sequence


@dataclass(frozen=True)
class Run:
    target: str
    side: str
    trial: int  # from 1


# Runs that start together, each with its cores.
Round = dict[Run, Sequence[int]]


def plan_rounds(targets: Sequence[str], widths: Mapping[str, int], trials: int,
                cores: Sequence[int], is_wanted: Callable[[Run], bool]) -> list[Round]:
    """`widths` holds the cores that each side needs. One that needs several runs alone.

    The sides of a trial stay together if they fit. Otherwise they spill into the next round, so
    that no core idles. Their order rotates, which changes both their cores and their neighbours.
    """
    rounds: list[Round] = []
    filling: Round = {}
    narrow = [side for side, width in widths.items() if width == 1]
    wide = [side for side, width in widths.items() if width > 1]
    for trial in range(1, trials + 1):
        for target in targets:
            together = [run for side in rotated(narrow, trial - 1)
                        if is_wanted(run := Run(target, side, trial))]
            if len(narrow) <= len(cores) < len(filling) + len(together):
                filling = {}
            for run in together:
                if len(filling) in (0, len(cores)):
                    filling = {}
                    rounds.append(filling)
                filling[run] = [cores[len(filling)]]
            rounds += [{run: cores[:widths[side]]} for side in rotated(wide, trial - 1)
                       if is_wanted(run := Run(target, side, trial))]
    return rounds


def rotated(sides: list[str], steps: int) -> list[str]:
    start = steps % len(sides) if sides else 0
    return sides[start:] + sides[:start]
