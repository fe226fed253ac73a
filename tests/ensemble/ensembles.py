"""Runs `adarare ensemble`, and reads its folder."""

import contextlib
import csv
import json
import signal
import subprocess

from engines.instances import SEED, wait_for
from harness.programs import ADARARE, SOURCE, environment, run

TARGETS = SOURCE / "tests/ensemble/targets"

# An engine whose finds are the files that a test posts to it.
COURIER = """#!/bin/sh
while sleep 0.02; do
  for file in "$1"/*; do [ -f "$file" ] && mv "$file" "$2/finds/"; done
done
"""


def table(path):
    """The whole lines of a CSV file, with numbers as numbers."""
    text = path.read_text() if path.exists() else ""
    words = ("engine", "instance", "folder", "name")
    return [{name: cell if name in words else float(cell) for name, cell in row.items()}
            for row in csv.DictReader(text.split("\n")[:-1])]


class Ensemble:
    def __init__(self, folder, *target, seeds=(SEED,), env=None):
        self.folder = folder
        self.target = target
        self.env = {"WITNESS_JOURNAL": folder / "journal", **(env or {})}
        self.seeds = folder / "my seeds"
        self.out = folder / "my out"
        self.mailbox = folder / "mailbox"
        self.process = None
        self.seeds.mkdir(parents=True)
        self.mailbox.mkdir()
        for number, seed in enumerate(seeds):
            (self.seeds / str(number)).write_bytes(seed)

    def describe(self, name, *lines):
        file = self.folder / f"{name}.env"
        file.write_text("\n".join(["FORMAT=1", *lines, ""]))
        return str(file)

    def scripted(self, name, script):
        program = self.folder / f"{name}.sh"
        program.write_text(script)
        program.chmod(0o755)
        return self.describe(name, "BUILD=context", "FINDS=finds/*",
                             f'COMMAND="{program}" "{self.mailbox}" {{folder}}')

    def courier(self):
        return self.scripted("courier", COURIER)

    def post(self, contents):
        draft = self.folder / "draft"
        draft.write_bytes(contents)
        draft.rename(self.mailbox / contents[:100].hex())

    def command(self, *options):
        workers = [] if "-j" in options else ["-j", 1]
        return [str(word) for word in (ADARARE, "ensemble", "-i", self.seeds, "-o", self.out,
                                       *workers, *options, "--", *self.target)]

    def run(self, *options, check=True):
        return run(*self.command(*options), env=self.env, check=check)

    @contextlib.contextmanager
    def running(self, *options, stop=signal.SIGINT, **keywords):
        """At the end it is stopped with `stop`, which must succeed unless that is SIGKILL."""
        with open(self.folder / "output", "w") as output:
            self.process = subprocess.Popen(
                self.command(*options), env=environment(**self.env), stdin=subprocess.DEVNULL,
                **{"stdout": output, "stderr": output, **keywords})
        try:
            yield self.process
            self.process.send_signal(stop)
            assert self.process.wait(120) == 0 or stop == signal.SIGKILL, self.output()
        finally:
            self.process.kill()
            self.process.wait()

    def until(self, condition):
        def holds():
            assert self.process.poll() is None, self.output()
            return condition()
        return wait_for(holds, seconds=180)

    def until_turns(self, count):
        self.until(lambda: len(self.turns()) >= count)

    def output(self):
        return (self.folder / "output").read_text()

    def turns(self):
        return table(self.out / ".carol_decisions.csv")

    def inputs(self, folder):
        return [row for row in table(self.out / ".carol_inputs.csv") if row["folder"] == folder]

    def edges(self):
        return {int(row["edge"]): int(row["turn"]) for row in table(self.out / ".carol_edges.csv")}

    def stored(self, folder):
        return {file.read_bytes() for file in self.out.glob(f"{folder}/*")}

    def manifest(self):
        return json.loads((self.out / ".carol_config.json").read_text())
