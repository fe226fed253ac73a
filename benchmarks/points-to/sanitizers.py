#!/usr/bin/env python3
"""Prints how many of stb_image's call sites keep their priority when a sanitizer is added at -O1.

Usage: sanitizers.py [WRAPPER]
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCE = ROOT / "tests/points-to/targets/images.c"
SANITIZERS = ("AFL_USE_ASAN=1", "AFL_USE_UBSAN=1", "-fsanitize=undefined")
INLINING_FLAGS: list[list[str]] = [["-fno-inline"], []]

Place = tuple[str, str, str, int]


def sites(wrapper: str, *options: str) -> list[tuple[Place, float]]:
    """Each option is a flag, or else sets a variable."""
    flags = [option for option in options if option.startswith("-")]
    variables = dict(option.split("=") for option in options if option not in flags)
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        subprocess.run(
            [wrapper, "-w", "-O1", "-gline-tables-only", *flags, str(SOURCE), "-lm", "-o",
             f"{folder}/program"],
            env={**os.environ, **variables, "AFL_QUIET": "1", "ADARARE_CS_POLICY": "off",
                 "ADARARE_CS_REPORT": str(report)},
            check=True)
        return [((site["caller"], site["callee"], site["file"], site["line"]), site["priority"])
                for site in json.loads(report.read_text())["sites"]]


def places(found: list[tuple[Place, float]]) -> Counter[Place]:
    return Counter(place for place, _ in found)


def main() -> None:
    wrapper = sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "build/bin/adarare-clang-lto")
    for inlining in INLINING_FLAGS:
        plain = sites(wrapper, *inlining)
        print(f"{' '.join(['-O1', *inlining])}: {len(plain)} sites")
        for sanitizer in SANITIZERS:
            other = sites(wrapper, *inlining, sanitizer)
            common = (places(plain) & places(other)).total()
            equal = (Counter(plain) & Counter(other)).total()
            print(f"  {sanitizer}: {len(other)} sites, {common} in both, "
                  f"{equal} equal ({equal / common:.0%})", flush=True)


if __name__ == "__main__":
    main()
