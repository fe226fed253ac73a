"""Compares fuzzers in paired trials. The same command resumes. See docs/benchmarking.md."""

import argparse
import os
import signal
import sys
from pathlib import Path
from typing import Sequence

from cache import SOURCE, Cache
from comparison import choose_baselines
from experiment import Experiment, Settings
from factors import Factorial
from results import Results
from sides import Catalogue
from tables import effects_of_factors, report, stages_section, summary
from target import describe_target, usual_targets
from toolchain import progress

# Sides, trials and seconds.
FULL = (["aflpp", "aflpp-cmplog", "adarare"], 5, 300)
QUICK = (["aflpp", "adarare"], 3, 30)
INTERRUPTED = 130


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def names(text: str) -> list[str]:
    return [name for name in text.split(",") if name]


def core_numbers(text: str) -> list[int]:
    allowed = {str(core) for core in os.sched_getaffinity(0)}
    if not allowed.issuperset(names(text)):
        raise argparse.ArgumentTypeError(f"choose from {','.join(sorted(allowed, key=int))}")
    return sorted(set(map(int, names(text))))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("command", nargs="?", default="run", choices=("run", "build", "stall", "report"),
        help="build runs no trial, stall makes the corpora of --plateau, and report only reads "
             "--out (default: run)")
    add_sides = parser.add_mutually_exclusive_group().add_argument
    add_sides("--factors", type=Path, metavar="FILE",
              help="make the sides by mixing these settings, and report the effect of each")
    add_sides("--side", action="append", metavar="SIDE",
              help="a fuzzer, or 'NAME=FUZZER [VARIABLE=value] [link:VARIABLE=value] "
                   "[compile:VARIABLE=value] [afl:FOLDER] [adarare:FOLDER] [OPTIONS]'; repeat it "
                   f"for each side (default: {', '.join(FULL[0])})")
    add("--targets", type=names, metavar="A,B",
        help=f"names or .toml files (default: {','.join(usual_targets(False))})")
    add("--set-aside", action="store_true",
        help=f"default to the targets for final runs: {','.join(usual_targets(True))}")
    add("--plateau", type=Path, metavar="DIR",
        help="start from the corpora there, and count only new edges and bugs")
    add("--pool", type=Path, metavar="DIR",
        help="for stall: begin with the finds of the trials that were kept in this result folder")
    add("--trials", type=positive, metavar="N", help=f"a side and target (default: {FULL[1]})")
    add("--seconds", type=positive, metavar="N", help=f"of a trial (default: {FULL[2]})")
    add("--quick", action="store_true",
        help=f"default to {' and '.join(QUICK[0])}, and {QUICK[1]} trials of {QUICK[2]} s")
    add("--baseline", type=names, default=[], metavar="A,B",
        help="the best of these on each target (default: aflpp and aflpp-cmplog, or else the "
             "first side)")
    add("--brief", action="store_true", help="print the summary, and write no report or plots")
    add("--out", type=Path, metavar="DIR", help="default: BUILD/bench/full or BUILD/bench/quick")
    add("--build", type=Path, default=SOURCE / "build", metavar="DIR", help="AdaRare's build tree")
    add("--link-with", type=Path, metavar="DIR",
        help="take adarare-clang-lto from this build tree instead, which saves relinking")
    add("--cache", type=Path, metavar="DIR", help="for the builds (default: BUILD/bench/cache)")
    add("--fuzzers", type=Path, action="append", default=[], metavar="FILE",
        help="more fuzzers, in the form of fuzzers.toml")
    add("--cores", type=core_numbers, metavar="0,1", help="for the trials (default: all)")
    add("--jobs", type=positive, metavar="N", help="builds at a time (default: one a core)")
    add("--scratch", type=Path, metavar="DIR", help="where fuzzers write (default: /dev/shm)")
    add("--asan", action="store_true", help="tell bugs apart on a build with ASan")
    add("--keep", action="store_true", help="keep the fuzzers' folders, in OUT/folders")
    options = parser.parse_args()
    if options.command == "stall" and not options.plateau:
        parser.error("stall needs --plateau")
    if options.pool and options.command != "stall":
        parser.error("--pool is only for stall")
    return options


def refuse_repeats(what: str, given: Sequence[str]) -> None:
    for name in given:
        if given.count(name) > 1:
            sys.exit(f"two {what} are named {name}: give each a name of its own")


def measure(options: argparse.Namespace, out: Path) -> None:
    usual_sides, trials, seconds = QUICK if options.quick else FULL
    catalogue = Catalogue(options.fuzzers)
    factorial = Factorial(options.factors) if options.factors else None
    sides = [catalogue.side(text)
             for text in (factorial.sides() if factorial else options.side or usual_sides)]
    targets = [describe_target(name)
               for name in options.targets or usual_targets(options.set_aside)]
    refuse_repeats("sides", [side.name for side in sides])
    refuse_repeats("targets", [target.name for target in targets])
    choose_baselines([side.name for side in sides], options.baseline)
    cores = options.cores or sorted(os.sched_getaffinity(0))
    for side in sides:
        if side.cores > len(cores):
            sys.exit(f"{side.name} needs {side.cores} cores, and has {len(cores)}")

    experiment = Experiment(
        targets, sides, catalogue, Cache(options.cache or options.build / "bench/cache"),
        Settings(options.seconds or seconds, options.trials or trials, cores,
                 options.jobs or len(cores), options.build, options.link_with, options.scratch,
                 options.asan, options.keep, options.plateau))
    if options.command == "build":
        experiment.build()
    elif options.command == "stall":
        experiment.stall(Results(options.pool) if options.pool else None)
    else:
        experiment.run(Results(out), factorial.identity() if factorial else {})


def present(results: Results, wanted_baselines: Sequence[str], brief: bool) -> None:
    if not results.trials:
        sys.exit(f"{results.folder} holds no finished trial")
    if "factors" in results.experiment:
        print(text := effects_of_factors(results), flush=True)
        if not brief:
            parts = ["# Benchmark results", text,
                     *stages_section(results, "all sides", results.sides)]
            (results.folder / "report.md").write_text("\n\n".join(parts) + "\n")
        return
    baselines = choose_baselines(results.sides, wanted_baselines)
    print(summary(results, baselines), flush=True)
    if not brief:
        from plots import save_plots  # Matplotlib is slow to load
        (results.folder / "report.md").write_text(report(results, baselines))
        save_plots(results)
        progress(f"\nThe report is {results.folder / 'report.md'}")


def treat_endings_as_interrupts() -> None:
    """So that the fuzzers are stopped and their folders removed."""
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) != signal.SIG_IGN:  # as under nohup
            signal.signal(ending, signal.default_int_handler)


def main() -> None:
    options = parse_options()
    out = options.out or options.build / "bench" / ("quick" if options.quick else "full")
    treat_endings_as_interrupts()
    try:
        if options.command != "report":
            measure(options, out)
        if options.command in ("run", "report"):
            present(Results(out), options.baseline, options.brief)
    except KeyboardInterrupt:
        progress("interrupted: the same command resumes")
        sys.exit(INTERRUPTED)
    except OSError as error:
        sys.exit(str(error))
