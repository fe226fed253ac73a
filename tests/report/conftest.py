import shutil
from pathlib import Path

import pytest

from harness.campaigns import Campaign
from harness.programs import WRAPPER, run

GATES = Path(__file__).parent / "targets/gates.c"


class Gates(Campaign):
    """A campaign on targets/gates.c, in a folder of its own."""

    def __init__(self, folder, *flags, source="gates.c"):
        super().__init__(folder, folder / "gates", [b"0123"])
        self.folder = folder
        self.source = shutil.copy(GATES, folder / source)
        self.compile(*flags)

    def compile(self, *flags, output="gates", **env):
        run(WRAPPER, "-O0", "-g", *flags, self.source.name, "-o", output, cwd=self.folder,
            env={"AFL_DONT_OPTIMIZE": 1, **env})

    def command(self, *options, **keywords):
        return [*super().command(*options, **keywords), "@@"]

    def fuzz_with_relative_paths(self):
        relative = {self.seeds: "seeds", self.out: "out", self.target: "./gates"}
        run(*(relative.get(word, word) for word in self.command("-E", 1500)), cwd=self.folder,
            env=self.env)

    def line(self, comment):
        lines = GATES.read_text().splitlines()
        return next(number for number, text in enumerate(lines, 1) if comment in text)


@pytest.fixture
def make_gates(tmp_path):
    def make(*flags, **options):
        gates = Gates(tmp_path / "work", *flags, **options)
        gates.fuzz_with_relative_paths()
        return gates

    return make
