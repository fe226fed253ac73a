#!/usr/bin/python3
"""Races the controller's policies on a puzzle whose needs change twice.

Each trial is a real afl-fuzz under the default profile, with short windows, until the puzzle's one
crash. It prints each policy's times, and which arms it ran in each phase.
"""

import argparse
import collections
import concurrent.futures
import csv
import ctypes
import dataclasses
import os
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

from scipy.stats import mannwhitneyu

HERE = Path(__file__).resolve().parent
POLICIES = ("linucb", "random_profile", "round_robin_profile")
# With the number of steps that ends each, as in puzzle.h.
PHASES = {"grammar": 128, "rare states": 256, "magic values": 512}
INPUT_SIZE = 4096


@dataclasses.dataclass
class Trial:
    """A trial that did not finish counts as having taken all its time."""

    finished: bool
    phase_ends: list[float]
    # The windows in which each arm really ran, by phase.
    arms: list[collections.Counter[int]]


def prepare(build: Path, folder: Path) -> None:
    oracle = ["cc", "-O2", "-fPIC", str(HERE / "oracle.c")]
    subprocess.run([*oracle, "-c", "-o", folder / "oracle.o"], check=True)
    subprocess.run([*oracle, "-shared", "-o", folder / "oracle.so"], check=True)
    subprocess.run([build / "bin/adarare-clang-lto", "-O1", "-fsanitize=fuzzer", HERE / "puzzle.c",
                    folder / "oracle.o", "-o", folder / "puzzle"], check=True, capture_output=True)
    (folder / "seeds").mkdir()
    (folder / "seeds/zeros").write_bytes(bytes(INPUT_SIZE))
    (folder / "words").write_text(
        "".join(f'"<{letter}{letter.upper()}>"\n' for letter in "abcdefghijklmnop"))


def read_trial(instance: Path, oracle: ctypes.CDLL, limit: float) -> Trial:
    ends = [limit] * len(PHASES)
    for file in instance.glob("*/id:*,time:*"):
        data = file.read_bytes()
        steps = oracle.steps_passed(data, ctypes.c_size_t(len(data)))
        seconds = int(re.findall(r",time:(\d+)", file.name)[0]) / 1000
        ends = [min(end, seconds) if steps >= last else end
                for end, last in zip(ends, PHASES.values())]
    arms: list[collections.Counter[int]] = [collections.Counter() for _ in PHASES]
    clock = 0.0
    with open(instance / ".adarare_bandit.csv", newline="") as log:
        for row in csv.DictReader(log):
            arms[sum(clock >= end for end in ends[:-1])][int(row["effective_arm"])] += 1
            clock += float(row["time_sec"])
    return Trial(ends[-1] < limit, ends, arms)


def run_trial(options: argparse.Namespace, folder: Path, policy: str, number: int) -> Trial:
    out = folder / f"{policy}-{number}"
    settings = {"AFL_ADARARE_POLICY": policy, "AFL_BANDIT_WINDOW_MS": str(options.window_ms),
                "AFL_BENCH_UNTIL_CRASH": "1", "AFL_NO_UI": "1", "AFL_NO_AFFINITY": "1"}
    subprocess.run([options.build / "bin/adarare", "fuzz", "-i", folder / "seeds", "-o", out, "-x",
                    folder / "words", "-V", str(options.seconds), "--", folder / "puzzle"],
                   env={**os.environ, **settings}, check=True, capture_output=True)
    return read_trial(out / "default", ctypes.CDLL(str(folder / "oracle.so")), options.seconds)


def print_results(results: dict[str, list[Trial]]) -> None:
    times = {policy: [trial.phase_ends[-1] for trial in trials]
             for policy, trials in results.items()}
    for policy, trials in results.items():
        own = times[policy]
        chance = mannwhitneyu(times["linucb"], own).pvalue
        print(f"{policy}: {sum(trial.finished for trial in trials)} of {len(trials)} finished, in "
              f"a median of {statistics.median(own):.1f} s ({min(own):.1f} to {max(own):.1f})"
              + ("" if policy == "linucb" else f"; p = {chance:.2g} against linucb"))
        for index, phase in enumerate(PHASES):
            length = statistics.median(trial.phase_ends[index] - [0, *trial.phase_ends][index]
                                       for trial in trials)
            windows = sum((trial.arms[index] for trial in trials), collections.Counter[int]())
            shares = (f"A{arm + 1} {windows[arm] / max(1, windows.total()):4.0%}"
                      for arm in range(5))
            print(f"  {phase:13}{length:5.1f} s ", *shares, sep="  ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build")
    parser.add_argument("--trials", type=int, default=10)
    parser.add_argument("--seconds", type=int, default=120, help="the limit of one trial")
    parser.add_argument("--window-ms", type=int, default=50)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    with (tempfile.TemporaryDirectory() as scratch,
          concurrent.futures.ThreadPoolExecutor(options.jobs) as pool):
        prepare(options.build, Path(scratch))
        # Interleaved, so that a change in the machine's load reaches every policy alike.
        running = [{policy: pool.submit(run_trial, options, Path(scratch), policy, number)
                    for policy in POLICIES} for number in range(options.trials)]
        print_results({policy: [each[policy].result() for each in running] for policy in POLICIES})


if __name__ == "__main__":
    main()
