"""The two compilers under comparison, and how commands are run and measured."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping, Optional, Sequence, Union

Command = Sequence[Union[str, Path]]


@dataclass(frozen=True)
class Usage:
    """What a command and all its descendants took."""

    printed: str
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float


def run(command: Command, folder: Optional[Path] = None,
        extra: Optional[Mapping[str, str]] = None) -> Usage:
    """Runs with default settings plus `extra`, and ends the benchmark if the command fails."""
    kept = {name: value for name, value in os.environ.items()
            if name == "AFL_PATH" or not name.startswith(("AFL_", "ADARARE_"))}
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, env={**kept, **(extra or {})},
                              stdin=subprocess.DEVNULL, stdout=output, stderr=output) as process:
            _, status, usage = os.wait4(process.pid, 0)
            wall_seconds = time.perf_counter() - start
        output.seek(0)
        printed = output.read()
    if status != 0:
        sys.exit(f"{printed[-4000:]}\nfailed: {shlex.join(map(str, command))}")
    return Usage(printed, wall_seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


class Toolchain:
    """AdaRare's build tree, and the AFL++ in AFL_PATH or else on PATH."""

    def __init__(self, build: Path) -> None:
        afl = (shutil.which("afl-clang-lto", path=os.environ.get("AFL_PATH"))
               or shutil.which("afl-clang-lto"))
        if afl is None:
            sys.exit("afl-clang-lto is neither in AFL_PATH nor on PATH")
        self.build = build
        self.afl = Path(afl).absolute()
        self.wrapper = build / "bin/adarare-clang-lto"
        if not self.wrapper.exists():
            sys.exit(f"there is no {self.wrapper}: run make, or name the build tree with --build")
        self.llvm = run([self.afl, "-dumpversion"]).printed.split(".")[0]
        usage = subprocess.run([self.afl, "-h"], capture_output=True, text=True).stdout
        self.afl_version = re.findall(r"afl-cc\+\+(\d+\.\d+[a-z]?)", usage)[0]

    def planner(self) -> Command:
        """Builds planning.cpp, and returns the command that takes a bitcode file."""
        target = f"planning_benchmark_llvm{self.llvm}"
        run(["cmake", "--build", self.build, "--target", target])
        return [self.build / "benchmarks" / target, re.sub(r"\D", "", self.afl_version)]
