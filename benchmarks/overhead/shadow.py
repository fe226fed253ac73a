#!/usr/bin/python3
"""Prints the share of plain afl-fuzz's executions per second that shadow mode keeps.

Both fuzz the same binary on one core, in turns of 50 ms, so that a machine whose speed drifts slows
both alike. The seeds already reach all of the target's coverage, so both do the same work. What the
library does by the clock, it does for the other's turns too, and its start counts against it.
"""

import argparse
import contextlib
import os
import random
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Sequence

BENCHMARKS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(BENCHMARKS / "compiler"), str(BENCHMARKS / "fuzzing")]

from experiment import default_scratch  # noqa: E402
from fuzzers import AFL_VARIABLES  # noqa: E402
from processes import pinned  # noqa: E402
from toolchain import Command, Toolchain, environment, run  # noqa: E402

BAR = 0.98
TURN_SECONDS = 0.05
PATHS = 16
HITS_PER_PATH = 512
OWN_EDGES = 32  # Room at the end of the map for the real edges of afl_main.c.

# A program with 262,144 real edges takes minutes to link, so this one marks the map itself.
TARGET = """
#include <stddef.h>
#include <stdint.h>

extern unsigned char* __afl_area_ptr;
static const uint32_t paths[][%(hits)d] = {%(paths)s};
static volatile uint64_t state = 1;

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const uint32_t* path = paths[data[0] %% (sizeof paths / sizeof *paths)];
  for (int i = 0; i < %(hits)d; ++i) ++__afl_area_ptr[path[i]];
  for (int i = 0; i < %(work)d; ++i) state = state * state + 1;
  return 0;
}
"""


def pick_path(chance: random.Random, entries: int) -> str:
    """Hits come in clusters, as those of a function do."""
    cluster, spread = 8, 24
    starts = [chance.randrange(8, entries - spread) for _ in range(HITS_PER_PATH // cluster)]
    edges = [start + step for start in starts for step in chance.sample(range(spread), cluster)]
    return "{" + ",".join(map(str, edges)) + "}"


def build_target(tools: Toolchain, entries: int, work: int, folder: Path) -> None:
    chance = random.Random(entries)
    marked = entries - OWN_EDGES
    paths = ",\n".join(pick_path(chance, marked) for _ in range(PATHS))
    (folder / "target.c").write_text(TARGET % {"hits": HITS_PER_PATH, "paths": paths, "work": work})
    run(["cc", "-O2", "-fPIC", "-c", "target.c"], folder)
    run([tools.afl, "target.o", BENCHMARKS / "targets/afl_main.c", "-o", "target"], folder,
        {"AFL_LLVM_LTO_STARTID": str(marked)})
    (folder / "seeds").mkdir()
    for path in range(PATHS):
        (folder / f"seeds/{path}").write_bytes(bytes([path]) + chance.randbytes(255))


class Contender:
    """An afl-fuzz that runs only in its turns. Its target idles in between, for want of inputs."""

    def __init__(self, fuzzer: Command, core: int, target: Path, folder: Path) -> None:
        folder.mkdir()
        self.folder = folder
        self.seconds = 0.0
        with open(folder / "log", "wb") as log:
            started = time.perf_counter()
            # The timeout is far above a turn, so that waiting is not taken for a hang.
            self.process = subprocess.Popen(
                pinned([*fuzzer, "-t", "5000", "-i", target / "seeds", "-o", folder / "out", "--",
                        target / "target"], [core]),
                env=environment(AFL_VARIABLES), stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        self._end_turn(started)

    def take_turn(self) -> None:
        started = time.perf_counter()
        self.process.send_signal(signal.SIGCONT)
        self._end_turn(started)

    def _end_turn(self, started: float) -> None:
        time.sleep(TURN_SECONDS)
        self.process.send_signal(signal.SIGSTOP)
        self.seconds += time.perf_counter() - started
        if self.process.poll() is not None:
            sys.exit(f"{(self.folder / 'log').read_text(errors='replace')[-3000:]}\n"
                     f"the fuzzer stopped early, with status {self.process.returncode}")

    def finish(self) -> None:
        self.process.terminate()
        self.process.send_signal(signal.SIGCONT)
        self.process.wait()

    def speed(self) -> float:
        """Executions per second of its own turns, once it has finished."""
        stats = (self.folder / "out/default/fuzzer_stats").read_text()
        return int(re.findall(r"execs_done *: (\d+)", stats)[0]) / self.seconds


def race(fuzzers: Sequence[Command], seconds: int, target: Path) -> list[float]:
    """Gives each fuzzer that many seconds, and returns their speeds."""
    core = max(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory(dir=default_scratch()) as scratch:
        with contextlib.ExitStack() as running:
            contenders = []
            for index, fuzzer in enumerate(fuzzers):
                contenders.append(Contender(fuzzer, core, target, Path(scratch, str(index))))
                running.callback(contenders[-1].finish)
            for _ in range(round(seconds / TURN_SECONDS) - 1):
                # A fixed order could keep step with something periodic on the machine.
                for contender in random.sample(contenders, len(contenders)):
                    contender.take_turn()
        return [contender.speed() for contender in contenders]


def compare(plain: Command, other: Command, seconds: int, repeats: int, target: Path) -> float:
    """Prints each repeat, and returns the median ratio."""
    ratios = []
    for _ in range(repeats):
        plain_speed, other_speed = race([plain, other], seconds, target)
        ratios.append(other_speed / plain_speed)
        print(f"  {other_speed:,.0f}/s beside {plain_speed:,.0f}/s: {ratios[-1]:.1%}", flush=True)
    return statistics.median(ratios)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--build", type=Path, default=BENCHMARKS.parent / "build",
                        help="AdaRare's build tree")
    parser.add_argument("--entries", type=int, nargs="+", default=[4000, 262144], help="map sizes")
    parser.add_argument("--seconds", type=int, default=10, help="for each fuzzer in a repeat")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--control", action="store_true",
                        help="set plain afl-fuzz against itself, to show the method's noise")
    parser.add_argument("--work", type=int, default=10000, help="multiplications in an execution")
    options = parser.parse_args()
    if min(options.seconds, options.repeats) < 1 or min(options.entries) < 128:
        parser.error("--seconds and --repeats must be at least 1, and --entries at least 128")

    tools = Toolchain(options.build.resolve())
    plain: Command = [tools.afl.with_name("afl-fuzz")]
    shadow: Command = [tools.build / "bin/adarare", "fuzz", "--profile", "shadow"]
    print(f"AFL++ {tools.afl_version}, {options.seconds} s a run.")
    for entries in options.entries:
        with tempfile.TemporaryDirectory() as folder:
            build_target(tools, entries, options.work, Path(folder))
            ratio = compare(plain, plain if options.control else shadow, options.seconds,
                            options.repeats, Path(folder))
        verdict = "meets" if ratio >= BAR else "misses"
        print(f"{entries:,} entries: the median of {ratio:.1%} {verdict} the bar of {BAR:.0%}.")


if __name__ == "__main__":
    main()
