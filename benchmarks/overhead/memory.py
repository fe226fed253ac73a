#!/usr/bin/python3
"""Prints the memory of afl-fuzz, with the library in it, over a long run of 50 ms windows.

Give it a harness whose coverage is soon used up: from then on, any growth is a leak.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BENCHMARKS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(BENCHMARKS / "compiler"), str(BENCHMARKS / "fuzzing")]

from experiment import default_scratch  # noqa: E402
from fuzzers import AFL_VARIABLES  # noqa: E402
from processes import stop  # noqa: E402
from toolchain import Toolchain, environment, run  # noqa: E402

SAMPLES = 10
VARIABLES = {**AFL_VARIABLES, "AFL_BANDIT_WINDOW_MS": "50"}


def kibibytes(pid: int, kind: str) -> int:
    return int(re.findall(rf"{kind}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0])


def print_sample(seconds: float, pid: int, instance: Path) -> None:
    log = instance / ".adarare_bandit.csv"
    windows = len(log.read_bytes().splitlines()[1:]) if log.exists() else 0
    queue = len(list(instance.glob("queue/id*")))
    print(f"{seconds:7.0f} {windows:8} {queue:6} {kibibytes(pid, 'RssAnon'):12}"
          f" {kibibytes(pid, 'VmRSS'):13}", flush=True)


def watch(tools: Toolchain, harness: Path, seconds: int, folder: Path) -> None:
    run([tools.wrapper, "-O1", harness, BENCHMARKS / "targets/afl_main.c", "-o", folder / "target"])
    (folder / "seeds").mkdir()
    (folder / "seeds/zeros").write_bytes(bytes(64))
    with open(folder / "log", "wb") as log:
        fuzzer = subprocess.Popen(
            [tools.build / "bin/adarare", "fuzz", "-i", "seeds", "-o", "out", "--", "./target"],
            cwd=folder, env=environment(VARIABLES), stdin=subprocess.DEVNULL, stdout=log,
            stderr=log)
    try:
        print(f"AFL++ {tools.afl_version}\nSeconds  Windows  Queue  Private KiB  Resident KiB")
        for sample in range(1, SAMPLES + 1):
            time.sleep(seconds / SAMPLES)
            if fuzzer.poll() is not None:
                sys.exit(f"{(folder / 'log').read_text(errors='replace')[-3000:]}\n"
                         f"the fuzzer stopped early, with status {fuzzer.returncode}")
            print_sample(sample * seconds / SAMPLES, fuzzer.pid, folder / "out/default")
    finally:
        stop(fuzzer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("harness", type=Path, help="a C file that defines LLVMFuzzerTestOneInput")
    parser.add_argument("--build", type=Path, default=BENCHMARKS.parent / "build",
                        help="AdaRare's build tree")
    parser.add_argument("--seconds", type=int, default=1800)
    options = parser.parse_args()
    if options.seconds < SAMPLES:
        parser.error(f"--seconds must be at least {SAMPLES}")
    with tempfile.TemporaryDirectory(dir=default_scratch()) as folder:
        watch(Toolchain(options.build.resolve()), options.harness, options.seconds, Path(folder))


if __name__ == "__main__":
    main()
