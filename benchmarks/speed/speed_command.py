"""Measures the executions a second of `adarare fuzz`. See docs/benchmarking.md."""

import argparse
import os
import sys
from pathlib import Path
from typing import Sequence

from cache import SOURCE, Cache
from command_line import INTERRUPTED, core_numbers, positive, treat_endings_as_interrupts
from experiment import default_scratch
from rates import median_rates
from rows import RELEASE, ROWS, Row, Workshop
from shares import PARTS, measure_shares, why_perf_is_unusable
from toolchain import progress

PROFILE = "profile"
USUALLY_PROFILED = "toml++"
CELL_WIDTH = 11


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="speed", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("--only", action="append", default=[], choices=[*ROWS, PROFILE], metavar="ROW",
        help=f"one of {', '.join(ROWS)} and {PROFILE}; may be repeated (default: all)")
    add("--profile", action="append", default=[], choices=ROWS, metavar="TARGET",
        help=f"profile this row's target in place of {USUALLY_PROFILED}, and run no row that "
             "--only does not name; may be repeated")
    add("--seconds", type=positive, default=30, metavar="N", help="of a trial (default: 30)")
    add("--trials", type=positive, default=3, metavar="N", help="of a row (default: 3)")
    add("--build", type=Path, default=SOURCE / "build", metavar="DIR", help="AdaRare's build tree")
    add("--release", type=Path, metavar="DIR", help="the build tree of the release to compare with")
    add("--cache", type=Path, metavar="DIR", help="for the builds (default: BUILD/bench/cache)")
    add("--cores", type=core_numbers, metavar="0,1", help="for the trials (default: the first two)")
    add("--jobs", type=positive, metavar="N", help="builds at a time (default: one a core)")
    add("--scratch", type=Path, metavar="DIR", help="where fuzzers write (default: /dev/shm)")
    options = parser.parse_args()
    if not options.only and not options.profile:
        options.only = [*ROWS, PROFILE]
    if PROFILE in options.only and not options.profile:
        options.profile = [USUALLY_PROFILED]
    options.cores = options.cores or sorted(os.sched_getaffinity(0))
    options.scratch = (options.scratch or default_scratch()).absolute()
    return options


def print_line(name: str, *cells: str) -> None:
    print(name.ljust(CELL_WIDTH), *(cell.rjust(CELL_WIDTH) for cell in cells), flush=True)


def compare(rows: Sequence[Row], workshop: Workshop, options: argparse.Namespace) -> None:
    pairs = {row: (workshop.ours(row), workshop.baseline(row)) for row in rows}
    print_line("row", "adarare/s", "baseline/s", "ratio", "baseline")
    for row, pair in pairs.items():
        ours, theirs = median_rates(pair, options.cores[:2], options.seconds, options.trials,
                                    options.scratch)
        print_line(row.name, f"{ours:,.0f}", f"{theirs:,.0f}",
                   f"{ours / theirs:.2f}" if theirs else "-", row.baseline)


def profile(rows: Sequence[Row], workshop: Workshop, options: argparse.Namespace) -> None:
    if reason := why_perf_is_unusable():
        print(f"The profile is skipped: {reason}")
        return
    fuzzers = {row: workshop.ours(row) for row in rows}
    print_line(PROFILE, *PARTS)
    for row, fuzzer in fuzzers.items():
        shares = measure_shares(fuzzer, options.cores[0], options.seconds, options.scratch)
        print_line(row.name, *(f"{shares[part]:.1%}" for part in PARTS))


def measure(options: argparse.Namespace) -> None:
    compared = [row for row in ROWS.values() if row.name in options.only]
    profiled = [ROWS[name] for name in options.profile]
    if compared and len(options.cores) < 2:
        sys.exit("a comparison needs two cores")
    against_release = [row.name for row in compared if row.baseline == RELEASE]
    if against_release and not options.release:
        sys.exit(f"give --release, the build tree to compare {', '.join(against_release)} with, "
                 "or choose other rows with --only")
    options.scratch.mkdir(parents=True, exist_ok=True)
    workshop = Workshop(options.build, options.release,
                        Cache(options.cache or options.build / "bench/cache"),
                        options.jobs or len(options.cores))
    if compared:
        compare(compared, workshop, options)
    if compared and profiled:
        print()
    if profiled:
        profile(profiled, workshop, options)


def main() -> None:
    options = parse_options()
    treat_endings_as_interrupts()
    try:
        measure(options)
    except KeyboardInterrupt:
        progress("interrupted")
        sys.exit(INTERRUPTED)
    except OSError as error:
        sys.exit(str(error))
