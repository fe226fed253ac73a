"""A target of the fuzzing benchmark, with a corpus and planted bugs, and how it is fuzzed."""

import contextlib
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping, Optional, Sequence

from binaries import FLAGS, MAIN
from cache import Cache, digest, digest_files
from planting import Bug, choose_bugs, find_sites, patch_for, with_insertions, with_survey
from processes import descendants, stop
from target import Target, describe_target
from toolchain import Command, built, environment, progress, run

HERE = Path(__file__).resolve().parent

# The file that is patched, and where the harness looks for it.
LIBRARIES = {
    "stb_image": (Path("/usr/include/stb/stb_image.h"), "stb/stb_image.h"),
    "stb_truetype": (Path("/usr/include/stb/stb_truetype.h"), "stb/stb_truetype.h"),
    "stb_vorbis": (Path("/usr/include/stb/stb_vorbis.h"), "stb/stb_vorbis.h"),
    "duktape": (Path("/usr/share/duktape/duktape.c"), "duktape.c"),
}
# CPU seconds of fuzzing: for the starting corpus, and then for what the bugs need.
CORPUS_SECONDS = (20, 30)


@dataclass(frozen=True)
class Timing:
    """CPU seconds of all processes."""

    start: float  # until the dry run ended
    fuzzing: float  # from then on
    found: bool


def cpu_seconds(pid: int) -> float:
    ticks = 0
    for each in (pid, *descendants(pid)):
        with contextlib.suppress(OSError, IndexError):
            fields = Path(f"/proc/{each}/stat").read_text().rpartition(")")[2].split()
            ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


class PlantedTarget:
    def __init__(self, name: str, cache: Cache, build: Path) -> None:
        self.target = Target(describe_target(name), cache, 1)
        self.cache, self.build = cache, build
        self.original, self.file = LIBRARIES[name]
        self.lines = self.original.read_text("latin-1").splitlines()
        self.key = digest(self.target.digest, digest_files([self.original]), CORPUS_SECONDS)
        self.corpora = cache.entry(f"{name}/corpora-{self.key}", self._grow_corpora)
        self.corpus = self.corpora / "start"
        self.inputs = [*sorted(self.corpus.iterdir()), *sorted((self.corpora / "later").iterdir())]

    def _compile(self, folder: Path, lines: Sequence[str], command: Command) -> Path:
        copy = folder / self.file
        copy.parent.mkdir(exist_ok=True)
        copy.write_text("\n".join(lines) + "\n", "latin-1")
        sources = [copy if each == self.original else each for each in self.target.sources]
        run([*command, "-w", "-I", folder, "-include", HERE / "planted.h", *self.target.flags,
             *sources, *self.target.libraries, "-o", "target"], folder, {"ADARARE_SANITIZE": "0"})
        return folder / "target"

    def _compile_to_fuzz(self, folder: Path, lines: Sequence[str]) -> Path:
        progress(f"building {self.target.name}")
        run(["cc", "-O1", "-c", HERE / "planted.c"], folder)
        wrapper = built(self.build, "bin/adarare-clang-lto")
        return self._compile(folder, lines, [wrapper, *FLAGS, MAIN, "planted.o"])

    def _grow_corpora(self, folder: Path) -> None:
        program = self._compile_to_fuzz(folder, self.lines)
        seeds = self.target.seeds
        for name, seconds in zip(("start", "later"), CORPUS_SECONDS):
            progress(f"fuzzing {self.target.name} for its {name} corpus")
            self.fuzz(program, seeds, folder / "work", seconds, ["-s", "0"], {})
            seeds = (folder / "work/out/default/queue").rename(folder / name)
            shutil.rmtree(seeds / ".state", ignore_errors=True)

    def plant(self, seed: int, rounds: int) -> tuple[Path, list[Bug]]:
        """The program, beside its source and a patch for each bug."""
        sites = find_sites(self.lines)
        key = digest(self.key, digest_files([HERE / "survey.c", HERE / "planted.h"]), sites)

        def survey(folder: Path) -> None:
            program = self._compile(folder, with_survey(self.lines, sites),
                                    ["cc", HERE / "survey.c"])
            with open(folder / "values", "w") as values:
                subprocess.run([program, *self.inputs], stdout=values, check=True)

        values = self.cache.entry(f"{self.target.name}/survey-{key}", survey) / "values"
        bugs = choose_bugs(sites, values.read_text(), len(list(self.corpus.iterdir())),
                           f"{self.target.name} {seed}", rounds)

        def build(folder: Path) -> None:
            statements = {bug.line: bug.statement() for bug in bugs}
            self._compile_to_fuzz(folder, with_insertions(self.lines, statements))
            for bug in bugs:
                (folder / f"{bug.number}.patch").write_text(patch_for(bug, bugs, self.file))

        key = digest(self.key, bugs, digest_files(sorted(self.build.glob("lib/adarare/passes-*"))))
        return self.cache.entry(f"{self.target.name}/planted-{key}", build) / "target", bugs

    def is_hit_by_witness(self, program: Path, bug: Bug, mark: Path) -> bool:
        """The survey's build may differ from this one, where the code reads what it never wrote."""
        mark.unlink(missing_ok=True)
        with open(self.inputs[bug.witness], "rb") as witness:
            subprocess.run([program], stdin=witness, stderr=subprocess.DEVNULL, timeout=60,
                           env=environment({"PLANTED": str(bug.number), "PLANTED_MARK": str(mark)}))
        return mark.exists()

    def fuzz(self, program: Path, seeds: Path, folder: Path, seconds: float, options: Command,
             variables: Mapping[str, str]) -> Timing:
        """Until a planted bug is hit, or for so many CPU seconds after the dry run."""
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        mark, stats = folder / "mark", folder / "out/default/fuzzer_stats"
        dictionary: Command = ["-x", self.target.dictionary] if self.target.dictionary else []
        command: Command = [
            built(self.build, "bin/adarare"), "fuzz", "-i", seeds, "-o", folder / "out", *options,
            "-t", str(self.target.described.timeout_ms), *dictionary, "--", program]
        start: Optional[float] = None
        with open(folder / "log", "w") as log, subprocess.Popen(
                command, cwd=program.parent, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                env=environment({"AFL_NO_UI": "1", "AFL_NO_AFFINITY": "1",
                                 "PLANTED_MARK": str(mark), **variables})) as process:
            try:
                while True:
                    for _ in range(25):
                        time.sleep(0.01)
                        if mark.exists() or (start is None and stats.exists()):
                            break
                    found, now = mark.exists(), cpu_seconds(process.pid)
                    if process.poll() is not None:
                        sys.exit(f"the fuzzer stopped by itself: see {folder / 'log'}")
                    if start is None and (found or stats.exists()):
                        start = now
                    if start is not None and (found or now - start >= seconds):
                        return Timing(start, min(now - start, seconds), found)
            finally:
                stop(process)
