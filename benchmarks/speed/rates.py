"""Executions a second of two fuzzers that run at the same time, one on each core."""

import statistics
import tempfile
from pathlib import Path
from typing import Sequence

from fuzzers import Fuzzer
from processes import run_together
from toolchain import progress


def trial_rates(fuzzers: Sequence[Fuzzer], cores: Sequence[int], seconds: int,
                scratch: Path) -> list[float]:
    """Each fuzzer is timed from its start to its exit, since none stops exactly on time."""
    with tempfile.TemporaryDirectory(prefix="adarare-speed-", dir=scratch) as name:
        folders = [Path(name, str(index)) for index in range(len(fuzzers))]
        launches = []
        for fuzzer, folder, core in zip(fuzzers, folders, cores):
            folder.mkdir()
            launches += fuzzer.launches(folder, [core])
        times = run_together(launches, seconds)
        return [fuzzer.harvest(folder).executions / time
                for fuzzer, folder, time in zip(fuzzers, folders, times)]


def median_rates(fuzzers: Sequence[Fuzzer], cores: Sequence[int], seconds: int, trials: int,
                 scratch: Path) -> list[float]:
    """The fuzzers change cores after each trial, in case one core is the faster."""
    rates = []
    for trial in range(trials):
        order = cores[::-1] if trial % 2 else cores
        rates.append(trial_rates(fuzzers, order, seconds, scratch))
        progress(f"  trial {trial + 1}: {' and '.join(f'{rate:,.0f}' for rate in rates[-1])}")
    return [statistics.median(of_fuzzer) for of_fuzzer in zip(*rates)]
