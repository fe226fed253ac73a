"""Compares two nodes of one core, which share a folder, with one node of two cores.

It prints a JSON line for each run. The side one:T is one node with turns of T seconds, and two:P
is two nodes with an exchange period of P seconds. All run the engine `adarare` alone.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Union

from binaries import Binary
from cache import SOURCE, Cache
from sides import Catalogue
from target import Target, describe_target
from toolchain import Afl, environment

Word = Union[str, Path]


def side_name(text: str) -> str:
    if not re.fullmatch(r"(one|two):\d+", text):
        raise argparse.ArgumentTypeError("give one:TURN or two:PERIOD, in whole seconds")
    return text


def start(binary: Binary, out: Path, cores: list[int], *options: Word) -> subprocess.Popen[bytes]:
    target = binary.target
    dictionary: list[Word] = ["-x", target.dictionary] if target.dictionary else []
    return subprocess.Popen(
        ["taskset", "--cpu-list", ",".join(map(str, cores)), binary.adarare / "bin/adarare",
         "ensemble", "--engines", "adarare", "-j", str(len(cores)), "-i", target.seeds, "-o", out,
         "-t", str(target.described.timeout_ms), *dictionary, *options,
         "--", binary.path, *target.arguments],
        env=environment({**binary.afl.variables, "ADARARE_SANITIZE": "0"}),
        stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)


def trial(binary: Binary, side: str, seconds: int, folder: Path) -> dict[str, Any]:
    kind, period = side.split(":")
    cores = sorted(os.sched_getaffinity(0))[:2]
    result = folder / "result"
    if kind == "one":
        nodes = [start(binary, result, cores, "-V", str(seconds), "--turn", period)]
    else:
        nodes = [start(binary, folder / str(core), [core], "-V", str(seconds), "--share", result,
                       "--exchange", period) for core in cores]
    if any([node.wait() for node in nodes]):
        sys.exit(f"a node of {side} failed on {binary.target.name}")
    total = json.loads(subprocess.check_output(
        [binary.adarare / "bin/adarare", "status", "--json", result]))["total"]
    return {"edges": total["edges"], "execs": total["execs"], "corpus": total["corpus"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, default=SOURCE / "build", help="AdaRare's build")
    add("--targets", default="duktape,readelf", help="as for bench (default: %(default)s)")
    add("--seconds", type=int, default=120, help="for each run (default: %(default)s)")
    add("--trials", type=int, default=3, help="(default: %(default)s)")
    add("sides", nargs="*", type=side_name, default=["one:120", "one:5", "two:10", "two:60"])
    options = parser.parse_args()
    if len(os.sched_getaffinity(0)) < 2:
        sys.exit("this needs two cores")
    cache = Cache(options.build / "bench/cache")
    build = cache.snapshot(options.build)
    binaries = [Binary(Target(describe_target(name), cache, 2), Catalogue().families["mapped"],
                       Afl(), build, cache) for name in options.targets.split(",")]
    for binary in binaries:
        binary.link()
    for number in range(options.trials):
        for binary in binaries:
            for side in options.sides:
                with tempfile.TemporaryDirectory(prefix="adarare-nodes-") as folder:
                    figures = trial(binary, side, options.seconds, Path(folder))
                print(json.dumps({"format": 1, "target": binary.target.name, "side": side,
                                  "trial": number, "seconds": options.seconds, **figures}),
                      flush=True)
