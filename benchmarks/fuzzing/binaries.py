"""Builds targets. Objects are compiled once for each AFL++ release and family, then only linked."""

import operator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Callable, Iterable, Sequence

from cache import Cache, digest, digest_files
from sides import Family
from target import SHELL, TARGETS, Target
from toolchain import Afl, built, progress, run

# AFL++ before 4.09c skips the functions that have __cxx in their names.
FLAGS = ("-O2", "-g", "-D_GLIBCXX_USE_CXX11_ABI=0", "-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION")
CXX_FLAGS = ("-std=c++17",)
# Not libAFLDriver, through which afl-showmap 4.35c sees almost nothing.
MAIN = TARGETS / "afl_main.c"


def is_cxx(source: Path) -> bool:
    return source.suffix in (".cpp", ".cc", ".cxx")


@dataclass(frozen=True)
class Binary:
    target: Target
    family: Family
    afl: Afl
    adarare: Path  # the build tree whose wrapper links it, if the family has one
    cache: Cache

    @property
    def path(self) -> Path:
        return self.cache.root / self.link_entry / self.target.name

    @cached_property
    def objects_entry(self) -> str:
        key = digest(self.target.code_digest, digest_files(self._sources), self.afl.llvm, FLAGS,
                     CXX_FLAGS, self.family.compiler, self.family.flags, self.family.compile)
        return f"{self.target.name}/objects-{self.afl.version}-{key}"

    @cached_property
    def link_entry(self) -> str:
        key = digest(self.objects_entry, self.target.described.libraries, self.family.link,
                     digest_files([self.afl.compiler, *self._wrapper_files()]))
        return f"{self.target.name}/{self.family.name}-{self.afl.version}-{key}"

    @property
    def _sources(self) -> list[Path]:
        needs_main = self.target.described.harness and not self.family.is_libfuzzer
        return self.target.sources + [MAIN] * needs_main

    def _wrapper_files(self) -> list[Path]:
        if not self.family.wrapper:
            return []
        linked_in = (file for file in (self.adarare / "lib/adarare").iterdir()
                     if file.suffix in (".o", ".a", ".bc"))
        return [built(self.adarare, "bin/adarare-clang-lto"),
                built(self.adarare, f"lib/adarare/passes-llvm{self.afl.llvm}.so"),
                *sorted(linked_in)]

    def _compiler(self, cxx: bool) -> str:
        if self.family.is_libfuzzer:
            return f"clang{'++' * cxx}-{self.afl.llvm}"
        return f"{self.afl.folder / self.family.compiler}{'++' * cxx}"

    def compile(self) -> Path:
        return self.cache.entry(self.objects_entry, self._compile)

    def link(self) -> Path:
        return self.cache.entry(self.link_entry, self._link)

    def _compile(self, folder: Path) -> None:
        progress(f"compiling {self.target.name} ({self.family.name}, AFL++ {self.afl.version})")
        variables = {**self.afl.variables, **self.family.compile}
        flags = [*FLAGS, *self.family.flags]
        if self.target.described.build:
            run([*SHELL, self.target.described.build], folder, {
                **variables, **self.target.variables,
                "CC": self._compiler(False), "CXX": self._compiler(True),
                "CFLAGS": " ".join(flags), "CXXFLAGS": " ".join(flags),
                "AR": f"llvm-ar-{self.afl.llvm}", "RANLIB": f"llvm-ranlib-{self.afl.llvm}"})
            self.target.find("objects", self.target.described.objects, folder)
        for index, source in enumerate(self._sources):
            own_flags = [] if source == MAIN else self.target.flags
            run([self._compiler(is_cxx(source)), *flags, *CXX_FLAGS * is_cxx(source), *own_flags,
                 "-c", source, "-o", f".source-{index}.o"], folder, variables)

    def _link(self, folder: Path) -> None:
        progress(f"linking {self.target.name} ({self.family.name}, AFL++ {self.afl.version})")
        objects = self.compile()
        cxx = any(map(is_cxx, self._sources))
        linker = (f"{self.adarare}/bin/adarare-clang-lto{'++' * cxx}" if self.family.wrapper
                  else self._compiler(cxx))
        run([linker, *FLAGS, *self.family.flags, *["-fsanitize=fuzzer"] * self.family.is_libfuzzer,
             *(f".source-{index}.o" for index in range(len(self._sources))),
             *self.target.find("objects", self.target.described.objects, objects),
             *self.target.libraries, "-o", folder / self.target.name],
            objects, {**self.afl.variables, **self.family.compile, **self.family.link})


def build_all(binaries: Sequence[Binary], jobs: int) -> None:
    def run_all(steps: Iterable[Callable[[], Path]]) -> None:
        with ThreadPoolExecutor(jobs) as pool:
            list(pool.map(operator.call, steps))

    # Sides share entries, and no two threads may make the same one.
    run_all({binary.objects_entry: binary.compile for binary in reversed(binaries)}.values())
    run_all({binary.link_entry: binary.link for binary in binaries}.values())
