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


def environment(extra: Optional[Mapping[str, str]] = None) -> dict[str, str]:
    """The caller's environment without its fuzzing settings, plus `extra`."""
    kept = {name: value for name, value in os.environ.items()
            if name == "AFL_PATH" or not name.startswith(("AFL_", "ADARARE_"))}
    return {**kept, **(extra or {})}


def run(command: Command, folder: Optional[Path] = None,
        extra: Optional[Mapping[str, str]] = None) -> Usage:
    """Runs with default settings plus `extra`, and ends the benchmark if the command fails."""
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, env=environment(extra),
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


class Afl:
    """The AFL++ in `folder`, or else in AFL_PATH, or else on PATH."""

    def __init__(self, folder: Optional[Path] = None) -> None:
        if folder is not None:
            found = shutil.which("afl-clang-lto", path=folder)
            if found is None:
                sys.exit(f"there is no afl-clang-lto in {folder}: name a built AFL++ folder")
        else:
            found = (shutil.which("afl-clang-lto", path=os.environ.get("AFL_PATH"))
                     or shutil.which("afl-clang-lto"))
            if found is None:
                sys.exit("afl-clang-lto is neither in AFL_PATH nor on PATH")
        self.compiler = Path(found).absolute()
        self.folder = self.compiler.parent
        self.variables = {"AFL_PATH": str(self.folder)}
        self.llvm = run([self.compiler, "-dumpversion"], None, self.variables).printed.split(".")[0]
        usage = subprocess.run([self.compiler, "-h"], stdout=subprocess.PIPE,
                               stderr=subprocess.STDOUT, text=True).stdout
        self.version: str = re.findall(r"afl-cc\+\+(\d+\.\d+[a-z]?)", usage)[0]


def built(build: Path, name: str) -> Path:
    """A file of AdaRare's build tree."""
    if not (build / name).exists():
        sys.exit(f"there is no {build / name}: run make, or name the build tree with --build")
    return build / name


class Toolchain:
    """AdaRare's build tree, and the AFL++ in AFL_PATH or else on PATH."""

    def __init__(self, build: Path) -> None:
        afl = Afl()
        self.build = build
        self.afl, self.llvm, self.afl_version = afl.compiler, afl.llvm, afl.version
        self.wrapper = built(build, "bin/adarare-clang-lto")

    def planner(self) -> Command:
        """Builds planning.cpp, and returns the command that takes a bitcode file."""
        target = f"planning_benchmark_llvm{self.llvm}"
        run(["cmake", "--build", self.build, "--target", target])
        return [self.build / "benchmarks" / target, re.sub(r"\D", "", self.afl_version)]
