"""Campaigns on a target that notes how each of its two copies is run."""

import collections
import struct

import pytest

from harness.campaigns import Campaign
from harness.programs import SOURCE, WRAPPER, compile_once

TARGETS = SOURCE / "tests/batches/targets"
FILE_MAIN = SOURCE / "tests/search/targets/file_main.c"

Row = collections.namedtuple("Row", "runs least_size most_size has_variable has_preload "
                                    "address_limit most_leaked refusals last_process openings")

# What to link a harness with, and the program's arguments.
KINDS = {
    "harness": (["-fsanitize=fuzzer"], []),
    "loop-stdin": ([TARGETS / "loop_main.c"], []),
    "loop-file": ([TARGETS / "loop_main.c"], ["@@"]),
    "main-stdin": ([FILE_MAIN], []),
    "main-file": ([FILE_MAIN], ["@@"]),
    "main-static": ([FILE_MAIN, "-static"], ["@@"]),
    "main-deferred": ([TARGETS / "deferred_main.c"], []),
}
in_a_loop_and_through_main = pytest.mark.parametrize("kind", ["harness", "main-file"])


def build(folder, kind, *words):
    return compile_once(folder / "target", WRAPPER, "-O1", *words, *KINDS[kind][0])


class ObservedCampaign(Campaign):
    def __init__(self, folder, kind, habit=None, env=None, flags=()):
        compile_once(folder / "observer.o", "cc", "-c", "-O1", "-fPIC", TARGETS / "observer.c")
        target = build(folder, kind, TARGETS / "observed.c", folder / "observer.o", *flags)
        self.notes = folder / "observations"
        super().__init__(folder, target, [b"a plain seed of some length"],
                         {"OBSERVATIONS": self.notes, "HABIT": habit, **(env or {})},
                         KINDS[kind][1])

    def observations(self):
        """Of afl-fuzz's copy, and of the library's."""
        return [Row(*row) for row in struct.iter_unpack("10Q", self.notes.read_bytes())]

    def fuzz_in_batches(self, runs, *options, **keywords):
        """Returns the observations, once the library's copy has made so many runs."""
        self.fuzz_until(lambda rows: self.observations()[1].runs >= runs, *options, **keywords)
        assert self.tally()["state"] == "on"
        return self.observations()

    def saved(self, folder):
        return [path.read_bytes() for path in sorted(self.instance.glob(f"{folder}/id:*"))]
