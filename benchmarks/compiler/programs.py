"""The programs that are measured. Each is compiled once, by the wrapper, into a cache folder."""

import os
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from generator import write_program
from toolchain import Command, Toolchain, progress, run

TARGETS = Path(__file__).resolve().parents[1] / "targets"
FLAGS = ("-O2", "-g")

# The other processors bring objdump near 100,000 edges.
OTHER_PROCESSORS = "--enable-targets=aarch64-linux,arm-linux,riscv64-linux"


@dataclass(frozen=True)
class Program:
    """The commands are arguments for either compiler, to be run in `folder`."""

    name: str
    folder: Path
    compile_step: Command
    link: Command
    trial: Command  # arguments for a run, whose output must not depend on the compiler
    is_cxx: bool = False

    def compiler(self, for_c: Path) -> str:
        return f"{for_c}++" if self.is_cxx else str(for_c)


def installed(pattern: str, package: str) -> Path:
    for path in Path("/usr").glob(pattern):
        return path
    sys.exit(f"there is no /usr/{pattern}: run scripts/install-packages benchmark, for {package}")


class Cache:
    def __init__(self, tools: Toolchain, folder: Path, jobs: int) -> None:
        self.tools = tools
        self.root = folder / f"afl{tools.afl_version}"
        self.jobs = jobs

    def folder(self, name: str) -> Path:
        (self.root / name).mkdir(parents=True, exist_ok=True)
        return self.root / name

    def compile(self, source: Path, output: Path, *flags: str) -> Path:
        if not output.exists() or output.stat().st_mtime < source.stat().st_mtime:
            progress(f"compiling {source}")
            compiler = f"{self.tools.wrapper}{'++' if source.suffix == '.cpp' else ''}"
            run([compiler, *FLAGS, *flags, "-c", source, "-o", output])
        return output

    def duktape(self) -> Program:
        source = installed("share/duktape/duktape.c", "duktape-dev")
        folder = self.folder("duktape")
        objects = [self.compile(source, folder / "duktape.o"),
                   self.compile(TARGETS / "duktape.c", folder / "harness.o", f"-I{source.parent}")]
        return Program("duktape", folder, [*FLAGS, "-c", source],
                       [*FLAGS, "-fsanitize=fuzzer", *objects, "-lm"], [TARGETS / "duktape.c"])

    def tomlplusplus(self) -> Program:
        installed("include/toml++/toml.h", "libtomlplusplus-dev")
        source, flags = TARGETS / "tomlplusplus.cpp", ("-std=c++17", "-DNDEBUG")
        folder = self.folder("tomlplusplus")
        harness = self.compile(source, folder / "tomlplusplus.o", *flags)
        return Program("toml++", folder, [*FLAGS, *flags, "-c", source],
                       [*FLAGS, "-fsanitize=fuzzer", harness], [source], is_cxx=True)

    def generated(self, files: int) -> Program:
        folder = self.folder("generated")
        sources = write_program(folder, files)
        objects = [self.compile(source, source.with_suffix(".o"), "-O1") for source in sources]
        return Program(f"generated-{files}", folder, [*FLAGS, "-c", sources[0]], ["-O1", *objects],
                       ["2the quick brown fox jumps over the lazy dog"])

    def binutils(self, name: str, trial: Command, *libraries: str) -> Program:
        """Autoconf and libtool do all but the last link, which is only printed."""
        root = self.folder("binutils")
        build = self.folder("binutils/build")
        path = {"PATH": f"{self.tools.wrapper.parent}:{os.environ['PATH']}"}
        make = ["make", f"-j{self.jobs}", "MAKEINFO=true"]
        if not (build / "Makefile").exists():
            progress("configuring binutils")
            run([TARGETS / "configure-binutils", "CC=adarare-clang-lto", "CXX=adarare-clang-lto++",
                 f"CFLAGS={shlex.join(FLAGS)}", OTHER_PROCESSORS], root, path)

        target = name.replace("++", "xx")
        record = build / f"{target}.log"
        if not record.exists():
            progress(f"compiling {name}")
            needed = ("libiberty", "libsframe", "bfd", *libraries)
            run([*make, *(f"all-{each}" for each in needed), "configure-binutils"], build, path)
            for stale in (target, f"{target}.o"):
                (build / "binutils" / stale).unlink(missing_ok=True)
            record.write_text(
                run([*make, "V=1", "CCLD=true", target], build / "binutils", path).printed)

        def arguments(start: str, mark: str) -> list[str]:
            line = next(line for line in record.read_text().splitlines()
                        if line.startswith(start) and mark in line)
            return shlex.split(line.removeprefix(start).replace(f" -o {target} ", " "))

        return Program(name, build / "binutils", arguments("adarare-clang-lto", f"/{target}.c"),
                       arguments("libtool: link: true", f" -o {target} "), trial)


PROGRAMS: dict[str, Callable[[Cache], Program]] = {
    "toml++": Cache.tomlplusplus,
    "duktape": Cache.duktape,
    "readelf": lambda cache: cache.binutils("readelf", ["--all", "--debug-dump", "/bin/true"]),
    "c++filt": lambda cache: cache.binutils("c++filt", ["_ZNSt6vectorIiSaIiEE9push_backERKi"]),
    "objdump": lambda cache: cache.binutils("objdump", ["-dx", "/bin/true"], "opcodes"),
    "generated-10": lambda cache: cache.generated(10),
    "generated-100": lambda cache: cache.generated(100),
}
