"""How each kind of fuzzer is started, and where it leaves its finds."""

import csv
import json
import math
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence

from binaries import Binary
from cache import Cache
from processes import Launch
from sides import Side
from stages import stage_seconds
from target import Target
from toolchain import Afl, Command

# These stand in for the system settings that afl-fuzz asks for. taskset does the pinning.
AFL_VARIABLES = {"AFL_NO_UI": "1", "AFL_NO_AFFINITY": "1", "AFL_SKIP_CPUFREQ": "1",
                 "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": "1"}


@dataclass(frozen=True)
class Find:
    seconds: float
    path: Path


@dataclass(frozen=True)
class Harvest:
    finds: list[Find]  # without the seeds
    crashes: list[Find]
    executions: int
    stage_seconds: Optional[dict[str, float]] = None  # if it keeps an audit log


def executions_of(instance: Path) -> int:
    """Those that afl-fuzz counted, and those in AdaRare's batches that it did not."""
    stats, tally = instance / "fuzzer_stats", instance / ".adarare_batches.json"
    counted = re.findall(r"execs_done *: (\d+)", stats.read_text()) if stats.exists() else []
    uncounted: int = json.loads(tally.read_text())["unknown_to_afl"] if tally.exists() else 0
    return sum(map(int, counted)) + uncounted


class Fuzzer(ABC):
    """One side on one target. A trial runs in a folder of its own, and writes below out/."""

    def __init__(self, side: Side, target: Target, afl: Afl, adarare: Path, linker: Path,
                 cache: Cache) -> None:
        self.side, self.target, self.afl, self.adarare = side, target, afl, adarare
        self.binary = Binary(target, side.family, afl, linker, cache)
        self.others = {family.name: Binary(target, family, afl, linker, cache)
                       for family in side.other_families
                       if target.described.harness or not family.is_libfuzzer}
        self.binaries = [self.binary, *self.others.values()]

    @abstractmethod
    def launches(self, folder: Path, cores: Sequence[int]) -> list[Launch]: ...

    @abstractmethod
    def harvest(self, folder: Path) -> Harvest: ...

    def _options(self) -> list[str]:
        options = list(self.side.options)
        for family, binary in self.others.items():
            options = [word.replace(f"{{{family}}}", str(binary.path)) for word in options]
        return options

    def _afl_arguments(self, seconds: int, binary: Path) -> Command:
        dictionary: Command = ["-x", self.target.dictionary] if self.target.dictionary else []
        return ["-i", self.target.seeds, "-o", "out", "-V", str(seconds),
                "-t", str(self.target.described.timeout_ms), *dictionary, *self._options(),
                "--", binary, *self.target.arguments]

    def _afl_variables(self) -> dict[str, str]:
        return {**AFL_VARIABLES, **self.afl.variables, **self.side.run}


class AflFuzz(Fuzzer):
    """afl-fuzz or `adarare fuzz`. On several cores, one instance has -M and the others -S."""

    def launches(self, folder: Path, cores: Sequence[int]) -> list[Launch]:
        program: Command = ([self.adarare / "bin/adarare", "fuzz"] if self.side.kind == "adarare"
                            else [self.afl.folder / "afl-fuzz"])

        def instance(index: int) -> Launch:
            role = ["-S" if index else "-M", f"instance{index}"] if len(cores) > 1 else []
            return Launch(
                lambda seconds: [*program, *role, *self._afl_arguments(seconds, self.binary.path)],
                self._afl_variables(), [cores[index]], folder / f"log{index or ''}")

        return [instance(index) for index in range(len(cores))]

    def harvest(self, folder: Path) -> Harvest:
        # Trimming rewrites files, so only their names tell when they were found.
        def dated(path: Path) -> Find:
            time = re.search(r",time:(\d+)", path.name)
            return Find(int(time[1]) / 1000 if time else 0, path)

        finds = [dated(path) for path in folder.glob("out/*/queue/id:*")
                 if not re.search(",(orig|sync):", path.name)]
        executions = sum(map(executions_of, folder.glob("out/*/")))
        return Harvest(finds, list(map(dated, folder.glob("out/*/crashes/id:*"))), executions,
                       stage_seconds(folder.glob("out/*/.adarare_bandit.csv")) or None)


class Ensemble(Fuzzer):
    def launches(self, folder: Path, cores: Sequence[int]) -> list[Launch]:
        # The layout that `adarare build` makes.
        others = {binary.family.in_ensemble: binary for binary in self.others.values()}
        for family, binary in {".": self.binary, **others}.items():
            (folder / "bin" / family).mkdir(parents=True, exist_ok=True)
            (folder / "bin" / family / self.target.name).symlink_to(binary.path)
        return [Launch(lambda seconds: [
            self.adarare / "bin/adarare", "ensemble", "-j", str(len(cores)),
            *self._afl_arguments(seconds, folder / "bin" / self.target.name)],
            self._afl_variables(), cores, folder / "log")]

    def harvest(self, folder: Path) -> Harvest:
        def rows(name: str) -> list[dict[str, str]]:
            return list(csv.DictReader((folder / "out" / name).read_text().splitlines()))

        finds = [Find(int(row["time_ms"]) / 1000, folder / "out/corpus" / row["name"])
                 for row in rows(".carol_inputs.csv")
                 if row["folder"] == "corpus" and row["engine"]]
        executions = sum(int(row["executions"]) for row in rows(".carol_decisions.csv"))
        crashes = [Find(int(row["time_ms"]) / 1000, folder / "out/crashes" / row["name"])
                   for row in rows(".carol_inputs.csv") if row["folder"] == "crashes"]
        return Harvest(finds, crashes, executions)


class LibFuzzer(Fuzzer):
    """Started again after each crash, as the ensemble does. -fork would lose its last job."""

    def launches(self, folder: Path, cores: Sequence[int]) -> list[Launch]:
        (folder / "out/corpus").mkdir(parents=True)
        (folder / "started").touch()
        dictionary = [f"-dict={self.target.dictionary}"] if self.target.dictionary else []
        return [Launch(lambda seconds: [
            self.binary.path, "out/corpus", self.target.seeds, "-artifact_prefix=out/",
            f"-max_total_time={seconds}", *dictionary,
            f"-timeout={math.ceil(self.target.described.timeout_ms / 1000)}",
            "-verbosity=0", "-print_funcs=0", "-print_final_stats=1", *self._options()],
            {"UBSAN_OPTIONS": "symbolize=0", **self.side.run}, cores, folder / "log",
            # A stack overflow leaves it no room to save the input or to report.
            restarts_after=lambda printed: "INFO: seed corpus" in printed)]

    def harvest(self, folder: Path) -> Harvest:
        start = (folder / "started").stat().st_mtime
        finds, crashes = ([Find(path.stat().st_mtime - start, path) for path in folder.glob(names)]
                          for names in ("out/corpus/*", "out/crash-*"))
        counts = re.findall(rb"stat::number_of_executed_units: (\d+)",
                            (folder / "log").read_bytes())
        return Harvest(finds, crashes, sum(map(int, counts)))


FUZZERS: dict[str, type[Fuzzer]] = {
    "afl": AflFuzz, "adarare": AflFuzz, "ensemble": Ensemble, "libfuzzer": LibFuzzer}
