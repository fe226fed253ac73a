"""Where a core's time goes under `adarare fuzz`, from perf's samples of all its processes."""

import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Collection, Optional, Sequence

from fuzzers import Fuzzer
from processes import run_together
from toolchain import run

PARTS = ("target", "runtime", "kernel", "libadarare", "afl-fuzz")
# Unless the kernel is asked for by name, a perf that may not sample it quietly leaves it out.
RECORD = ("perf", "record", "--event", "cpu-clock:uk", "--no-buildid", "--no-buildid-cache",
          "--output", "perf.data", "--")


@dataclass(frozen=True)
class Place:
    """A function, as one program ran it."""

    samples: int
    program: str
    file: str
    function: str
    in_kernel: bool


def why_perf_is_unusable() -> Optional[str]:
    if shutil.which("perf") is None:
        return "perf is not on PATH (Debian's package is linux-perf)"
    with tempfile.TemporaryDirectory() as folder:
        trial = subprocess.run([*RECORD, "true"], cwd=folder, capture_output=True, text=True)
    if trial.returncode != 0:
        return f"perf cannot record here: {' '.join(trial.stderr.split()[:30])}"
    return None


def sampled_places(folder: Path) -> list[Place]:
    report = run(["perf", "report", "--input", "perf.data", "--stdio", "--quiet", "--no-demangle",
                  "--field-separator", "\t", "--fields", "sample,comm,dso,sym"], folder).printed
    places = []
    for line in report.splitlines():
        fields = [field.strip() for field in line.split("\t")]
        if len(fields) == 4 and fields[0].isdecimal():
            level, _, function = fields[3].partition(" ")
            places.append(Place(int(fields[0]), fields[1], fields[2], function, level == "[k]"))
    return places


def runtime_functions(adarare: Path) -> set[str]:
    """Of the object that the wrapper links into every target. The first release has none."""
    runtime = adarare / "lib/adarare/runtime.o"
    if not runtime.exists():
        return set()
    symbols = map(str.split, run(["nm", "--defined-only", runtime]).printed.splitlines())
    return {name for _, kind, name in symbols if kind in "tTW"}


def divide(places: Sequence[Place], target: str, runtime: Collection[str]) -> dict[str, float]:
    """The share of each of PARTS. A library such as libc counts for the program that ran it."""
    # The kernel cuts the names of programs short, so the target's is learnt from the samples.
    target_programs = {place.program for place in places if place.file == target}

    def part_of(place: Place) -> str:
        if place.in_kernel:
            return "kernel"
        if place.file == "libadarare.so":
            return "libadarare"
        if place.program not in target_programs:
            return "afl-fuzz"
        return "runtime" if place.file == target and place.function in runtime else "target"

    samples: Counter[str] = Counter()
    for place in places:
        samples[part_of(place)] += place.samples
    return {part: samples[part] / samples.total() for part in PARTS}


def measure_shares(fuzzer: Fuzzer, core: int, seconds: int, scratch: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory(prefix="adarare-speed-", dir=scratch) as name:
        folder = Path(name)
        [launch] = fuzzer.launches(folder, [core])
        run_together([replace(launch, command=lambda left: [*RECORD, *launch.command(left)])],
                     seconds)
        places = sampled_places(folder)
    if not places:
        sys.exit(f"perf took no sample of {fuzzer.target.name}")
    return divide(places, fuzzer.binary.path.name, runtime_functions(fuzzer.adarare))
