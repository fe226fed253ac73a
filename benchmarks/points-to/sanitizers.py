#!/usr/bin/env python3
"""Prints how many of stb_image's call sites keep their priority when a sanitizer is added.

Usage: sanitizers.py [WRAPPER]
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCE = ROOT / "tests/points-to/targets/images.c"
SANITIZERS = ("AFL_USE_ASAN=1", "AFL_USE_UBSAN=1", "-fsanitize=undefined")
BUILDS = (["-O0"], ["-O1", "-fno-inline"], ["-O1"])

Place = tuple[str, str, str, int]
Sites = list[tuple[Place, float]]


def sites(wrapper: str, source: Path, *options: str) -> Sites:
    """Each option is a flag, or else sets a variable."""
    flags = [option for option in options if option.startswith("-")]
    variables = dict(option.split("=") for option in options if option not in flags)
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        subprocess.run(
            [wrapper, "-w", "-gline-tables-only", *flags, source, "-lm", "-o", f"{folder}/program"],
            env={**os.environ, **variables, "AFL_QUIET": "1", "ADARARE_CS_POLICY": "off",
                 "ADARARE_CS_REPORT": str(report)},
            check=True)
        return [((site["caller"], site["callee"], site["file"], site["line"]), site["priority"])
                for site in json.loads(report.read_text())["sites"]]


def places(found: Sites) -> Counter[Place]:
    return Counter(place for place, _ in found)


def compare(label: str, plain: Sites, other: Sites) -> None:
    common = (places(plain) & places(other)).total()
    equal = (Counter(plain) & Counter(other)).total()
    print(f"{label}: {len(plain)} sites without and {len(other)} with it, {common} in both, "
          f"{equal} equal ({equal / common:.0%})", flush=True)


def compare_after_optimising(wrapper: str, level: str) -> None:
    """Adds ASan's checks to optimised code, which the optimiser then never sees again."""
    llvm = subprocess.check_output([wrapper, "-dumpversion"], env={**os.environ, "AFL_QUIET": "1"},
                                   text=True).partition(".")[0]
    with tempfile.TemporaryDirectory() as folder:
        plain, marked = Path(folder, "plain.ll"), Path(folder, "marked.ll")
        subprocess.run([f"clang-{llvm}", "-w", level, "-gline-tables-only", "-S", "-emit-llvm",
                        SOURCE, "-o", plain], check=True)
        marked.write_text(re.sub(r"(?m)^attributes #\d+ = \{", r"\g<0> sanitize_address",
                                 plain.read_text()))
        compare(f"{level}, then ASan", sites(wrapper, plain, "-O0"),
                sites(wrapper, marked, "-O0", "-fsanitize=address"))


def main() -> None:
    wrapper = sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "build/bin/adarare-clang-lto")
    for level in ("-O2", "-O3"):
        compare_after_optimising(wrapper, level)
    for flags in BUILDS:
        plain = sites(wrapper, SOURCE, *flags)
        for sanitizer in SANITIZERS:
            compare(" ".join([*flags, sanitizer]), plain, sites(wrapper, SOURCE, *flags, sanitizer))


if __name__ == "__main__":
    main()
