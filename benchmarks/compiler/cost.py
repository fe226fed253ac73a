#!/usr/bin/env python3
"""Measures what adarare-clang-lto costs beside afl-clang-lto, and prints Markdown tables.

  compile   the time that the wrapper adds to a compile step
  planning  the time and memory of the points-to analysis, the planner and the copying
  link      the whole link, with each compiler, from the same objects
  twin      what the twin adds to the wrapper's link, and to the program's size

The first run compiles the programs, and later runs reuse their objects. It needs the packages that
`scripts/install-packages benchmark` installs.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable, Sequence, Union

from programs import PROGRAMS, Cache, Program
from toolchain import Toolchain, Usage, progress, run

COMPILE_TRIALS = 200
GROWTH = ("generated-10", "generated-100")

Row = list[Union[float, str]]


def print_table(title: str, columns: Sequence[str], rows: dict[str, Row]) -> None:
    def show(cell: Union[float, str]) -> str:
        if isinstance(cell, str):
            return cell
        return f"{cell:,}" if isinstance(cell, int) else f"{cell:,.2f}"

    print(f"\n{title}\n\n| Program | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for name, row in rows.items():
        print(f"| {name} | {' | '.join(map(show, row))} |", flush=True)


def with_growth(rows: dict[str, Row]) -> dict[str, Row]:
    if not all(name in rows for name in GROWTH):
        return rows
    ratios: Row = ["" if isinstance(small, str) or isinstance(large, str)
                   else f"{large / small:.1f}×"
                   for small, large in zip(*(rows[name] for name in GROWTH))]
    return {**rows, "growth": ratios}


def measure_compile(tools: Toolchain, programs: Sequence[Program], _jobs: int) -> None:
    """clang does the same work on both sides, and varies by far more than the difference."""
    rows: dict[str, Row] = {}
    for program in programs:
        commands = [[program.compiler(compiler), *program.compile_step]
                    for compiler in (tools.afl, tools.wrapper)]
        trials = [[run(command, program.folder, {"AFL_CC": "true", "AFL_CXX": "true"})
                   for command in commands] for _ in range(COMPILE_TRIALS)]
        rows[program.name] = []
        for clock in ("cpu_seconds", "wall_seconds"):
            plain, ours = (1000 * statistics.median(getattr(usage, clock) for usage in side)
                           for side in zip(*trials))
            rows[program.name] += [plain, ours, ours - plain]
    print_table(f"A compile step with clang replaced by `true`: medians of {COMPILE_TRIALS} "
                "alternating runs, in milliseconds.",
                ["AFL++ CPU", "AdaRare CPU", "Added", "AFL++ wall", "AdaRare wall", "Added"], rows)


def whole_program(tools: Toolchain, program: Program) -> Path:
    """The optimised module that reaches our pass, from a link with neither that nor AFL++'s."""
    module = program.folder / f"{program.name}.bc"
    inputs = (program.folder / word for word in program.link)
    newest = max(path.stat().st_mtime for path in inputs if path.is_file())
    if module.exists() and module.stat().st_mtime >= newest:
        return module
    progress(f"optimising {program.name}")
    with tempfile.TemporaryDirectory(dir=program.folder) as scratch:
        plan = run([program.compiler(tools.afl), "-###", *program.link, "-o", f"{scratch}/program"],
                   program.folder).printed
        linker = [word for word in shlex.split(plan.splitlines()[-1])
                  if not word.endswith("SanitizerCoverageLTO.so")]
        run([*linker, "--save-temps", "-mllvm=-fast-isel"], program.folder)
        return Path(scratch, "program.0.4.opt.bc").replace(module)


def measure_planning(tools: Toolchain, programs: Sequence[Program], jobs: int) -> None:
    planner = tools.planner()

    def measure(program: Program) -> Row:
        module = whole_program(tools, program)
        progress(f"planning {program.name}")
        cost = json.loads(run([*planner, module]).printed)
        return [cost["edges_before"], cost["edges_after"], float(cost["seconds"]),
                cost["loaded_kilobytes"] // 1024, cost["peak_kilobytes"] // 1024,
                " ".join(note.split(". ")[0] for note in cost["notes"])]

    with ThreadPoolExecutor(jobs) as pool:
        rows = dict(zip((program.name for program in programs), pool.map(measure, programs)))
    print_table("Analysis, planning and copying. Memory is the whole process's, in MiB.",
                ["Edges", "With clones", "CPU s", "Module loaded", "Peak", "Notes"],
                with_growth(rows))


def link_and_try(program: Program, compiler: Path) -> tuple[Usage, int, str]:
    """The cost of the link, the size of the map, and what the program printed in its trial."""
    progress(f"linking {program.name} with {compiler.name}")
    folder = program.folder / compiler.name
    folder.mkdir(exist_ok=True)
    result = folder / program.name
    usage = run([program.compiler(compiler), *program.link, "-o", result], program.folder)
    map_size = subprocess.run([result], env={"AFL_DUMP_MAP_SIZE": "1"}, capture_output=True).stdout
    return usage, int(map_size), run([f"./{program.name}", *program.trial], folder).printed


def measure_link(tools: Toolchain, programs: Sequence[Program], jobs: int) -> None:
    with ThreadPoolExecutor(jobs) as pool:
        # The longest links start first, so that the last job does not run alone for long.
        links = {(program.name, compiler): pool.submit(link_and_try, program, compiler)
                 for compiler in (tools.wrapper, tools.afl) for program in reversed(programs)}
    rows: dict[str, Row] = {}
    for program in programs:
        plain, plain_size, plain_output = links[program.name, tools.afl].result()
        ours, our_size, our_output = links[program.name, tools.wrapper].result()
        if our_output != plain_output:
            sys.exit(f"the two builds of {program.name} printed different things")
        rows[program.name] = [plain_size, our_size, plain.cpu_seconds, ours.cpu_seconds,
                              ours.cpu_seconds / plain.cpu_seconds,
                              round(plain.peak_megabytes), round(ours.peak_megabytes)]
    print_table("The whole link, once with each compiler. Both results ran and printed the same.",
                ["AFL++ map", "AdaRare map", "AFL++ CPU s", "AdaRare CPU s", "Ratio",
                 "AFL++ peak MiB", "AdaRare peak MiB"], with_growth(rows))


def measure_twin(tools: Toolchain, programs: Sequence[Program], jobs: int) -> None:
    def link(program: Program, setting: str) -> tuple[float, float]:
        progress(f"linking {program.name} with ADARARE_SANITIZE={setting}")
        result = program.folder / f"{program.name}-twin{setting}"
        usage = run([program.compiler(tools.wrapper), *program.link, "-o", result], program.folder,
                    {"ADARARE_SANITIZE": setting})
        return usage.cpu_seconds, result.stat().st_size / (1 << 20)

    rows: dict[str, Row] = {}
    with ThreadPoolExecutor(jobs) as pool:
        for program in programs:
            (bare, bare_size), (paired, size) = pool.map(link, [program] * 2, "01")
            rows[program.name] = [bare, paired, paired / bare, bare_size, size]
    print_table("The wrapper's link, once without the twin and once with it.",
                ["CPU s without", "With", "Ratio", "MiB without", "With"], rows)


PARTS: dict[str, Callable[[Toolchain, Sequence[Program], int], None]] = {
    "compile": measure_compile, "planning": measure_planning, "link": measure_link,
    "twin": measure_twin}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--programs", nargs="+", choices=PROGRAMS, default=list(PROGRAMS))
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[2] / "build",
                        help="AdaRare's build tree")
    parser.add_argument("--cache", type=Path, help="for objects (default: BUILD/compiler-cost)")
    parser.add_argument("--jobs", type=int, default=min(2, len(os.sched_getaffinity(0))))
    options = parser.parse_args()

    tools = Toolchain(options.build.resolve())
    cache = Cache(tools, (options.cache or tools.build / "compiler-cost").resolve(), options.jobs)
    programs = [PROGRAMS[name](cache) for name in options.programs]
    print(f"AFL++ {tools.afl_version}, LLVM {tools.llvm}, default settings.")
    for part in options.parts:
        PARTS[part](tools, programs, options.jobs)


if __name__ == "__main__":
    main()
