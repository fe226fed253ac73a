"""Builds what the sides need, and then runs the trials that the result folder lacks."""

import contextlib
import functools
import os
import platform
import re
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any, Callable, Iterator, Mapping, Optional, Sequence

from binaries import Binary, build_all
from cache import Cache, digest, digest_files, files_below
from counting import count_edges, distinct, distinct_bugs, map_size
from fuzzers import FUZZERS, Fuzzer
from plateau import Plateau
from processes import run_together
from results import KEPT, Results, Trial
from schedule import Round, Run, plan_rounds
from sides import Catalogue, Side
from target import Description, Target
from toolchain import Afl, progress


@dataclass(frozen=True)
class Settings:
    seconds: int
    trials: int
    cores: Sequence[int]
    jobs: int
    build: Path
    link_with: Optional[Path]
    scratch: Optional[Path]
    asan: bool
    keep: bool
    plateau: Optional[Path]


def default_scratch() -> Path:
    """Memory, unless it is as small as a container's default."""
    memory = Path("/dev/shm")
    roomy = os.access(memory, os.W_OK) and shutil.disk_usage(memory).free >= 1 << 30
    return memory if roomy else Path(tempfile.gettempdir())


def processor() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return model[1] if model else platform.machine()


class Experiment:
    def __init__(self, described: Sequence[Description], sides: Sequence[Side],
                 catalogue: Catalogue, cache: Cache, settings: Settings) -> None:
        self.sides, self.cache, self.settings = sides, cache, settings
        snapshot = functools.cache(cache.snapshot)
        find_afl = functools.cache(lambda folder: Afl(Path(folder) if folder else None))
        self.afl = find_afl("")
        self.afls = {side.name: find_afl(side.afl) for side in sides}
        self.adarares = {side.name: snapshot(Path(side.adarare or settings.build))
                         for side in sides}
        self.linkers = {name: snapshot(settings.link_with) if settings.link_with else adarare
                        for name, adarare in self.adarares.items()}
        self.targets = {each.name: Target(each, cache, settings.jobs) for each in described}
        self.fuzzers: dict[tuple[str, str], Fuzzer] = {}
        for name, target in self.targets.items():
            for side in sides:
                if side.family.is_libfuzzer and not target.described.harness:
                    progress(f"{side.name} is left out of {name}, which has no harness")
                    continue
                self.fuzzers[name, side.name] = FUZZERS[side.kind](
                    side, target, self.afls[side.name], self.adarares[side.name],
                    self.linkers[side.name], cache)

        def builds_in(family: str) -> dict[str, Binary]:
            return {name: Binary(target, catalogue.families[family], self.afl,
                                 snapshot(settings.build), cache)
                    for name, target in self.targets.items()}

        self.plain = builds_in("plain")
        self.judges = builds_in("asan") if settings.asan else self.plain
        self.plateaus = {name: Plateau(settings.plateau, name, target.digest)
                         for name, target in self.targets.items() if settings.plateau}
        for name, plateau in self.plateaus.items():
            if plateau.history.gains:
                self.targets[name].seeds = plateau.corpus

    def _sides_of(self, target: str) -> list[str]:
        return [side.name for side in self.sides if (target, side.name) in self.fuzzers]

    def identity(self) -> dict[str, Any]:
        """All that must stay the same for trials to be compared."""
        def of_side(side: Side) -> dict[str, Any]:
            afl = self.afls[side.name]
            if not (afl.folder / "afl-fuzz").is_file():
                sys.exit(f"there is no afl-fuzz in {afl.folder}: name a built AFL++ folder")
            return {**asdict(side), "afl": afl.version,
                    "afl_fuzz_hash": digest_files([afl.folder / "afl-fuzz"]),
                    "adarare": side.uses_adarare,
                    "adarare_hash": self.adarares[side.name].name if side.uses_adarare else "",
                    "linker_hash": self.linkers[side.name].name if side.family.wrapper else ""}

        plateaus = {name: digest_files(files_below(plateau.corpus))
                    for name, plateau in self.plateaus.items()}
        return {**({"plateaus": plateaus} if plateaus else {}),
                "seconds": self.settings.seconds, "processor": processor(),
                "counted_with": self.afl.version, "asan": self.settings.asan,
                "sides": {side.name: of_side(side) for side in self.sides},
                "targets": {name: target.digest for name, target in self.targets.items()}}

    def build(self) -> None:
        fuzzed = [binary for fuzzer in self.fuzzers.values() for binary in fuzzer.binaries]
        build_all([*self.plain.values(), *self.judges.values(), *fuzzed], self.settings.jobs)

    def _plan(self, trials: int, is_wanted: Callable[[Run], bool]) -> list[Round]:
        return plan_rounds(
            list(self.targets), {side.name: side.cores for side in self.sides}, trials,
            self.settings.cores,
            lambda run: (run.target, run.side) in self.fuzzers and is_wanted(run))

    @contextlib.contextmanager
    def _scratch(self, owner: Path) -> Iterator[Path]:
        """The same name each time, so that a resume clears what a killed benchmark left."""
        scratch = ((self.settings.scratch or default_scratch()).absolute()
                   / f"adarare-bench-{digest(owner.resolve(), os.getuid())}")
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(mode=0o700, parents=True)
        try:
            yield scratch
        finally:
            if self.settings.keep:
                keep_folders(scratch, owner / KEPT)
            shutil.rmtree(scratch, ignore_errors=True)

    def stall(self, earlier: Optional[Results]) -> None:
        """Pools what all sides find in a trial, until none finds more or the trials are used up.

        The kept trials of `earlier` stand in for the first round of a plateau that has none.
        """
        kept = {name: self._kept_trials(name, earlier) for name, plateau in self.plateaus.items()
                if earlier and not plateau.history.gains}
        self.build()
        for name, plateau in self.plateaus.items():
            history = plateau.history
            if earlier and name in kept:
                with self._scratch(plateau.folder) as scratch:
                    self._pool_finds(name, kept[name], earlier.kept, scratch / "pool")
            for _ in range(self.settings.trials):
                if history.has_stalled(self._sides_of(name), self.settings.seconds):
                    break
                with self._scratch(plateau.folder) as scratch:
                    trials = [trial for runs in self._plan(1, lambda run: run.target == name)
                              for trial in self._run_round(runs, scratch)]
                    self._pool_finds(name, trials, scratch, scratch / "pool")
                progress(f"{name}: {history.edges:,} edges, and new ones: {history.gains[-1]}")
            if not history.has_stalled(self._sides_of(name), self.settings.seconds):
                progress(f"{name} has not stalled yet: the same command goes on")

    def _kept_trials(self, name: str, earlier: Results) -> list[Trial]:
        trials = [trial for side in self._sides_of(name) for trial in earlier.of(name, side)
                  if folder_of(Run(name, side, trial.trial), earlier.kept).is_dir()]
        if not trials:
            sys.exit(f"{earlier.folder} has kept no trial of these sides on {name}: run its "
                     "trials with --keep, or leave out --pool")
        if earlier.experiment["asan"] != self.settings.asan:
            sys.exit(f"{earlier.folder} names its bugs in another way: give both the same --asan")
        if earlier.experiment["targets"][name] != self.targets[name].digest:
            sys.exit(f"{earlier.folder} is of another version of {name}: run its trials again, "
                     "or leave out --pool")
        return trials

    def _pool_finds(self, name: str, trials: Sequence[Trial], folders: Path, pool: Path) -> None:
        pool.mkdir()
        for trial in trials:
            folder = folder_of(Run(name, trial.side, trial.trial), folders)
            for index, find in enumerate(self.fuzzers[name, trial.side].harvest(folder).finds):
                shutil.copyfile(find.path, pool / f"{folder.name}-{index}")
        target, plateau = self.targets[name], self.plateaus[name]
        plateau.grow(trials, [target.seeds, pool], self.plain[name])
        target.seeds = plateau.corpus

    def run(self, results: Results, design: Mapping[str, object]) -> None:
        """`design` is recorded with the experiment."""
        for name, plateau in self.plateaus.items():
            if not plateau.history.gains:
                sys.exit(f"there is no {plateau.file}: run `bench stall` with these options first")
            if not plateau.history.has_stalled(self._sides_of(name), self.settings.seconds):
                progress(f"note: not every side has stalled on {name} for a whole trial")
        results.begin({**self.identity(), **design}, self.cache.root / "adarare")
        done = {Run(trial.target, trial.side, trial.trial) for trial in results.trials}
        rounds = self._plan(self.settings.trials, lambda run: run not in done)
        if done:
            progress(f"resuming {results.folder}: {len(done)} runs are done, and "
                     f"{sum(map(len, rounds))} are left")
        if rounds:
            self.build()
        start = time.monotonic()
        for index, runs in enumerate(rounds):
            each = (time.monotonic() - start) / index if index else self.settings.seconds
            progress(f"round {index + 1} of {len(rounds)}, "
                     f"{timedelta(seconds=int(each * (len(rounds) - index)))} left")
            with self._scratch(results.folder) as scratch:
                trials = self._run_round(runs, scratch)
                results.add(trials)
            for trial in trials:
                progress(f"  {trial.target}, trial {trial.trial}, {trial.side}: {trial.edges:,} "
                         f"edges, {trial.executions // trial.seconds:,} executions/s, "
                         f"queue {trial.queue:,}, {trial.crashes:,} crashes")

    def _run_round(self, runs: Round, scratch: Path) -> list[Trial]:
        folders = {run: folder_of(run, scratch) for run in runs}
        launches = []
        for run, cores in runs.items():
            folders[run].mkdir()
            launches += self.fuzzers[run.target, run.side].launches(folders[run], cores)
        started, start = datetime.now(timezone.utc), time.monotonic()
        seeds = max(len(os.listdir(self.targets[run.target].seeds)) for run in runs)
        run_together(launches, self.settings.seconds, seeds)
        wall_seconds = round(time.monotonic() - start, 1)

        def judge(run: Run) -> Trial:
            fuzzer, plain = self.fuzzers[run.target, run.side], self.plain[run.target]
            harvest = fuzzer.harvest(folders[run])
            finds = distinct(harvest.finds)
            with tempfile.TemporaryDirectory(dir=scratch) as name:
                curve, by_method = count_edges(finds, self.settings.seconds, plain, Path(name))
                bugs = distinct_bugs(harvest.crashes, self.judges[run.target], Path(name, "triage"))
            known = []
            if bugs and (plateau := self.plateaus.get(run.target)):
                known = [bug for bug in bugs if bug in plateau.history.bugs]
                bugs = {bug: bugs[bug] for bug in bugs if bug not in known}
            ours = fuzzer.side.uses_adarare
            return Trial(
                **asdict(run), seconds=self.settings.seconds, edges=curve[-1], curve=curve,
                executions=harvest.executions,
                queue=len(finds) + len(os.listdir(fuzzer.target.seeds)),
                crashes=len(harvest.crashes), bugs=None if bugs is None else list(bugs),
                bug_seconds=bugs, from_plateau=bool(self.plateaus), known_bugs=len(known),
                stage_seconds=harvest.stage_seconds,
                edges_by_method=by_method if harvest.stage_seconds else None,
                map_size=map_size(fuzzer.binary), cores=list(runs[run]),
                beside=[f"{other.target}/{other.side}" for other in runs if other != run],
                started=started.isoformat(timespec="seconds"), wall_seconds=wall_seconds,
                binary=digest_files(binary.path for binary in fuzzer.binaries),
                adarare=fuzzer.adarare.name if ours else "",
                commit=(fuzzer.adarare / "commit").read_text() if ours else "")

        with ThreadPoolExecutor(len(runs)) as pool:
            return list(pool.map(judge, runs))


def folder_of(run: Run, scratch: Path) -> Path:
    return scratch / f"{run.target}-{run.side}-{run.trial}"


def keep_folders(scratch: Path, kept: Path) -> None:
    kept.mkdir(parents=True, exist_ok=True)
    for folder in scratch.iterdir():
        shutil.rmtree(kept / folder.name, ignore_errors=True)
        shutil.move(folder, kept)
