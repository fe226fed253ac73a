"""Builds small targets, fuzzes them under the controller, and reads what it wrote."""

import contextlib
import csv
import functools
import json
import re
import subprocess
import time

import pytest

from harness.hosts import afl_is_patched, needs_patched_afl
from harness.programs import ADARARE, LIBRARY, SOURCE, afl_tool, compile_once, environment, run

TARGETS = SOURCE / "tests/e2e/targets"
ONLY = {"AFL_CUSTOM_MUTATOR_ONLY": 1}

needs_stock_afl = pytest.mark.skipif(
    afl_is_patched(), reason="afl-fuzz is patched: this case is about a stock one")

# `host` is the environment that selects it, given the afl-fuzz under test.
on_both_hosts = pytest.mark.parametrize("host", [
    pytest.param({}, id="stock", marks=needs_stock_afl),
    pytest.param({}, id="patched", marks=needs_patched_afl),
])
on_every_host = pytest.mark.parametrize("host", [
    pytest.param({}, id="stock", marks=needs_stock_afl),
    pytest.param(ONLY, id="stock-only", marks=needs_stock_afl),
    pytest.param({}, id="patched", marks=needs_patched_afl),
    pytest.param(ONLY, id="patched-only", marks=needs_patched_afl),
])


def build(folder, name, *inputs, compiler=None, env=None):
    """Compiles targets/NAME.c, a libFuzzer-style harness."""
    folder.mkdir(exist_ok=True)
    return compile_once(folder / name, compiler or afl_tool("afl-clang-lto"), "-O1",
                        "-fsanitize=fuzzer", TARGETS / f"{name}.c", *inputs, env=env)


@functools.cache
def without_deterministic_stage():
    """Releases that run the stage by default have -z to skip it."""
    usage = run(afl_tool("afl-fuzz"), "-h", check=False).stdout
    return ["-z"] if re.search(r"^ +-z ", usage, re.MULTILINE) else []


class Campaign:
    """One output folder, which can be fuzzed in again and again."""

    def __init__(self, folder, target, seeds, env=None, arguments=()):
        self.target = target
        self.arguments = arguments
        self.seeds = folder / "seeds"
        self.out = folder / "out"
        self.instance = self.out / "default"
        self.env = {"AFL_NO_AFFINITY": 1, "AFL_NO_UI": 1, "AFL_BANDIT_WINDOW_MS": 50, **(env or {})}
        self.seeds.mkdir(parents=True)
        for number, seed in enumerate(seeds):
            (self.seeds / f"{number:02}").write_bytes(seed)

    def command(self, *options, resume=False):
        return [ADARARE, "fuzz", "-i", "-" if resume else self.seeds, "-o", self.out,
                *without_deterministic_stage(), *options, "--", self.target, *self.arguments]

    def fuzz(self, *options, resume=False, env=None, check=True):
        return run(*self.command(*options, resume=resume), env={**self.env, **(env or {})},
                   check=check)

    def fuzz_until_crash(self, *options, executions=1_000_000, resume=False, env=None):
        """The time to a find has a long tail, so the default is far beyond the usual need."""
        return self.fuzz("-E", executions, *options, resume=resume,
                         env={"AFL_BENCH_UNTIL_CRASH": 1, **(env or {})})

    def fuzz_plain(self, *options, env):
        """Runs afl-fuzz itself, with only these settings, and without checking its status."""
        plain = {"AFL_CUSTOM_MUTATOR_LIBRARY": LIBRARY, "AFL_NO_AFFINITY": 1, "AFL_SKIP_CPUFREQ": 1,
                 "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": 1}
        return run(afl_tool("afl-fuzz"), *options, "-o", self.out, "--", self.target,
                   env={**plain, **env}, check=False)

    @contextlib.contextmanager
    def running(self, *options, resume=False, env=None, **popen_options):
        """Yields the afl-fuzz process, and stops it at the end."""
        command = [str(word) for word in self.command(*options, resume=resume)]
        with subprocess.Popen(command, env=environment(**{**self.env, **(env or {})}),
                              stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                              **popen_options) as process:
            try:
                yield process
            finally:
                process.terminate()

    def fuzz_until(self, condition, *options, **keywords):
        with self.running(*options, **keywords) as process:
            self.wait_until(condition, process)
        return self.rows()

    def printed_until(self, condition, *options, **keywords):
        """As `fuzz_until`, but returns the standard error."""
        printed = self.out.with_name("standard error")
        with printed.open("w") as errors:
            self.fuzz_until(condition, *options, stderr=errors, **keywords)
        return printed.read_text(errors="replace")

    def wait_until(self, condition, process, seconds=120):
        """Waits for `condition(rows)`, so that a busy machine makes a test slow but not wrong."""
        deadline = time.monotonic() + seconds
        while not ((rows := self.rows()) and condition(rows)):
            assert process.poll() is None, f"afl-fuzz exited with {process.returncode}"
            assert time.monotonic() < deadline, f"still waiting, at {rows[-1:]}"
            time.sleep(0.1)

    @property
    def log(self):
        return self.instance / ".adarare_bandit.csv"

    def rows(self):
        """The log's whole lines, with numbers as numbers."""
        text = ""
        with contextlib.suppress(FileNotFoundError):
            text = self.log.read_text()
        words = ("host", "mode", "policy", "reason")
        return [{name: cell if name in words else json.loads(cell or "null")
                 for name, cell in row.items()}
                for row in csv.DictReader(text.split("\n")[:-1])]

    def snapshot(self):
        return json.loads((self.instance / ".adarare_config.json").read_text())

    def tally(self):
        return json.loads((self.instance / ".adarare_batches.json").read_text())

    def stats(self):
        lines = (self.instance / "fuzzer_stats").read_text().splitlines()
        return dict(map(str.strip, line.split(":", 1)) for line in lines)


def complaints(printed):
    """What the library said, but for its lines on whether there are batches and sanitizers."""
    return [line for line in printed.splitlines()
            if "AdaRare:" in line and not re.search("batches|no sanitize", line)]


def plateau_stages(*switches):
    """The settings that leave only these of the stages for a plateau on.

    They start after one window without a new edge, so on a busy machine any of them may make a
    find that a test expects of another stage.
    """
    return {f"AFL_ADARARE_{name}": int(name in switches)
            for name in ("DISTANCE", "DATA", "HEADROOM", "RESTARTS", "SIZE_FIELDS", "CHECKSUMS")}


def at_least(count):
    return lambda rows: len(rows) >= count


def total(rows, column):
    return sum(row[column] for row in rows)


def expression_campaign(folder, env=None):
    return Campaign(folder, build(folder, "expression"), [b"(1+2)*34"], env)
