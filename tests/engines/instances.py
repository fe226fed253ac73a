"""Drives one instance of a real engine, on a target that tells which inputs it ran."""

import json
import os
import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest

from harness.leftovers import descendants
from harness.programs import BUILD, SOURCE, afl_tool, compile_once, environment

TARGETS = SOURCE / "tests/engines/targets"
CORES = sorted(os.sched_getaffinity(0))
SEED = b"an ordinary seed"
KEY, CRASH, HANG, LEAK = b"key:Pm2! and a tail to trim", b"crash:Zw3%", b"hang:Jk5&", b"leak:Vb9@"
DOUBLE_FREE, SLOW = b"free:Ty6^", b"slow:Hd4$"
FAMILIES = {"adarare": ["context"], "cmplog": ["plain", "cmplog"], "laf": ["laf"],
            "libfuzzer": ["libfuzzer"], "honggfuzz": ["honggfuzz"]}


def mark(number):
    """An input that covers nothing new, and that the target writes to its journal."""
    return b"mark:Xq7#%d\n" % number


def build(folder, families, *flags):
    """Lays the builds out as `adarare build` does, and returns bin/TARGET."""
    compile_once(folder / "witness.o", "cc", "-c", "-fPIC", TARGETS / "witness.c")
    target = folder / "bin/target"
    for family in families:
        program = target if family == "context" else target.parent / family / target.name
        program.parent.mkdir(parents=True, exist_ok=True)
        compiler = {"libfuzzer": ["clang", "-fsanitize=fuzzer"], "honggfuzz": ["hfuzz-clang"]}.get(
            family, [afl_tool("afl-clang-lto"), "-fsanitize=fuzzer"])
        if not shutil.which(compiler[0]):
            pytest.skip(f"{compiler[0]} is not on PATH")
        switch = {"cmplog": "AFL_LLVM_CMPLOG", "laf": "AFL_LLVM_LAF_ALL"}.get(family)
        compile_once(program, *compiler, *flags, "-O0", TARGETS / "harness.c", folder / "witness.o",
                     env={"AFL_DONT_OPTIMIZE": 1, **({switch: 1} if switch else {})})
    if not target.exists():
        target.symlink_to(program)
    return target


def wait_for(condition, seconds=60):
    """A busy machine makes a test slow but not wrong."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.01)
    return result


class Driver:
    def __init__(self, folder, env=None):
        self.root = folder
        self.folder = folder / "the instance, @1"
        self.journal = folder / "journal"
        self.stored = 0
        self.process = subprocess.Popen(
            [BUILD / "tests/engine_driver"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            text=True, env=environment(WITNESS_JOURNAL=self.journal, **(env or {})))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()

    def ask(self, verb, **fields):
        request = json.dumps({"verb": verb, **fields}, default=str)
        print(request, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def load(self, target, *engines, arguments=(), **job):
        return self.ask("load", target=target, engines=engines, arguments=arguments, **job)

    def create(self, target, engine, **job):
        catalogue = self.load(target, engine, **job)
        if "not installed" in (reason := catalogue.get("left_out", {}).get(engine, "")):
            pytest.skip(reason)
        assert catalogue.get("engines"), catalogue
        self.ask("create", folder=self.folder)
        return self

    def start(self, *inputs, core=CORES[-1]):
        files = []
        for contents in inputs:
            self.stored += 1
            files.append(self.root / f"stored {self.stored}")
            files[-1].write_bytes(contents)
        self.ask("start", core=core, imports=files)

    def until(self, condition):
        """Polls until `condition(status)`. The instance must stay healthy."""
        def holds():
            status = self.ask("poll")
            assert status["state"] not in ("dead", "wedged"), status["problem"]
            return condition(status) and status
        return wait_for(holds)

    def until_state(self, state):
        return self.until(lambda status: status["state"] == state)

    def fuzz_for(self, seconds):
        start = self.until_state("running")["seconds"]
        return self.until(lambda status: status["seconds"] >= start + seconds)

    def until_failure(self):
        return wait_for(lambda: (status := self.ask("poll"))["problem"] and status)

    def park(self):
        self.ask("stop")
        return self.until_state("parked")

    def collect(self):
        return contents_of(self.ask("collect"))

    def until_saved(self, kind):
        """The first crashes or hangs."""
        saved = []
        self.until(lambda _: saved.extend(self.collect()[kind]) or saved)
        return saved

    def marks_run(self):
        return self.journal.read_bytes().splitlines(True) if self.journal.exists() else []

    def processes(self):
        return descendants(self.process.pid)

    def queue(self):
        """Leaves out an entry that afl-fuzz has just deleted to write it again, trimmed."""
        entries = []
        for file in (self.folder / "afl/default/queue").glob("id:*"):
            with suppress(FileNotFoundError):
                entries.append(file.read_bytes())
        return entries


def contents_of(harvest):
    return {kind: [Path(file).read_bytes() for file in files] for kind, files in harvest.items()}


def instance(folder, engine, env=None, flags=(), **job):
    target = build(folder, FAMILIES.get(engine, ["plain"]), *flags)
    return Driver(folder, env).create(target, engine, **job)
