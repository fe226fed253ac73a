"""What the speed benchmark compares, and how each side of a row is built."""

import functools
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Optional

from binaries import build_all
from cache import Cache
from counting import map_size
from fuzzers import FUZZERS, Fuzzer
from sides import Catalogue, Side
from target import Target, describe_target
from toolchain import Afl

OWN_TARGETS = Path(__file__).with_name("targets")
RELEASE, LIBFUZZER = "release", "libfuzzer"
# afl-fuzz rounds the size of a map up to a multiple of this.
MAP_STEP = 64


@dataclass(frozen=True)
class Row:
    name: str
    target: str  # as describe_target() takes it
    baseline: str  # RELEASE or LIBFUZZER
    map_size: Optional[int] = None  # for a target of fewer than MAP_STEP edges


ROWS = {row.name: row for row in (
    Row("empty", str(OWN_TARGETS / "empty.toml"), RELEASE),
    Row("large-map", str(OWN_TARGETS / "empty.toml"), RELEASE, map_size=262_144),
    Row("toml++", "toml++", LIBFUZZER),
    Row("stb_image", "stb_image", LIBFUZZER),
    Row("readelf", "readelf", RELEASE),
    Row("c++filt", str(OWN_TARGETS / "c++filt.toml"), RELEASE),
)}


class Workshop:
    """Hands out fuzzers whose targets are built. Each AdaRare links with its own wrapper."""

    def __init__(self, build: Path, release: Optional[Path], cache: Cache, jobs: int) -> None:
        self._cache, self._jobs = cache, jobs
        self._afl = Afl()
        self._sides = Catalogue().fuzzers
        self._build = cache.snapshot(build)
        self._release = cache.snapshot(release) if release else None
        self._target = functools.cache(lambda name: Target(describe_target(name), cache, jobs))

    def ours(self, row: Row) -> Fuzzer:
        return self._built(row, self._sides["adarare"], self._build)

    def baseline(self, row: Row) -> Fuzzer:
        if row.baseline == LIBFUZZER:
            return self._built(row, self._sides[LIBFUZZER], self._build)
        if self._release is None:
            sys.exit(f"the row {row.name} needs --release, the build tree to compare with")
        return self._built(row, self._sides["adarare"], self._release)

    def _built(self, row: Row, side: Side, adarare: Path) -> Fuzzer:
        if row.map_size:
            link = {**side.family.link, "AFL_LLVM_LTO_STARTID": str(row.map_size - MAP_STEP)}
            side = replace(side, family=replace(side.family, link=link))
        fuzzer = FUZZERS[side.kind](side, self._target(row.target), self._afl, adarare, adarare,
                                    self._cache)
        build_all(fuzzer.binaries, self._jobs)
        if row.map_size:
            size = map_size(fuzzer.binary)
            if not row.map_size - MAP_STEP < size <= row.map_size:
                sys.exit(f"{fuzzer.binary.path} has a map of {size:,} entries, and the row "
                         f"{row.name} needs {row.map_size:,}")
        return fuzzer
