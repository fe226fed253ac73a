"""Campaigns on targets/lineages.c, which counts its inputs where the library cannot reach."""

import struct
from dataclasses import dataclass

from harness.campaigns import TARGETS, Campaign, build
from harness.programs import compile_once

REDUNDANT, RARE, FOREIGN, CRASHING, HANGING = range(8, 13)
TOKEN_DICTIONARY = r'"\xc0\xffTOKEN"' + "\n"


def seed(lineage, markers=64):
    return struct.pack("<I", 0x9E3779B1 * (lineage + 1) % 2**32) * markers


@dataclass
class Tally:
    inputs: int
    with_token: int
    scars: int
    by_lineage: tuple

    def share_of(self, lineage):
        return self.by_lineage[lineage] / self.inputs


class LineageCampaign(Campaign):
    def __init__(self, folder, seeds, env=None):
        compile_once(folder / "tally.o", "cc", "-O2", "-fPIC", "-c", TARGETS / "tally.c")
        self.tally_file = folder / "tally"
        super().__init__(folder, build(folder, "lineages", folder / "tally.o"), seeds,
                         {"TALLY_FILE": self.tally_file, "AFL_DISABLE_TRIM": 1, **(env or {})})

    def tally(self):
        inputs, with_token, scars, *by_lineage = struct.unpack("<19Q", self.tally_file.read_bytes())
        return Tally(inputs, with_token, scars, tuple(by_lineage))

    def tally_of_run(self, *options, executions=20000, env=None):
        """Fuzzes afresh, under the schedule that pays no heed to rarity itself."""
        self.tally_file.unlink(missing_ok=True)
        self.fuzz("-s", 1, "-p", "explore", "-t", 1000, "-E", executions, *options, env=env)
        return self.tally()
