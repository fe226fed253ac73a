#!/usr/bin/python3
"""Prints the share of plain afl-fuzz's executions per second that shadow mode keeps.

Both fuzz the same binary at once, each on its own core, and swap cores between repeats. The seeds
already reach all of the target's coverage, so both do the same work. Run it on an idle machine.
"""

import argparse
import os
import random
import statistics
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BENCHMARKS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(BENCHMARKS / "compiler"))

from toolchain import Command, Toolchain, run  # noqa: E402

BAR = 0.98
PATHS = 16
HITS_PER_PATH = 512
OWN_EDGES = 32  # Room at the end of the map for the real edges of afl_main.c.
AFL_SETTINGS = {"AFL_NO_UI": "1", "AFL_SKIP_CPUFREQ": "1",
                "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": "1"}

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


def fuzz(fuzzer: Command, core: int, seconds: int, folder: Path) -> dict[str, str]:
    """Returns the run's fuzzer_stats."""
    with tempfile.TemporaryDirectory(dir=folder) as output:
        run([*fuzzer, "-b", str(core), "-V", str(seconds), "-i", "seeds", "-o", output, "--",
             "./target"], folder, AFL_SETTINGS)
        lines = Path(output, "default/fuzzer_stats").read_text().splitlines()
    return {name.strip(): value.strip() for name, _, value in (x.partition(":") for x in lines)}


def compare(tools: Toolchain, cores: list[int], seconds: int, repeats: int, folder: Path) -> float:
    """Prints each repeat, and returns the median ratio."""
    fuzzers: list[Command] = [[tools.afl.with_name("afl-fuzz")],
                              [tools.build / "bin/adarare", "fuzz", "--profile", "shadow"]]
    ratios = []
    for repeat in range(repeats):
        order = cores[::-1] if repeat % 2 else cores
        with ThreadPoolExecutor(2) as pool:
            runs = [pool.submit(fuzz, fuzzer, core, seconds, folder)
                    for fuzzer, core in zip(fuzzers, order)]
        plain, shadow = (float(side.result()["execs_per_sec"]) for side in runs)
        ratios.append(shadow / plain)
        print(f"  map of {int(runs[0].result()['total_edges']):,}: plain {plain:,.0f}/s on core "
              f"{order[0]}, shadow {shadow:,.0f}/s on core {order[1]}, {ratios[-1]:.1%}",
              flush=True)
    return statistics.median(ratios)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--build", type=Path, default=BENCHMARKS.parent / "build",
                        help="AdaRare's build tree")
    parser.add_argument("--entries", type=int, nargs="+", default=[4000, 262144], help="map sizes")
    parser.add_argument("--seconds", type=int, default=20, help="of each run")
    parser.add_argument("--repeats", type=int, default=6, help="an even number is fair to both")
    parser.add_argument("--work", type=int, default=10000, help="multiplications in an execution")
    options = parser.parse_args()
    if min(options.seconds, options.repeats) < 1 or min(options.entries) < 128:
        parser.error("--seconds and --repeats must be at least 1, and --entries at least 128")
    cores = sorted(os.sched_getaffinity(0))[-2:]
    if len(cores) < 2:
        sys.exit("the two fuzzers run at once: give this benchmark two cores")

    tools = Toolchain(options.build.resolve())
    print(f"AFL++ {tools.afl_version}, {options.seconds} s a run.")
    for entries in options.entries:
        with tempfile.TemporaryDirectory() as folder:
            build_target(tools, entries, options.work, Path(folder))
            ratio = compare(tools, cores, options.seconds, options.repeats, Path(folder))
        verdict = "meets" if ratio >= BAR else "misses"
        print(f"{entries:,} entries: the median of {ratio:.1%} {verdict} the bar of {BAR:.0%}.")


if __name__ == "__main__":
    main()
