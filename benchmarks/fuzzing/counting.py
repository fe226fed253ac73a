"""Judges every fuzzer's output in the same way, on the same build."""

import json
import math
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Optional, Sequence

from binaries import Binary
from fuzzers import Find
from stages import method_of
from toolchain import environment, progress, run

CURVE_POINTS = 20
MOST_CRASHES = 3000
TRIAGE_SECONDS = 300
MEBIBYTE = 1 << 20


def distinct(finds: Sequence[Find]) -> list[Find]:
    """The earliest of each content."""
    latest_first = sorted(finds, key=lambda find: -find.seconds)
    return list({find.path.read_bytes(): find for find in latest_first}.values())


def map_size(binary: Binary) -> int:
    """0 for a build that does not say."""
    if binary.family.is_libfuzzer:
        return 0
    printed = subprocess.run([binary.path], env=environment({"AFL_DUMP_MAP_SIZE": "1"}),
                             stdin=subprocess.DEVNULL, capture_output=True).stdout.strip()
    return int(printed) if printed.isdigit() else 0


def count_edges(finds: Sequence[Find], seconds: int, plain: Binary,
                scratch: Path) -> tuple[list[int], dict[str, int]]:
    """The curve of edges, and how many the finds of each method were first to cover.

    The curve has those of the seeds, and then those by each of CURVE_POINTS even steps of time.
    """
    inputs, maps = scratch / "inputs", scratch / "maps"
    inputs.mkdir(parents=True)
    for index, seed in enumerate(plain.target.seeds.iterdir()):
        (inputs / f"00-{index}").write_bytes(seed.read_bytes())
    for index, find in enumerate(sorted(finds, key=lambda find: find.seconds)):
        point = min(max(math.ceil(find.seconds / seconds * CURVE_POINTS), 1), CURVE_POINTS)
        (inputs / f"{point:02}-{index:09}-{method_of(find.path)}").hardlink_to(find.path)

    # A map for each input, because -C merges into memory that it has not cleared. 4.04c drops
    # edges without -r, and must be told of a large map. A path below /dev would be taken for a
    # device, so they are relative. The exit status is only the last input's.
    printed = subprocess.run(
        [plain.afl.folder / "afl-showmap", "-q", "-r", "-m", "none",
         "-t", str(max(1000, 2 * plain.target.described.timeout_ms)),
         "-i", inputs.name, "-o", maps.name, "--", plain.path, *plain.target.arguments],
        cwd=scratch, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        env=environment({**plain.afl.variables,
                         "AFL_MAP_SIZE": str((map_size(plain) // MEBIBYTE + 2) * MEBIBYTE)})).stdout
    if any(file.stat().st_size and not (maps / file.name).exists() for file in inputs.iterdir()):
        sys.exit(f"{printed.decode(errors='replace')[-3000:]}\n"
                 f"afl-showmap did not replay every input on {plain.path}")

    edges: set[bytes] = set()
    curve = []
    by_method: Counter[str] = Counter()
    for point in range(CURVE_POINTS + 1):
        for file in sorted(maps.glob(f"{point:02}-*")):
            new = set(re.findall(rb"(\d+):", file.read_bytes())) - edges
            edges |= new
            if point and new:
                by_method[file.name.rpartition("-")[2]] += len(new)
        curve.append(len(edges))
    if not edges:
        sys.exit(f"afl-showmap saw no edge in {plain.path}")
    return curve, dict(by_method)


def distinct_bugs(crashes: Sequence[Find], judge: Binary,
                  scratch: Path) -> Optional[dict[str, float]]:
    """The seconds to each bug, by its fault and place, from an even sample of the crashes.

    None if time ran out.
    """
    if not crashes:
        return {}
    # The least that passes for the folder of afl-fuzz.
    (scratch / "crashes").mkdir(parents=True)
    (scratch / "fuzzer_stats").touch()
    in_order = sorted(crashes, key=lambda crash: crash.seconds)
    for index, crash in enumerate(in_order[::math.ceil(len(crashes) / MOST_CRASHES)]):
        name = f"id:{index:06},time:{max(round(crash.seconds * 1000), 0)}"
        (scratch / "crashes" / name).hardlink_to(crash.path)
    stored = scratch / ".adarare_bugs.json"
    run(["sh", "-c", 'timeout "$@" || [ $? = 124 ]', "sh", str(TRIAGE_SECONDS),
         judge.adarare / "bin/adarare", "triage", "--json", "--timeout", "2", "--minimize", "0",
         scratch, "--", judge.path, *judge.target.arguments], scratch, judge.afl.variables)
    if not stored.exists():
        progress(f"triage took more than {TRIAGE_SECONDS} s, so this trial's bugs are not counted")
        return None
    return dict(sorted(
        (f"{bug['fault']} in {bug['function']} at {Path(bug['file'] or '?').name}:{bug['line']}",
         bug["first_seen_run_time_ms"] / 1000)
        for bug in json.loads(stored.read_text())["bugs"]))
