"""A program to fuzz, with its seeds and dictionary."""

import glob
import gzip
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from cache import SOURCE, Cache, digest, digest_files, files_below
from descriptions import NAME, read_description
from toolchain import progress, run

TARGETS = SOURCE / "benchmarks/targets"
SHELL = ("bash", "-euo", "pipefail", "-c")


@dataclass(frozen=True)
class Description:
    """The keys of a target's file, which docs/benchmarking.md explains."""

    file: Path
    prepare: str
    sources: tuple[str, ...]
    build: str
    objects: tuple[str, ...]
    depends: tuple[str, ...]
    flags: tuple[str, ...]
    libraries: tuple[str, ...]
    harness: bool
    seeds: tuple[str, ...]
    dictionaries: tuple[str, ...]
    arguments: tuple[str, ...]
    timeout_ms: int
    set_aside: bool

    @property
    def name(self) -> str:
        return self.file.stem


def own_targets() -> list[str]:
    return sorted(file.stem for file in TARGETS.glob("*.toml"))


def usual_targets(set_aside: bool) -> list[str]:
    return [name for name in own_targets() if describe_target(name).set_aside == set_aside]


def describe_target(name_or_file: str) -> Description:
    if name_or_file in own_targets():
        file = TARGETS / f"{name_or_file}.toml"
    elif name_or_file.endswith(".toml"):
        file = Path(name_or_file).absolute()
    else:
        sys.exit(f"there is no target {name_or_file}: give a .toml file, or one of "
                 f"{', '.join(own_targets())}")
    table = read_description(file)
    described = Description(
        file, table.text("prepare"), table.words("sources"), table.text("build"),
        table.words("objects"), table.words("depends"), table.words("flags"),
        table.words("libraries"), table.switch("harness", True), table.words("seeds"),
        table.words("dictionaries"), table.words("arguments"), table.count("timeout_ms", 200),
        table.switch("set_aside", False))
    table.refuse_unread_keys()
    if not re.fullmatch(NAME, described.name):
        table.refuse("name the file with letters, digits and _ . + - only")
    if not described.sources and not described.build:
        table.refuse("give sources, or a build command")
    if bool(described.build) != bool(described.objects):
        table.refuse("build and objects go together: objects lists what build leaves to be linked")
    if not described.seeds:
        table.refuse("give seeds")
    if described.harness and described.arguments:
        table.refuse("a harness takes no arguments. For a program with a main, set harness = false")
    return described


class Target:
    """A description whose preparation has run, and whose files have been found."""

    def __init__(self, described: Description, cache: Cache, jobs: int) -> None:
        self.described = described
        self.name = described.name
        self.variables = {"HERE": str(described.file.parent), "JOBS": str(jobs)}
        depends = digest_files(self.find("depends", described.depends, described.file.parent))
        prepared = cache.entry(f"{self.name}/prepared-{digest(described.prepare, depends)}",
                               self._prepare)
        self.variables["PREPARED"] = str(prepared)

        def expand(words: Sequence[str]) -> list[str]:
            return [word.replace("{prepared}", str(prepared))
                    .replace("{here}", str(described.file.parent)) for word in words]

        def files(key: str, patterns: Sequence[str]) -> list[Path]:
            return self.find(key, expand(patterns), described.file.parent)

        self.flags = expand(described.flags)
        self.libraries = expand(described.libraries)
        self.arguments = expand(described.arguments)
        self.sources = files("sources", described.sources)
        self.code_digest = digest(described.prepare, described.build, described.objects,
                                  described.flags, depends, digest_files(self.sources))

        seeds = files("seeds", described.seeds)
        dictionaries = files("dictionaries", described.dictionaries)
        inputs_digest = digest(digest_files(seeds), digest_files(dictionaries))
        inputs = cache.entry(f"{self.name}/inputs-{inputs_digest}",
                             lambda folder: copy_inputs(seeds, dictionaries, folder))
        self.seeds = inputs / "seeds"
        self.dictionary = inputs / "dictionary" if dictionaries else None
        self.digest = digest(self.code_digest, inputs_digest, described.libraries,
                             described.harness, described.arguments, described.timeout_ms)

    def _prepare(self, folder: Path) -> None:
        if self.described.prepare:
            progress(f"preparing {self.name}")
            run([*SHELL, self.described.prepare], folder, self.variables)

    def find(self, key: str, patterns: Sequence[str], start: Path) -> list[Path]:
        """A folder stands for all the files below it."""
        found: list[Path] = []
        for pattern in patterns:
            matches = [start / name for name in sorted(glob.glob(pattern, root_dir=start))]
            files = [file for match in matches
                     for file in (files_below(match) if match.is_dir() else [match])]
            if not files:
                cure = ("run scripts/install-packages benchmark" if pattern.startswith("/usr/")
                        else f"relative paths start at {start}")
                sys.exit(f"{self.described.file}: no file matches {pattern} in {key}: {cure}")
            found += files
        return found


def copy_inputs(seeds: Sequence[Path], dictionaries: Sequence[Path], folder: Path) -> None:
    (folder / "seeds").mkdir()
    for index, seed in enumerate(seeds):
        (folder / f"seeds/{index:04}").write_bytes(seed.read_bytes())
    # libFuzzer takes only one dictionary. Debian compresses the larger ones.
    (folder / "dictionary").write_bytes(b"\n".join(
        gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        for file in dictionaries))
